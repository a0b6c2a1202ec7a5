//! What a whole pod asks of its node, as `PodRequests` in k8s.io/component-helpers sums it.

use berth_model::resources::Resources;

use super::{Container, Pod, PodSpec};

impl Pod {
    pub fn requests(&self) -> Resources {
        let mut requests = self.spec.peak(|container| container.resources.effective_requests());
        add(&mut requests, &self.spec.overhead);
        requests
    }
}

impl PodSpec {
    /// The most that the containers hold at one time. Init containers run one by one, each beside the sidecars
    /// declared before it; then all sidecars run beside the main containers.
    fn peak(&self, amounts: impl Fn(&Container) -> Resources) -> Resources {
        let (mut peak, mut running) = (Resources::new(), Resources::new());
        for container in &self.init_containers {
            let mut during = running.clone();
            add(&mut during, &amounts(container));
            raise(&mut peak, &during);
            if container.is_sidecar() {
                running = during;
            }
        }
        for container in &self.containers {
            add(&mut running, &amounts(container));
        }
        raise(&mut peak, &running);
        peak
    }
}

fn add(total: &mut Resources, more: &Resources) {
    for (name, amount) in more {
        *total.entry(name.clone()).or_default() += amount.as_stored();
    }
}

fn raise(peak: &mut Resources, other: &Resources) {
    for (name, amount) in other {
        let highest = peak.entry(name.clone()).or_insert(*amount);
        *highest = (*highest).max(*amount);
    }
}
