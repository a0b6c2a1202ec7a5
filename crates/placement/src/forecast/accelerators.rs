//! Which accelerators a pod may get.

use berth_k8s::{
    Pod,
    devices::{DeviceClass, ResourceClaimTemplate},
};
use berth_model::{accelerator::AcceleratorSupply, resources};

use super::usable_pools;
use crate::{
    hardware::{DeviceKind, Stock},
    pools,
    snapshot::{NodeSet, Snapshot},
};

/// `nodes` are those that would ever take it. If there are none, the answer is about those that pools would add.
pub fn accelerators_for(pod: &Pod, nodes: &NodeSet, stock: &Stock, snapshot: &Snapshot) -> Vec<AcceleratorSupply> {
    let requests = pod.requests();
    let is_requested = |resource: &str| requests.get(resource).is_some_and(|amount| !amount.is_zero());
    if pod.spec.resource_claims.is_empty() && !requests.keys().any(|name| resources::is_accelerator(name)) {
        return Vec::new();
    }
    let mut supplies = if nodes.is_empty() {
        pools::accelerators_to_add(pod, &usable_pools(snapshot, pod), snapshot)
    } else {
        stock.among(nodes)
    };
    let kinds = snapshot.device_counts().chunk_by(|a, b| a.kind == b.kind).map(|alike| &alike[0]);
    let claimed: Vec<_> =
        kinds.filter(|devices| is_claimed(devices.sample, pod, snapshot)).map(|it| &*it.kind).collect();
    let is_of = |kind: &&DeviceKind, supply: &AcceleratorSupply| kind.accelerator == supply.accelerator;
    supplies.retain(|supply| is_requested(&supply.resource) || claimed.iter().any(|kind| is_of(kind, supply)));
    supplies
}

/// Whether a request in one of the pod's claim templates selects a device.
fn is_claimed(device: usize, pod: &Pod, snapshot: &Snapshot) -> bool {
    let names = pod.spec.resource_claims.iter().map(|entry| &entry.resource_claim_template_name);
    let templates = names.filter_map(|name| snapshot.get::<ResourceClaimTemplate>(&pod.metadata.namespace, name));
    let (slice, device) = snapshot.inventory().get(device);
    templates.flat_map(|template| &template.spec.spec.devices.requests).flat_map(|request| request.ways()).any(|way| {
        snapshot.named::<DeviceClass>(&way.device_class_name).is_some_and(|class| {
            class.spec.selectors.iter().chain(&way.selectors).all(|selector| selector.holds(slice, device) == Ok(true))
        })
    })
}
