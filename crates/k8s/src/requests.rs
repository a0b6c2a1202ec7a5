//! What a whole pod asks of its node, as `PodRequests` and `PodLimits` in k8s.io/component-helpers sum it.

use berth_model::{
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
};

use crate::{Container, Pod, PodSpec, Requirements};

impl Pod {
    pub fn requests(&self) -> Resources {
        let mut requests = self.spec.peak(|container| self.held_by(container));
        requests.extend(self.own_requests());
        add(&mut requests, &as_stored(self.spec.overhead.clone()));
        requests
    }

    /// Its CPU and memory as scores count them: a container that asks for none is taken to use a little.
    pub fn non_zero_requests(&self) -> Resources {
        let assumed = [(CPU, Quantity::millis(100)), (MEMORY, Quantity::mebibytes(200))];
        let is_asked =
            |name: &str| self.spec.all_containers().any(|container| self.held_by(container).contains_key(name));
        let assumed = assumed.iter().filter(|(name, _)| self.spec.resources.requests.is_empty() || !is_asked(name));
        let mut requests = self.spec.peak(|container| {
            assumed.clone().map(|(name, amount)| ((*name).to_owned(), *amount)).chain(self.held_by(container)).collect()
        });
        requests.extend(self.own_requests());
        add(&mut requests, &as_stored(self.spec.overhead.clone()));
        requests
    }

    pub fn limits(&self) -> Resources {
        let mut limits = self.spec.peak(|container| container.resources.limits.clone());
        limits.extend(self.spec.resources.limits.clone());
        for (name, limit) in limits.iter_mut().filter(|(_, limit)| !limit.is_zero()) {
            *limit += self.spec.overhead.get(name).copied().unwrap_or_default();
        }
        limits
    }

    fn own_requests(&self) -> Resources {
        let asked = as_stored(self.spec.resources.requests.clone());
        let mut held = self.resizing(asked, self.status.resources.as_ref(), &self.status.allocated_resources);
        held.retain(|name, _| self.spec.resources.requests.contains_key(name));
        held
    }

    fn held_by(&self, container: &Container) -> Resources {
        let sidecars = self.status.init_container_statuses.iter().filter(|_| container.is_sidecar());
        let status = self.status.container_statuses.iter().chain(sidecars).find(|status| status.name == container.name);
        let asked = container.resources.effective_requests();
        match status {
            Some(status) => self.resizing(asked, status.resources.as_ref(), &status.allocated_resources),
            None => asked,
        }
    }

    /// During a resize the larger of the old and new sizes is held, unless the kubelet has refused the new.
    fn resizing(&self, asked: Resources, running: Option<&Requirements>, allocated: &Resources) -> Resources {
        let Some(running) = running else { return asked };
        let is_refused = self.status.conditions.iter().any(|resize| resize.reason == "Infeasible");
        let mut held = if is_refused { Resources::new() } else { asked };
        raise(&mut held, &running.requests);
        raise(&mut held, allocated);
        held
    }
}

impl PodSpec {
    /// The most that the containers hold at one time. Init containers run one by one, each beside the sidecars
    /// declared before it; then all sidecars run beside the main containers.
    pub fn peak(&self, amounts: impl Fn(&Container) -> Resources) -> Resources {
        self.exact_peak(|container| as_stored(amounts(container)))
    }

    /// As [`peak`](Self::peak), before the API server has rounded each amount.
    pub fn exact_peak(&self, amounts: impl Fn(&Container) -> Resources) -> Resources {
        let (mut peak, mut running) = (Resources::new(), Resources::new());
        for container in &self.init_containers {
            let own = amounts(container);
            // What it does not ask for is no higher now than at the end.
            let mut during = own.keys().filter_map(|name| Some((name.clone(), *running.get(name)?))).collect();
            add(&mut during, &own);
            raise(&mut peak, &during);
            if container.is_sidecar() {
                running.extend(during);
            }
        }
        for container in &self.containers {
            add(&mut running, &amounts(container));
        }
        raise(&mut running, &peak);
        running
    }
}

fn as_stored(mut amounts: Resources) -> Resources {
    amounts.values_mut().for_each(|amount| *amount = amount.as_stored());
    amounts
}

fn add(total: &mut Resources, more: &Resources) {
    for (name, amount) in more {
        *total.entry(name.clone()).or_default() += *amount;
    }
}

fn raise(peak: &mut Resources, other: &Resources) {
    for (name, amount) in other {
        let highest = peak.entry(name.clone()).or_insert(*amount);
        *highest = (*highest).max(*amount);
    }
}
