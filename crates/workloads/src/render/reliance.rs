//! The kinds that a workload's layers and its queue rest on.

use berth_k8s::{
    Kind,
    kueue::{LocalQueue, ResourceFlavor},
};
use berth_placement::{forecast::Reliance, queue, snapshot::Snapshot};

use super::Rendered;

impl Rendered {
    pub(super) fn reliance(&self, snapshot: &Snapshot) -> Reliance {
        let mut reliance = Reliance::default();
        reliance.needs.extend(self.treatment.has_layers().then_some(Kind::PlacementRule));
        reliance.needs.extend(self.kind.hooks().runtimes());
        reliance.defaults.extend(self.queueing().map(|_| Kind::LocalQueue));
        let Some(membership) = self.membership(snapshot) else { return reliance };
        reliance.needs.extend([Kind::LocalQueue, Kind::ClusterQueue, Kind::ResourceFlavor]);
        reliance.defaults.extend([Kind::KueueConfig, Kind::WorkloadPriorityClass, Kind::Workload]);
        let local = snapshot.get::<LocalQueue>(&self.namespace, &membership.queue);
        if let Some(parent) = local.and_then(|local| queue::parent_of(local, snapshot)) {
            let mut flavors = parent.flavors().filter_map(|flavor| snapshot.named::<ResourceFlavor>(&flavor.name));
            let has_topology = flavors.any(|flavor| !flavor.spec.topology_name.is_empty());
            let has_pods = self.pod_sets.iter().any(|set| !set.replaces.is_empty());
            let needs = [
                (Kind::Cohort, !parent.spec.cohort_name.is_empty()),
                (Kind::AdmissionCheck, parent.checks(|_| true).next().is_some()),
                (Kind::Topology, has_topology),
                (Kind::Workload, has_topology || has_pods || parent.preempts() || parent.is_strict()),
                (Kind::WorkloadPriorityClass, parent.preempts() || self.priority_class(&membership).is_some()),
            ];
            reliance.needs.extend(needs.into_iter().filter_map(|(kind, is_needed)| is_needed.then_some(kind)));
        }
        reliance
    }
}
