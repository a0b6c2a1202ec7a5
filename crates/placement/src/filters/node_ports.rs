//! Two pods cannot hold the same port of one node.

use berth_model::forecast::Cause;

use super::Case;
use crate::gates::{Gate, Scope};

pub(super) fn gates(case: &Case) -> Vec<(Cause, Gate)> {
    let gates = case.applicant().footprint.ports.iter().map(|wanted| {
        let gate = case.apart_from(Scope::Node, case.snapshot.pods.namespaces(), |other| {
            other.ports.iter().any(|held| held.collides_with(wanted))
        });
        (Cause::Port { port: wanted.port, protocol: wanted.protocol.clone() }, gate)
    });
    gates.collect()
}
