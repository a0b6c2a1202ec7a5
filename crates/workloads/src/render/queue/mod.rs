//! The third stage: what Kueue adds to a workload when it starts it. This is forecast and shown, and never written.

mod bare;
mod membership;
mod refusals;
mod request;

use std::collections::BTreeMap;

use berth_k8s::{
    BadField, PlacementRule, Pod,
    kueue::{AdmissionCheck, ClusterQueue, LocalQueue, ResourceFlavor},
};
use berth_model::{
    StringMap,
    forecast::Code,
    layers::{Admitter, Layer, Resolved, Source, Sourced},
    words,
};
use berth_placement::{
    layers::Contribution,
    pod_set::{Pace, Part, PodSet},
    queue::{self, Assignment, Grant, Request},
    snapshot::Snapshot,
};
use itertools::Itertools;

use self::membership::Membership;
use super::{Additions, Rendered};
use crate::{json, rule, running};

#[derive(Clone)]
pub(crate) struct Queued {
    pub request: Request,
    pub assignment: Assignment,
    /// For each pod set, what its flavors and checks add.
    additions: Vec<Additions>,
}

/// Leaves a workload as it is if it joins no queue, or if what its queue would do cannot be read.
pub(super) fn enqueue(mut rendered: Rendered, snapshot: &Snapshot) -> Result<Rendered, BadField> {
    let Some(membership) = rendered.membership(snapshot) else { return Ok(rendered) };
    let Membership { queue, .. } = &membership;
    if rendered.reliance(snapshot).unmet(snapshot).next().is_some() {
        return Ok(rendered);
    }
    if let Some(cause) = membership.exemption(&rendered, snapshot) {
        let message = format!("It names the queue {queue}, which does nothing: {cause}.");
        rendered.warnings.extend(membership.is_named.then(|| Code::NotQueued.says(message)));
    } else if !is_installed(snapshot) && !queue.is_empty() {
        let message = format!("It names the queue {queue}, and Berth sees no queue of Kueue in this cluster.");
        rendered.warnings.push(Code::QueueNotFound.says(message));
    } else {
        let (request, refusal) = rendered.request(&membership);
        let refusal = refusal.map(|cause| Code::NotQueueable.says(format!("Kueue refuses to queue it: {cause}.")));
        rendered.rejections.extend(refusal);
        rendered.join(request, snapshot)?;
    }
    Ok(rendered)
}

fn is_installed(snapshot: &Snapshot) -> bool {
    snapshot.within::<ClusterQueue>("").next().is_some() || snapshot.every::<LocalQueue>().next().is_some()
}

impl Rendered {
    fn join(&mut self, request: Request, snapshot: &Snapshot) -> Result<(), BadField> {
        let assignment = queue::assign(&request, snapshot);
        // Kueue resumes it.
        self.warnings.retain(|warning| warning.code != Code::Suspended);
        let rules = self.rules_of(&assignment, snapshot);
        let mut additions = Vec::new();
        for set in 0..self.pod_sets.len() {
            let name = &self.pod_sets[set].name;
            let rules = rules.iter().filter_map(|rule| rule::layer(rule, &self.namespace, name, snapshot));
            let rules =
                rules.map(|layer| Contribution { from: layer.from.clone().admitted_as(Admitter::Rule), ..layer });
            let grants = assignment.grants.iter().filter(|grant| grant.pod_set == *name).collect_vec();
            let is_divided = grants.len() > 1 && self.pod_sets[set].parts.is_empty();
            let flavors = if is_divided { Vec::new() } else { assignment.flavors_of(name, snapshot) };
            let is_topological = flavors.iter().any(|flavor| !flavor.spec.topology_name.is_empty());
            let added = Additions::of(flavors, rules);
            // Kueue then admits it only if it finds nodes for all its pods.
            if is_topological && self.slots[set].pace == Pace::Waves && request.lots.iter().all(|lot| lot.copies == 1) {
                (self.slots[set].pace, self.pod_sets[set].pace) = (Pace::Together, Pace::Together);
            }
            if let Some(pods) =
                assignment.admits.get(&self.pod_sets[set].name).filter(|_| assignment.quota.verdict.starts())
            {
                self.pod_sets[set].count = *pods;
            }
            follow(&grants, is_divided, &mut self.pod_sets[set], snapshot);
            self.start(set, &added, snapshot)?;
            additions.push(added);
        }
        self.queued = Some(Queued { request, assignment, additions });
        Ok(())
    }

