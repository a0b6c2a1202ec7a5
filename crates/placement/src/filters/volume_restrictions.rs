//! Some disks cannot be mounted twice on one node, and a `ReadWriteOncePod` claim serves one pod in all.

use berth_model::forecast::Cause;

use super::{Case, Check, Claimed};
use crate::gates::Scope;

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let disks = case.incoming().footprint.disks.iter().map(|wanted| {
        let gate =
            case.apart_from(Scope::Node, None, |other| other.disks.iter().any(|held| held.collides_with(wanted)));
        (Cause::DiskInUse { disk: wanted.name.clone() }, gate)
    });
    let exclusive = Claimed::by(case.pod(), case.snapshot).filter(|claimed| {
        !claimed.is_template && claimed.claim.is_some_and(|claim| claim.spec.has_mode("ReadWriteOncePod"))
    });
    let claims = exclusive.map(|Claimed { name, .. }| {
        let cause = Cause::ClaimInUse { claim: name.clone() };
        (cause, case.apart_from(Scope::Cluster, Some(case.namespace()), move |other| other.claims.contains(&name)))
    });
    disks.chain(claims).collect()
}
