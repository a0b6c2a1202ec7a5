//! The template that leads to each accelerator and to each pool.

use std::collections::HashMap;

use berth_k8s::Pod;
use berth_model::{
    accelerator::{AcceleratorOffer, AcceleratorSupply},
    forecast::Verdict,
    overview::PoolCapacity,
    resources,
};
use berth_placement::{
    forecast,
    hardware::Stock,
    pools,
    snapshot::{NodeSet, Snapshot},
};
use berth_workloads::{render, template::catalog};
use itertools::Itertools;

use super::unfit::one_pod;

/// Of the templates that lead to just one, each gets the one that uses its GPUs, starts soonest and is smallest.
pub(super) struct Leads {
    /// By model and resource.
    accelerators: HashMap<(String, String), String>,
    pools: HashMap<String, String>,
}

/// What one pod of a template could have.
struct Tried {
    name: String,
    nodes: NodeSet,
    pod: Pod,
    gets: Vec<AcceleratorSupply>,
}

impl Leads {
    pub fn of(namespace: &str, snapshot: &Snapshot) -> Self {
        let stock = Stock::of(snapshot);
        let tried = catalog::usable(namespace, snapshot).filter_map(|template| {
            let (mut pods, mut outlook) = one_pod(render::probe(&template, namespace, snapshot).ok()?, snapshot);
            let (pod, set) = (pods.pop()?.pod, outlook.sets.pop().filter(|_| outlook.verdict <= Verdict::Waits)?);
            let nodes = set.possible();
            let gets = forecast::accelerators_for(&pod, &nodes, &stock, snapshot);
            let rank = (gets.is_empty(), outlook.verdict, template.resources.get(resources::CPU).copied());
            Some((rank, Tried { name: template.name, nodes, pod, gets }))
        });
        let tried = tried.sorted_by_key(|(rank, _)| *rank).map(|(_, tried)| tried).collect_vec();
        let accelerators = tried
            .iter()
            .rev()
            .filter_map(|Tried { name, gets, .. }| Some((model(gets.iter().exactly_one().ok()?), name.clone())));
        let pools = pools::capacities(snapshot).into_iter().filter_map(|(pool, members)| {
            let name = tried.iter().find(|tried| tried.lands_in(&pool, &members))?.name.clone();
            Some((pool.name, name))
        });
        Self { accelerators: accelerators.collect(), pools: pools.collect() }
    }

    pub fn to_accelerator(&self, offer: AcceleratorOffer) -> AcceleratorOffer {
        AcceleratorOffer { template: self.accelerators.get(&model(&offer.supply)).cloned(), ..offer }
    }

    pub fn to_pool(&self, pool: PoolCapacity) -> PoolCapacity {
        PoolCapacity { template: self.pools.get(&pool.name).cloned(), ..pool }
    }
}

impl Tried {
    fn lands_in(&self, pool: &PoolCapacity, members: &NodeSet) -> bool {
        if !self.nodes.is_empty() {
            return (&self.nodes - members).is_empty();
        }
        let selects = pool.selector.iter().all(|(key, value)| self.pod.spec.node_selector.get(key) == Some(value));
        pool.growth.is_some() && (selects || (!self.gets.is_empty() && self.gets == pool.accelerators))
    }
}

fn model(supply: &AcceleratorSupply) -> (String, String) {
    (supply.model.clone(), supply.resource.clone())
}