    /// The rules of its checks. What another controller's check will add cannot be known.
    fn rules_of<'a>(&mut self, assignment: &Assignment, snapshot: &'a Snapshot) -> Vec<&'a PlacementRule> {
        let rule_of = |check: &str| snapshot.named::<PlacementRule>(snapshot.named::<AdmissionCheck>(check)?.rule()?);
        let foreign = words::list(assignment.checks.iter().filter(|check| rule_of(check).is_none()), 5);
        self.warnings.extend((!foreign.is_empty()).then(|| {
            Code::ForeignCheck
                .says(format!("Berth cannot tell what these admission checks will decide or add: {foreign}."))
        }));
        assignment.checks.iter().filter_map(|check| rule_of(check)).collect()
    }

    /// Tries Kueue's merge for one pod set, and judges the set from here on as it would be started.
    fn start(&mut self, set: usize, added: &Additions, snapshot: &Snapshot) -> Result<(), BadField> {
        let (slot, resolved) = (&self.slots[set], &mut self.resolved[set]);
        let written: StringMap = json::read_at(&self.object, &slot.metadata("annotations"))?;
        let manifest = Source::new(Layer::Workload, &self.workload.name);
        for (key, value) in written.into_iter().filter(|(key, _)| added.annotates(key)) {
            resolved.annotations.entry(key).or_insert_with(|| manifest.gives(value));
        }
        let (own, vetted) = (as_layers(resolved), resolved.tolerations.len());
        let (merged, conflicts) = added.merge(&slot.name, &self.namespace, &own, vetted, snapshot);
        self.conflicts.extend(conflicts);
        let Resolved { node_selector, tolerations, labels, annotations, .. } = merged;
        *resolved = Resolved { node_selector, tolerations, labels, annotations, ..std::mem::take(resolved) };
        added.add_to(&mut self.pod_sets[set].pod);
        Ok(())
    }
}

impl Queued {
    /// For a pod that was made from the manifest anew.
    pub fn start(&self, set: usize, pod: &mut Pod) {
        self.additions.get(set).into_iter().for_each(|added| added.add_to(pod));
    }

    /// The cluster once the pods of the jobs that Kueue would preempt have gone.
    pub fn cleared(&self, snapshot: &Snapshot) -> Snapshot {
        let victims = self.assignment.victims().collect_vec();
        let pods =
            victims.iter().into_group_map_by(|victim| &*victim.namespace).into_iter().flat_map(|(namespace, own)| {
                let jobs = own.iter().map(|victim| (&*victim.kind, &*victim.name)).collect();
                running::pods_of(namespace, &jobs, snapshot).into_iter().map(move |name| (namespace, name))
            });
        if victims.is_empty() { snapshot.clone() } else { snapshot.without_pods(pods) }
    }
}

/// Sends a set's pods where Kueue has put them. `is_divided` gives each grant's pods its own flavors.
fn follow(grants: &[&Grant], is_divided: bool, set: &mut PodSet, snapshot: &Snapshot) {
    // Pods that run already are not moved.
    if !set.stays.is_empty() && !is_divided {
        return;
    }
    if set.stays.is_empty() && grants.iter().flat_map(|grant| grant.hosts.values()).sum::<u32>() == set.count {
        set.pinned = grants.iter().flat_map(|grant| grant.hosts.clone()).collect();
    }
    let parts = grants.iter().flat_map(|grant| {
        let flavors = grant.flavors.iter().filter_map(|name| snapshot.named::<ResourceFlavor>(name));
        let mut whole = Part { count: grant.pods, ..Part::default() };
        for ResourceFlavor { spec, .. } in flavors.filter(|_| is_divided) {
            whole.node_selector.extend(spec.node_labels.clone());
            whole.tolerations.extend_from_slice(&spec.tolerations);
        }
        let within = |(labels, &count): (&StringMap, &u32)| {
            let node_selector = whole.node_selector.clone().into_iter().chain(labels.clone()).collect();
            Part { count, node_selector, ..whole.clone() }
        };
        let domains = grant.domains.iter().map(within).collect_vec();
        if domains.is_empty() && is_divided { vec![whole] } else { domains }
    });
    let mut parts = parts.collect_vec();
    let mut stays = set.stays.iter().map(|stay| stay.pod.clone());
    parts.iter_mut().for_each(|part| part.pods.extend(stays.by_ref().take(part.count as usize)));
    if set.parts.is_empty() && parts.len() <= PodSet::MOST_PARTS {
        set.parts = parts;
    }
}

/// One layer for each value, so that a conflict names whoever first gave it.
fn as_layers(resolved: &Resolved) -> Vec<Contribution> {
    let entries = |entries: &BTreeMap<String, Sourced<String>>, field: fn(&mut Contribution) -> &mut StringMap| {
        let layers = entries.iter().map(|(key, one)| {
            let mut layer = Contribution::empty(one.from.clone());
            field(&mut layer).insert(key.clone(), one.value.clone());
            layer
        });
        layers.collect::<Vec<_>>()
    };
    let tolerations = resolved
        .tolerations
        .iter()
        .map(|one| Contribution { tolerations: vec![one.value.clone()], ..Contribution::empty(one.from.clone()) });
    [
        tolerations.collect(),
        entries(&resolved.node_selector, |layer| &mut layer.node_selector),
        entries(&resolved.labels, |layer| &mut layer.labels),
        entries(&resolved.annotations, |layer| &mut layer.annotations),
    ]
    .concat()
}
