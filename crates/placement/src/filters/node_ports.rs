//! Two pods cannot hold the same port of one node.

use berth_k8s::{Feature, HostPort};
use berth_model::forecast::Cause;

use super::{Case, Check};
use crate::gates::{Budget, Gate, Scope};

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let sees_sidecars = case.snapshot.release().has(Feature::SidecarHostPorts);
    let is_seen = move |port: &HostPort| sees_sidecars || !port.is_sidecars;
    let gates = case.incoming().footprint.ports.iter().filter(|port| is_seen(port)).map(|wanted| {
        let collides = move |held: &HostPort| is_seen(held) && held.collides_with(wanted);
        let occupied = case.load().ports().filter(|(held, _)| collides(held)).flat_map(|(_, nodes)| nodes);
        let clashes = case.per_set(|other| other.footprint.ports.iter().any(collides));
        let budget = Budget::exclusion(Scope::Node, case.nodes(), occupied, clashes, case.set);
        let check = Check::new(Gate::Budget(budget), move |_, pod| {
            pod.footprint.ports.iter().filter(|held| collides(held)).count() as i64
        });
        (Cause::Port { port: wanted.port, protocol: wanted.protocol.clone() }, check)
    });
    gates.collect()
}
