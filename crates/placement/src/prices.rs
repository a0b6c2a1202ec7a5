//! What a pod costs on a node, by the prices that an admin has declared.

use berth_k8s::PriceList;
use berth_model::{
    accelerator::Accelerator,
    price::Price,
    resources::{CPU, MEMORY},
    usage::Amounts,
};

use crate::{
    devices::{Source, Wanted},
    snapshot::{Footprint, NodeId, Nodes, Snapshot},
};

pub struct Tariff<'a> {
    pub currency: &'a str,
    prices: Vec<&'a Price>,
}

/// All that a price depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Machine<'a> {
    /// The one that the pod gets.
    pub model: Option<&'a Accelerator>,
    pub pool: &'a str,
    pub is_spot: bool,
}

impl<'a> Tariff<'a> {
    /// The first list by name decides the currency, and those in another are left out.
    pub fn of(snapshot: &'a Snapshot) -> Option<Self> {
        let lists = || snapshot.every::<PriceList>().map(|list| &list.spec);
        let currency = &lists().next()?.currency;
        let prices = lists().filter(|list| list.currency == *currency).flat_map(|list| &list.prices);
        Some(Self { currency, prices: prices.collect() })
    }

    /// Of the prices that apply, one for the pool comes first, then the one with the longest model, then the first.
    pub(crate) fn hourly(&self, machine: Machine, amounts: Amounts) -> Option<f64> {
        let applying = self.prices.iter().rev().filter_map(|price| {
            let is_here = price.spot == machine.is_spot && (price.pool.is_empty() || price.pool == machine.pool);
            let is_for_model = || match machine.model {
                Some(model) if !price.model.is_empty() => model.answers_to(&price.model),
                model => price.model.is_empty() && model.is_some_and(Accelerator::is_whole),
            };
            let cost = if amounts.gpus > 0.0 {
                f64::from(price.gpu.filter(|_| is_here && is_for_model())?) * amounts.gpus
            } else {
                f64::from(price.cpu.filter(|_| is_here)?) * amounts.cpus + f64::from(price.memory?) * amounts.gibibytes
            };
            Some(((!price.pool.is_empty(), price.model.len()), cost))
        });
        applying.max_by_key(|(rank, _)| *rank).map(|(_, cost)| cost)
    }
}

impl<'a> Machine<'a> {
    pub fn of(node: NodeId, pod: &Footprint, nodes: &'a Nodes) -> Self {
        let mut offerings = nodes.accelerators.iter().filter(|_| pod.gpus > 0);
        let offering = offerings.find(|(one, holders)| holders.contains(node) && pod.request(&one.resource) > 0);
        Self {
            model: offering.map(|(one, _)| &one.accelerator),
            pool: nodes.pools.value_of(node).unwrap_or_default(),
            is_spot: nodes.spot.contains(node),
        }
    }
}

pub(crate) fn amounts(pod: &Footprint) -> Amounts {
    Amounts {
        gpus: pod.gpus as f64,
        cpus: pod.request(CPU) as f64 / 1000.0,
        gibibytes: pod.request(MEMORY) as f64 / f64::from(1 << 30),
    }
}

/// How many accelerators a pod asks for through claims, each by its first choice.
pub(crate) fn claimed_gpus(pod: &Footprint, namespace: &str, snapshot: &Snapshot) -> f64 {
    let is_accelerator =
        |class: &str| snapshot.device_counts().iter().any(|it| it.kind.class.as_deref() == Some(class));
    let claims = Wanted::of(pod, namespace, snapshot, |_| None).flatten();
    let counts = claims.filter(|claim| !matches!(claim.source, Source::Resource)).map(|claim| {
        let ways = claim.devices.requests.iter().filter_map(|request| request.ways().next());
        let ways = ways.filter(|way| !way.admin_access && is_accelerator(&way.device_class_name));
        ways.map(|way| f64::from(way.count().unwrap_or(1))).sum::<f64>()
    });
    counts.sum()
}
