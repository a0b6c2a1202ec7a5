//! A Workload as Kueue would start it.

use berth_k8s::{
    Meta, PlacementRule, Pod,
    kueue::{ResourceFlavor, Workload, WorkloadPodSet},
};
use berth_model::{
    StringMap,
    layers::{Conflict, Layer, Source},
    rule::Updates,
    workload::CheckState,
};
use berth_placement::{layers::Contribution, pod_set::PodSet, snapshot::Snapshot};
use itertools::Itertools;

use crate::{render::Additions, rule};

/// The pod sets after Kueue's merge, and what would make that merge fail or break a rule.
pub(super) struct Start {
    pub pod_sets: Vec<PodSet>,
    pub conflicts: Vec<Conflict>,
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
        let assignments = workload.status.admission.iter().flat_map(|admission| &admission.pod_set_assignments);
        let mut start = Self { pod_sets: Vec::new(), conflicts: Vec::new() };
        for (index, WorkloadPodSet { name, count, template }) in workload.spec.pod_sets.iter().enumerate() {
            let assignment = assignments.clone().find(|assignment| assignment.name == *name);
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
            // Kueue may admit fewer pods than were asked for.
            start.pod_sets.push(PodSet::new(name, assignment.and_then(|one| one.count).unwrap_or(*count), pod));
        }
        Ok(start)
    }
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
