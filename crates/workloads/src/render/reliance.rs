//! The kinds that a workload's layers and its queue rest on.

use berth_k8s::{Kind, kueue::LocalQueue};
use berth_placement::{forecast::Reliance, queue, snapshot::Snapshot};

use super::Rendered;

impl Rendered {
    pub(super) fn reliance(&self, snapshot: &Snapshot) -> Reliance {
        let mut reliance = Reliance::default();
        reliance.needs.extend(self.treatment.has_layers().then_some(Kind::PlacementRule));
        reliance.needs.extend(self.kind.hooks().runtimes());
        let Some(queueing) = self.queueing() else { return reliance };
        reliance.defaults.push(Kind::LocalQueue);
        let Some(name) = self.queue_name(queueing, snapshot) else { return reliance };
        reliance.needs.extend([Kind::LocalQueue, Kind::ClusterQueue, Kind::ResourceFlavor]);
        let local = snapshot.get::<LocalQueue>(&self.namespace, name);
        if let Some(parent) = local.and_then(|local| queue::parent_of(local, snapshot)) {
            reliance.needs.extend((!parent.spec.cohort_name.is_empty()).then_some(Kind::Cohort));
            reliance.needs.extend(parent.checks(|_| true).next().map(|_| Kind::AdmissionCheck));
        }
        reliance
    }
}
