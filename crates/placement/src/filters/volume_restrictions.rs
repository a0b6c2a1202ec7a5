//! Some disks cannot be mounted twice on one node, and a `ReadWriteOncePod` claim serves one pod in all.

use berth_model::forecast::Cause;

use super::{Case, Claimed};
use crate::gates::{Gate, Scope};

pub(super) fn gates(case: &Case) -> Vec<(Cause, Gate)> {
    let disks = case.incoming().footprint.disks.iter().map(|wanted| {
        let gate = case.apart_from(Scope::Node, case.snapshot.pods.namespaces(), |other| {
            other.disks.iter().any(|held| held.collides_with(wanted))
        });
        (Cause::DiskInUse { disk: wanted.name.clone() }, gate)
    });
    let exclusive = Claimed::by(case.pod(), case.snapshot).filter(|claimed| {
        !claimed.is_template && claimed.claim.is_some_and(|claim| claim.spec.has_mode("ReadWriteOncePod"))
    });
    let claims = exclusive.map(|Claimed { name, .. }| {
        let gate =
            case.apart_from(Scope::Cluster, [case.namespace()].into_iter(), |other| other.claims.contains(&name));
        (Cause::ClaimInUse { claim: name }, gate)
    });
    disks.chain(claims).collect()
}
