//! The third stage: what Kueue adds to a workload when it starts it. This is forecast and shown, and never written.

use std::collections::BTreeMap;

use berth_k8s::{
    BadField, PlacementRule, Pod,
    kueue::{AdmissionCheck, ClusterQueue, LocalQueue},
};
use berth_model::{
    StringMap,
    forecast::{Answer, Code, QueueForecast},
    layers::{Admitter, Layer, Resolved, Source, Sourced},
    words,
};
use berth_placement::{
    layers::Contribution,
    pod_set::{Pace, PodSet},
    queue::{self, Assignment},
    snapshot::Snapshot,
};

use super::{Additions, Rendered, Treatment};
use crate::{json, kinds::Queueing, rule};

/// The queue of a job that names none.
const DEFAULT_QUEUE: &str = "default";
/// In one of Kueue's Workloads.
const MOST_QUEUED_POD_SETS: usize = 18;

#[derive(Clone)]
pub(crate) struct Queued {
    pub assignment: Assignment,
    /// For each pod set, what its flavors and checks add.
    additions: Vec<Additions>,
}

/// Leaves a workload as it is if it joins no queue, or if what its queue would do cannot be read.
pub(super) fn enqueue(mut rendered: Rendered, snapshot: &Snapshot) -> Result<Rendered, BadField> {
    let kind = rendered.kind.clone();
    if let Some(queueing) = rendered.queueing().and(kind.queueing(&rendered.object))
        && let Some(name) = rendered.queue_name(queueing, snapshot).map(str::to_owned)
        && rendered.reliance(snapshot).unmet(snapshot).next().is_none()
    {
        rendered.join(&name, queueing, snapshot)?;
    }
    Ok(rendered)
}

impl Rendered {
    fn join(&mut self, name: &str, queueing: Queueing, snapshot: &Snapshot) -> Result<(), BadField> {
        let Queueing { refusal, is_pod_by_pod, uncharged, .. } = queueing;
        if snapshot.within::<ClusterQueue>("").next().is_none()
            && snapshot.get::<LocalQueue>(&self.namespace, name).is_none()
        {
            let message = format!("It names the queue {name}, and Berth sees no queue of Kueue in this cluster.");
            self.warnings.push(Code::QueueNotFound.says(message));
            return Ok(());
        }
        let assignment = queue::assign(name, &self.namespace, &self.as_charged(uncharged), snapshot);
        let crowded = (self.pod_sets.len() > MOST_QUEUED_POD_SETS)
            .then(|| format!("it takes at most {MOST_QUEUED_POD_SETS} pod sets"));
        let refusal = refusal.or(crowded.as_deref());
        self.rejections
            .extend(refusal.map(|cause| Code::NotQueueable.says(format!("Kueue refuses to queue it: {cause}."))));
        // Kueue resumes it.
        self.warnings.retain(|warning| warning.code != Code::Suspended);
        self.warnings.extend(is_pod_by_pod.then(|| {
            Code::AdmittedInParts.says(
                "Kueue admits its pods one at a time, so some may start while others wait, and with other flavors.",
            )
        }));
        let rules = self.rules_of(&assignment, snapshot);
        let mut additions = Vec::new();
        for set in 0..self.pod_sets.len() {
            let name = &self.pod_sets[set].name;
            let rules = rules.iter().filter_map(|rule| rule::layer(rule, &self.namespace, name, snapshot));
            let rules =
                rules.map(|layer| Contribution { from: layer.from.clone().admitted_as(Admitter::Rule), ..layer });
            let flavors = assignment.flavors_of(name, snapshot);
            let is_topological = flavors.iter().any(|flavor| !flavor.spec.topology_name.is_empty());
            let added = Additions::of(flavors, rules);
            // Kueue then admits it only if it finds nodes for all its pods.
            if is_topological && self.slots[set].pace == Pace::Waves {
                (self.slots[set].pace, self.pod_sets[set].pace) = (Pace::Together, Pace::Together);
            }
            self.start(set, &added, snapshot)?;
            additions.push(added);
        }
        self.queued = Some(Queued { assignment, additions });
        Ok(())
    }

    /// A pod that exists is past the queue.
    pub(super) fn queueing(&self) -> Option<Queueing<'_>> {
        self.kind.queueing(&self.object).filter(|_| self.treatment != Treatment::Stored)
    }

    pub(super) fn queue_name(&self, queueing: Queueing, snapshot: &Snapshot) -> Option<&str> {
        let default = || snapshot.get::<LocalQueue>(&self.namespace, DEFAULT_QUEUE).map(|_| DEFAULT_QUEUE);
        queueing.queue(&self.object).or_else(default)
    }

    /// The pod sets as Kueue sees them.
    fn as_charged(&self, uncharged: &[&str]) -> Vec<PodSet> {
        let sets = self.pod_sets.iter().cloned().zip(&self.slots).map(|(mut set, slot)| {
            set.count = slot.charged.unwrap_or(set.count);
            let spec = &mut set.pod.spec;
            for (containers, added) in [
                (&mut spec.containers, &slot.extra_containers),
                (&mut spec.init_containers, &slot.extra_init_containers),
            ] {
                containers.retain(|one| !(uncharged.contains(&one.name.as_str()) && added.contains(one)));
            }
            set
        });
        sets.collect()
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

    pub fn report(&self, nodes: Answer) -> QueueForecast {
        let Assignment { queue: name, cluster_queue, quota, flavors, checks, .. } = self.assignment.clone();
        QueueForecast { name, cluster_queue, quota, nodes, flavors, checks }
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
