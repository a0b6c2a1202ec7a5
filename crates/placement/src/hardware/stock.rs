//! How many of each accelerator the nodes have, and how many are free.

use std::collections::BTreeMap;

use berth_k8s::devices::DeviceClass;
use berth_model::{accelerator::AcceleratorSupply, resources::NEURON};
use itertools::Itertools;

use super::{DeviceKind, Offering};
use crate::{
    devices::backing,
    snapshot::{Column, NodeId, NodeSet, Snapshot},
};

/// The same chips as [`NEURON`], counted in cores.
const NEURON_CORES: &str = "aws.amazon.com/neuroncore";

pub struct Stock {
    rows: BTreeMap<Offering, Row>,
    open: NodeSet,
}

#[derive(Default)]
struct Row {
    nodes: NodeSet,
    counts: Column<Count>,
    /// Those that belong to no one node.
    roaming: Count,
}

#[derive(Clone, Copy, Default)]
struct Count {
    free: i64,
    total: i64,
}

impl Stock {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (nodes, mut rows) = (&snapshot.nodes, BTreeMap::<_, Row>::new());
        for (offering, holders) in &nodes.accelerators {
            let row = rows.entry(offering.clone()).or_default();
            holders.iter().for_each(|node| row.add(node, of_plugin(&offering.resource, node, snapshot)));
        }
        for alike in snapshot.device_counts().chunk_by(|a, b| a.kind == b.kind) {
            let kind = &alike[0].kind;
            let twins = nodes.accelerators.iter().filter(|(own, _)| kind.is_offered_as(own)).collect_vec();
            let mut row = rows.remove(&kind.offering(snapshot)).unwrap_or_default();
            let mut held = Vec::new();
            for devices in alike {
                let count = Count { free: devices.free, total: devices.total };
                let node = nodes.find(&devices.node).filter(|node| nodes.all().contains(*node));
                match (node, node.and_then(|node| twins.iter().find(|(_, holders)| holders.contains(node)))) {
                    (Some(node), Some((twin, _))) => held.push((*twin, node, count.total - count.free)),
                    (Some(node), None) => row.add(node, count),
                    (None, _) if devices.node.is_empty() => row.roaming = row.roaming.plus(count),
                    (None, _) => {}
                }
            }
            rows.insert(kind.offering(snapshot), row);
            for (twin, node, held) in held {
                let count = rows.entry(twin.clone()).or_default().counts.get_mut(node);
                count.free = count.free.saturating_sub(held).max(0);
            }
        }
        Self { rows, open: nodes.all().without([&nodes.cordoned, &nodes.down]) }
    }

    /// Whole cards come first, and the larger before the smaller.
    pub fn among(&self, nodes: &NodeSet) -> Vec<AcceleratorSupply> {
        self.supplies(|row| (nodes & &row.nodes, Count::default()))
    }

    /// In the same order, with the devices that several nodes reach.
    pub fn everywhere(&self) -> Vec<AcceleratorSupply> {
        self.supplies(|row| (row.nodes.clone(), row.roaming))
    }

    /// How many of all kinds together a node has free, and how many it has.
    pub(crate) fn on(&self, node: NodeId) -> (i64, i64) {
        let Count { free, total } =
            self.rows.values().map(|row| row.counts.get(node)).fold(Count::default(), Count::plus);
        (free, total)
    }

    fn supplies(&self, part: impl Fn(&Row) -> (NodeSet, Count)) -> Vec<AcceleratorSupply> {
        let supplies = self.rows.iter().map(|(offering, row)| {
            let (nodes, roaming) = part(row);
            let sum =
                |nodes: &NodeSet| nodes.iter().map(|node| row.counts.get(node)).fold(Count::default(), Count::plus);
            let open = &nodes & &self.open;
            AcceleratorSupply {
                total: sum(&nodes).plus(roaming).total,
                free: sum(&open).plus(roaming).free,
                most_on_one_node: open.iter().map(|node| row.counts.get(node).free).fold(roaming.free, i64::max),
                closed: sum(&(&nodes - &open)).total,
                ..offering.none()
            }
        });
        supplies.filter(|supply| supply.total > 0).sorted_by_key(|supply| supply.accelerator.rank()).collect()
    }
}

fn of_plugin(resource: &str, node: NodeId, Snapshot { nodes, load, .. }: &Snapshot) -> Count {
    let count = |resource| Count {
        free: load.free(nodes, resource, node).max(0),
        total: nodes.allocatable.of(resource).get(node.index()).copied().unwrap_or_default(),
    };
    let own = count(resource);
    let cores = (resource == NEURON).then(|| count(NEURON_CORES));
    let taken = cores.and_then(|cores| {
        let each = cores.total.checked_div(own.total)?;
        own.total.checked_sub(cores.free.checked_div(each)?)
    });
    Count { free: own.free.saturating_sub(taken.unwrap_or_default()).max(0), ..own }
}

impl Row {
    fn add(&mut self, node: NodeId, count: Count) {
        self.nodes.set(node, true);
        *self.counts.get_mut(node) = self.counts.get(node).plus(count);
    }
}

impl Count {
    fn plus(self, other: Self) -> Self {
        Self { free: self.free.saturating_add(other.free), total: self.total.saturating_add(other.total) }
    }
}

impl Offering {
    pub(crate) fn none(&self) -> AcceleratorSupply {
        let Self { accelerator, resource } = self.clone();
        AcceleratorSupply { model: accelerator.to_string(), accelerator, resource, ..AcceleratorSupply::default() }
    }
}

impl DeviceKind {
    /// Whether a device plugin that runs beside the driver offers the same cards again.
    pub(crate) fn is_offered_as(&self, Offering { accelerator, resource }: &Offering) -> bool {
        let maker = resource.split('/').next().unwrap_or_default();
        self.driver.ends_with(maker) && accelerator.mig == self.accelerator.mig
    }

    pub(crate) fn offering(&self, snapshot: &Snapshot) -> Offering {
        let class = self.class.as_deref().and_then(|name| snapshot.named::<DeviceClass>(name));
        let resource = class.map_or_else(
            || self.driver.clone(),
            |class| {
                let own = &class.spec.extended_resource_name;
                if !own.is_empty() && backing(own, snapshot) == Some(class) { own.clone() } else { class.as_resource() }
            },
        );
        Offering { accelerator: self.accelerator.clone(), resource }
    }
}
