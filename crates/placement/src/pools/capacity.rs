//! What each pool has free, and what it could add.

use std::cmp::Reverse;

use berth_k8s::Pod;
use berth_model::{
    accelerator::{Accelerator, AcceleratorOffer, AcceleratorSupply},
    overview::{PoolCapacity, PoolGrowth},
    quantity::Quantity,
    resources::{self, CPU, MEMORY, Resources},
};
use itertools::Itertools;

use super::{
    NODES, Pool, all,
    groups::{Group, groups},
};
use crate::{
    gauges::Gauges,
    hardware::{self, Stock},
    snapshot::{NodeSet, Nodes, Snapshot},
};

/// Each with its nodes. Those with GPUs come first, and then those with the most free.
pub fn capacities(snapshot: &Snapshot) -> Vec<(PoolCapacity, NodeSet)> {
    let (gauges, nodes) = (Gauges::of(snapshot), &snapshot.nodes);
    let pools =
        groups(snapshot).into_iter().map(|(name, group)| (capacity(name, &group, &gauges, nodes), group.members));
    let rank = |pool: &PoolCapacity| (pool.most_free_gpus.is_some(), pool.meters.gpu.free, pool.meters.cpu.free);
    pools.sorted_by_key(|(pool, _)| Reverse(rank(pool))).collect()
}

/// Those that the nodes have, and then those that only a pool could add.
pub fn accelerators(snapshot: &Snapshot) -> Vec<AcceleratorOffer> {
    let stock = Stock::of(snapshot);
    let open = all(snapshot).into_iter().filter(Pool::can_grow);
    let growing = open.flat_map(|pool| pool.accelerators(&stock)).collect_vec();
    let mut supplies = stock.everywhere();
    let to_come = growing.iter().filter(|new| !supplies.iter().any(|own| is_like(own, new)));
    supplies.extend(to_come.unique_by(|new| &new.model).cloned().collect_vec());
    let offer = |supply| {
        let can_grow = growing.iter().any(|new| is_like(&supply, new));
        AcceleratorOffer { supply, can_grow, template: None }
    };
    supplies.into_iter().map(offer).collect()
}

/// Those of the nodes that the pools of these names would add for a pod.
pub(crate) fn accelerators_to_add(pod: &Pod, pools: &[String], snapshot: &Snapshot) -> Vec<AcceleratorSupply> {
    let usable = all(snapshot).into_iter().filter(|pool| pools.contains(&pool.name));
    let nodes = usable.flat_map(|pool| pool.blueprints(pod, snapshot));
    let offerings = nodes.flat_map(|node| hardware::offerings(&node.labels, &node.room().unwrap_or_default()));
    offerings.sorted().dedup().map(|offering| offering.none()).collect()
}

/// The name of an instance type does not tell a card's memory.
fn is_like(own: &AcceleratorSupply, new: &AcceleratorSupply) -> bool {
    let sized = new.accelerator.gigabytes.or(own.accelerator.gigabytes);
    own.accelerator == Accelerator { gigabytes: sized, ..new.accelerator.clone() }
}

fn capacity(name: String, Group { selector, members, grower }: &Group, gauges: &Gauges, nodes: &Nodes) -> PoolCapacity {
    let open = members.without([&nodes.cordoned, &nodes.down]);
    let mut accelerators = gauges.stock.among(members);
    accelerators.extend(grower.iter().flat_map(|pool| pool.accelerators(&gauges.stock)).filter(|it| it.total == 0));
    let most_free = || open.iter().map(|node| gauges.on(node).gpu.free).max().unwrap_or_default();
    PoolCapacity {
        name,
        selector: selector.clone(),
        nodes: members.len(),
        cordoned: (members & &nodes.cordoned).len(),
        down: (members & &nodes.down).len(),
        meters: gauges.total(members),
        most_free_gpus: (!accelerators.is_empty()).then(most_free),
        accelerators,
        growth: grower.as_ref().map(Pool::growth),
        template: None,
    }
}

impl Pool {
    /// Those of its nodes, and then with a total of none the other cards that it could add.
    pub(super) fn accelerators(&self, stock: &Stock) -> Vec<AcceleratorSupply> {
        let mut supplies = stock.among(&self.members);
        for size in self.sizes.iter().chain(&self.accelerated_types()) {
            let labels = size.labels.clone().into_iter().chain(self.labels.clone()).collect();
            let mut offerings = hardware::offerings(&labels, &size.allocatable);
            offerings.retain(|offering| !supplies.iter().any(|own| own.accelerator.is_of(&offering.accelerator.card)));
            supplies.extend(offerings.iter().map(hardware::Offering::none));
        }
        supplies
    }

    pub(crate) fn can_grow(&self) -> bool {
        matches!(self.growth(), PoolGrowth::Open { .. })
    }

    fn growth(&self) -> PoolGrowth {
        if let Some(halt) = &self.halt {
            return PoolGrowth::Halted { reason: halt.reason().to_owned() };
        }
        let least = [(NODES, Quantity::units(1)), (CPU, Quantity::millis(1)), (MEMORY, Quantity::millis(1))];
        let mut least: Resources = least.map(|(name, amount)| (name.to_owned(), amount)).into();
        // A limit on GPUs stops the pool only if it has no node without them.
        let sizes = if self.provider.is_some() { self.accelerated_types() } else { self.sizes.clone() };
        least.extend(self.limits.keys().filter(|name| resources::is_accelerator(name)).filter_map(|name| {
            Some((name.clone(), sizes.iter().map(|size| size.capacity.get(name).copied()).min()??))
        }));
        match self.headroom(&self.used, &least) {
            (0, _) => PoolGrowth::AtLimit,
            (nodes, limit) => PoolGrowth::Open { nodes: (limit == Some(NODES)).then_some(nodes) },
        }
    }
}
