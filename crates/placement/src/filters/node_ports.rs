//! Two pods cannot hold the same port of one node.

use berth_model::forecast::Cause;

use super::Case;
use crate::gates::{Budget, Gate, Scope};

pub(super) fn gates(case: &Case) -> Vec<(Cause, Gate)> {
    let gates = case.incoming().footprint.ports.iter().map(|wanted| {
        let occupied = case.load().ports().filter(|(held, _)| held.collides_with(wanted)).flat_map(|(_, nodes)| nodes);
        let clashes = case.per_set(|other| other.footprint.ports.iter().any(|held| held.collides_with(wanted)));
        let budget = Budget::exclusion(Scope::Node, case.nodes(), occupied, clashes, case.set);
        (Cause::Port { port: wanted.port, protocol: wanted.protocol.clone() }, Gate::Budget(budget))
    });
    gates.collect()
}
