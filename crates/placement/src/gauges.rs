//! How much CPU, memory and GPU is free, read from the snapshot's columns.

use berth_model::node_map::{Measure, Meter, Meters, TileState};

use crate::{
    hardware::Stock,
    snapshot::{NodeId, NodeSet, Snapshot, from_amount},
};

pub(crate) struct Gauges<'a> {
    pub stock: Stock,
    cpu: Columns<'a>,
    memory: Columns<'a>,
    cordoned: &'a NodeSet,
    down: &'a NodeSet,
}

/// Of one resource.
struct Columns<'a> {
    allocatable: &'a [i64],
    requested: &'a [i64],
}

/// Free and allocatable, in the scheduler's units.
type Reading = (i64, i64);

impl<'a> Gauges<'a> {
    pub fn of(snapshot @ Snapshot { nodes, load, .. }: &'a Snapshot) -> Self {
        let [cpu, memory] = [Measure::Cpu, Measure::Memory].map(|measure| Columns {
            allocatable: nodes.allocatable.of(measure.resource()),
            requested: load.requested.of(measure.resource()),
        });
        Self { stock: Stock::of(snapshot), cpu, memory, cordoned: &nodes.cordoned, down: &nodes.down }
    }

    pub fn on(&self, node: NodeId) -> Meters {
        Meters::from_fn(|measure| meter(measure.resource(), self.read(measure, node)))
    }

    /// Nothing on a node that is cordoned or down counts as free.
    pub fn total(&self, nodes: &NodeSet) -> Meters {
        Meters::from_fn(|measure| {
            let readings = nodes.iter().map(|node| match self.read(measure, node) {
                (_, all) if self.cordoned.contains(node) || self.down.contains(node) => (0, all),
                reading => reading,
            });
            meter(measure.resource(), sum(readings))
        })
    }

    pub fn state(&self, measure: Measure, node: NodeId) -> TileState {
        match self.read(measure, node) {
            (_, ..=0) => TileState::Lacking,
            _ if self.down.contains(node) => TileState::Down,
            _ if self.cordoned.contains(node) => TileState::Cordoned,
            (0, _) => TileState::Spent,
            (free, all) if free.saturating_mul(2) >= all => TileState::Roomy,
            (free, all) if free.saturating_mul(5) >= all => TileState::Filling,
            _ => TileState::Tight,
        }
    }

    fn read(&self, measure: Measure, node: NodeId) -> Reading {
        let at = |column: &[i64]| column.get(node.index()).copied().unwrap_or_default();
        let of = |own: &Columns| (at(own.allocatable).saturating_sub(at(own.requested)).max(0), at(own.allocatable));
        match measure {
            Measure::Cpu => of(&self.cpu),
            Measure::Memory => of(&self.memory),
            Measure::Gpu => self.stock.on(node),
        }
    }
}

pub(crate) fn meter(resource: &str, (free, allocatable): Reading) -> Meter {
    Meter { free: from_amount(resource, free), allocatable: from_amount(resource, allocatable) }
}

fn sum(readings: impl Iterator<Item = Reading>) -> Reading {
    readings.fold((0, 0), |total, one| (total.0.saturating_add(one.0), total.1.saturating_add(one.1)))
}
