//! How much of what a pod set asks for is free on the nodes that suit it.

use std::cmp::Reverse;

use berth_model::{
    forecast::{FreeSlot, Room, Supply},
    resources::{self, PODS},
    words,
};
use itertools::Itertools;

use crate::{
    devices::backing,
    filters::Case,
    snapshot::{NodeId, NodeSet, Snapshot, from_amount},
};

/// One resource across some nodes, in the scheduler's units.
pub(super) struct Stock<'a> {
    pub resource: &'a str,
    pub needs: i64,
    /// The node with the most free, and how much.
    pub most_free: Option<(i64, NodeId)>,
    allocatable: &'a [i64],
    requested: &'a [i64],
    total_free: i64,
    total_allocatable: i64,
}

impl<'a> Stock<'a> {
    /// One for each resource that the pod requests.
    pub fn all(case: &Case<'a>, nodes: &NodeSet) -> Vec<Self> {
        let requests = case.incoming().footprint.requests.iter().filter(|(resource, _)| **resource != *PODS);
        let is_by_claim = |resource: &str| {
            let lacks_plugin = |node| at(case.nodes().allocatable.of(resource), node) == 0;
            let has_devices = |node| case.snapshot.inventory().may_serve(case.nodes().name(node));
            backing(resource, case.snapshot).is_some()
                && (nodes.is_empty() || nodes.iter().any(|node| lacks_plugin(node) && has_devices(node)))
        };
        let requests = requests.filter(|(resource, _)| !is_by_claim(resource));
        requests.map(|(resource, needs)| Self::of(case, resource, *needs, nodes)).collect()
    }

    fn of(case: &Case<'a>, resource: &'a str, needs: i64, nodes: &NodeSet) -> Self {
        let (allocatable, requested) = (case.nodes().allocatable.of(resource), case.load().requested.of(resource));
        let mut stock =
            Self { resource, needs, most_free: None, allocatable, requested, total_free: 0, total_allocatable: 0 };
        for node in nodes.iter() {
            let free = stock.free(node);
            stock.total_free = stock.total_free.saturating_add(free);
            stock.total_allocatable = stock.total_allocatable.saturating_add(at(allocatable, node));
            if stock.most_free.is_none_or(|(most, _)| free > most) {
                stock.most_free = Some((free, node));
            }
        }
        stock
    }

    fn free(&self, node: NodeId) -> i64 {
        at(self.allocatable, node).saturating_sub(at(self.requested, node)).max(0)
    }

    pub fn most(&self) -> i64 {
        self.most_free.map_or(0, |(most, _)| most)
    }

    /// How many pods the free amount would hold if it were all on one node.
    fn pooled_pods(&self) -> i64 {
        self.total_free / self.needs
    }

    pub fn describe(&self, amount: i64) -> String {
        resources::describe_alone(self.resource, from_amount(self.resource, amount))
    }

    fn fragmentation(&self, nodes: &NodeSet, count: u32) -> Option<String> {
        let whole_pods = nodes.iter().map(|node| self.free(node) / self.needs).fold(0, i64::saturating_add);
        if whole_pods >= count.into() || whole_pods == self.pooled_pods() {
            return None;
        }
        let free = self.describe(self.total_free);
        Some(match whole_pods {
            0 if resources::is_extended(self.resource) => format!("{free} are free, but no node has {}", self.needs),
            0 => format!("{free} are free, but no node has {} free", self.describe(self.needs)),
            _ => format!("{free} are free, but in pieces that hold only {}", words::count(whole_pods, "pod")),
        })
    }
}

fn at(column: &[i64], node: NodeId) -> i64 {
    column.get(node.index()).copied().unwrap_or_default()
}

/// The supply is listed from the scarcest resource to the most plentiful.
pub(super) fn survey(case: &Case, suited: &NodeSet, count: u32, placed: u32) -> Room {
    let stocks = Stock::all(case, suited).into_iter().sorted_by_key(Stock::pooled_pods).collect_vec();
    let supply = stocks.iter().map(|stock| {
        let quantity = |amount| from_amount(stock.resource, amount);
        Supply {
            resource: stock.resource.to_owned(),
            needs: quantity(stock.needs),
            free: quantity(stock.total_free),
            allocatable: quantity(stock.total_allocatable),
            most_free: quantity(stock.most()),
        }
    });
    let largest_slot = stocks.first().and_then(|scarcest| scarcest.most_free).map(|(_, node)| FreeSlot {
        node: case.nodes().name(node).clone(),
        free: stocks
            .iter()
            .map(|stock| (stock.resource.to_owned(), from_amount(stock.resource, stock.free(node))))
            .collect(),
    });
    // Fragmentation is beside the point when some resource is simply short.
    let could_hold_more = placed < count && stocks.iter().all(|stock| stock.pooled_pods() > placed.into());
    let fragmentation = stocks.iter().filter(|_| could_hold_more).find_map(|stock| stock.fragmentation(suited, count));
    Room { supply: supply.collect(), largest_slot, fragmentation, growth: None }
}

/// For a device that no node offers: those of the same vendor that some do, and else other GPUs. The nearest name first.
pub fn devices_like<'a>(wanted: &str, snapshot: &'a Snapshot) -> Vec<&'a str> {
    let nodes = &snapshot.nodes;
    let is_offered = |name: &str| nodes.allocatable.total(name, nodes.all()) > 0;
    if !resources::is_extended(wanted) || is_offered(wanted) {
        return Vec::new();
    }
    let is_alike = |name: &&str| {
        name.split('/').next() == wanted.split('/').next()
            || (resources::is_gpu(name) && name.contains("gpu") && wanted.contains("gpu"))
    };
    let shared_start = |name: &&str| name.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
    let alike = nodes.allocatable.resources().filter(is_alike).filter(|name| is_offered(name));
    alike.sorted_by_key(|name| (Reverse(shared_start(name)), *name)).collect()
}
