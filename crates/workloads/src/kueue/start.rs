//! A Workload as Kueue would start it.

use berth_k8s::{
    Meta, PlacementRule, Pod,
    kueue::{AssignedDomain, ResourceFlavor, TopologyAssignment, Workload, WorkloadPodSet},
};
use berth_model::{
    StringMap,
    layers::{Conflict, Layer, Source},
    rule::Updates,
    workload::CheckState,
};
use berth_placement::{
    layers::Contribution,
    pod_set::{Part, PodSet},
    snapshot::Snapshot,
};
use itertools::Itertools;

use crate::{render::Additions, rule};

/// The pod sets after Kueue's merge, and what would make that merge fail or break a rule.
pub(super) struct Start {
    pub pod_sets: Vec<PodSet>,
    pub conflicts: Vec<Conflict>,
    /// Each selector that rules out nodes which Kueue has picked, as a sentence.
    pub exclusions: Vec<String>,
}

impl Start {
    /// Merges the job, its flavors and the updates of its `Ready` checks. For a check in `rules`, what its
    /// rule gives takes the place of the stored update. Fails with the name of a flavor that is not known.
    ///
    /// `annotations` are those of each pod set's template, which Kueue's merge compares and a snapshot does not keep.
    pub fn of(
        workload: &Workload,
        annotations: &[StringMap],
        rules: &[(&str, &PlacementRule)],
        snapshot: &Snapshot,
    ) -> Result<Self, String> {
        let namespace = &workload.metadata.namespace;
        let mut start = Self { pod_sets: Vec::new(), conflicts: Vec::new(), exclusions: Vec::new() };
        for (index, set @ WorkloadPodSet { name, template, .. }) in workload.spec.pod_sets.iter().enumerate() {
            let assignment = workload.assignment(name);
            let flavors = assignment.iter().flat_map(|assignment| assignment.flavors.values()).unique();
            let flavors: Vec<_> =
                flavors.map(|name| snapshot.named::<ResourceFlavor>(name).ok_or(name)).try_collect()?;
            let checks = workload.status.admission_checks.iter().filter_map(|entry| {
                match rules.iter().find(|(check, _)| *check == entry.name) {
                    Some((_, rule)) => rule::layer(rule, namespace, name, snapshot),
                    None => entry
                        .update_for(name)
                        .filter(|_| entry.state == CheckState::Ready)
                        .map(|updates| Contribution::of_updates(Source::admission_check(&entry.name), updates)),
                }
            });
            let additions = Additions::of(flavors, checks);
            let (_, conflicts) =
                additions.merge(name, namespace, &[own_layer(template, annotations.get(index))], 0, snapshot);
            start.conflicts.extend(conflicts);

            let labels = template.metadata.labels.clone();
            let metadata = Meta { namespace: namespace.clone(), labels, ..Meta::default() };
            let mut pod = Pod { metadata, spec: template.spec.clone(), ..Pod::default() };
            additions.add_to(&mut pod);
            let mut started = PodSet::new(name, workload.remaining_pods(set), pod);
            if let Some(assignment) = assignment {
                start.exclusions.extend(seat(
                    &mut started,
                    &assignment.topology_assignment,
                    &template.spec.node_selector,
                    snapshot,
                ));
            }
            start.pod_sets.push(started);
        }
        Ok(start)
    }
}

/// Sends the pods where Kueue has put them. Tells of a selector, beyond the job's `own`, that keeps them from there.
fn seat(set: &mut PodSet, assignment: &TopologyAssignment, own: &StringMap, snapshot: &Snapshot) -> Option<String> {
    let nodes = &snapshot.nodes;
    let (mut exclusion, mut parts) = (None, Vec::new());
    for AssignedDomain { values, count } in assignment.domains() {
        let node_selector: StringMap = assignment.levels.iter().cloned().zip(values.iter().cloned()).collect();
        let picked = nodes.selected(&node_selector);
        let mut added = set.pod.spec.node_selector.iter().filter(|(key, _)| !own.contains_key(*key));
        // A node that Berth has yet to see says nothing against the selector.
        let excluding =
            added.find(|(key, value)| !picked.is_empty() && nodes.with_label(&picked, key, value).is_empty());
        exclusion = exclusion.or_else(|| {
            let (key, value) = excluding?;
            Some(format!(
                "Kueue has put pods of {} on {}, which does not match {key}={value}. On a flavor with a topology Kueue \
                 picks the nodes before any check, so give that selector at submission or in the flavor.",
                set.name,
                values.join("/")
            ))
        });
        parts.push(Part { count, node_selector, ..Part::default() });
    }
    if assignment.levels == ["kubernetes.io/hostname"] {
        let hosts =
            parts.iter().flat_map(|part| nodes.names(&nodes.selected(&part.node_selector)).pop().zip(Some(part.count)));
        set.pinned = hosts.collect();
    } else if parts.len() <= PodSet::MOST_PARTS
        && parts.iter().map(|part| u64::from(part.count)).sum::<u64>() == u64::from(set.count)
    {
        set.parts = parts;
    }
    exclusion
}

fn own_layer(Pod { metadata, spec, .. }: &Pod, annotations: Option<&StringMap>) -> Contribution {
    let updates = Updates {
        labels: metadata.labels.clone(),
        annotations: annotations.cloned().unwrap_or_default(),
        node_selector: spec.node_selector.clone(),
        tolerations: spec.tolerations.clone(),
    };
    Contribution::of_updates(Source::new(Layer::Workload, ""), &updates)
}
