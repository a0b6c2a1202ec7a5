//! Two pods cannot hold the same port of one node.

use berth_model::forecast::Cause;

use super::{Case, Check};
use crate::gates::{Budget, Gate, Scope};

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let gates = case.incoming().footprint.ports.iter().map(|wanted| {
        let occupied = case.load().ports().filter(|(held, _)| held.collides_with(wanted)).flat_map(|(_, nodes)| nodes);
        let clashes = case.per_set(|other| other.footprint.ports.iter().any(|held| held.collides_with(wanted)));
        let budget = Budget::exclusion(Scope::Node, case.nodes(), occupied, clashes, case.set);
        let check = Check::new(Gate::Budget(budget), |_, pod| {
            pod.footprint.ports.iter().filter(|held| held.collides_with(wanted)).count() as i64
        });
        (Cause::Port { port: wanted.port, protocol: wanted.protocol.clone() }, check)
    });
    gates.collect()
}
