//! What Berth cannot see of devices. Each makes `unknown` of a verdict that lacks them.

use berth_k8s::{Feature, Kind};
use berth_model::{
    forecast::{Cause, Code, Finding},
    pool::PoolSource,
    quantity::Quantity,
    resources,
};

use super::SetOutlook;
use crate::{devices::Wanted, effort, filters::Case, pools};

pub(super) fn unseen(case: &Case, set: &SetOutlook) -> Option<Finding> {
    if !Wanted::any(case.incoming(), case.snapshot) {
        return unlisted_classes(case);
    }
    let unevaluated = set.refused.iter().find(|one| matches!(one.cause, Cause::DeviceSelector { certain: false, .. }));
    let cause = match unevaluated {
        Some(barrier) => format!("{} {}.", set.name, barrier.cause),
        None if effort::is_spent() => {
            format!("Finding devices for {} takes more work than Berth spends on one forecast.", set.name)
        }
        None => format!(
            "The pool {} can grow, and Berth does not know the devices of a new node.",
            growing_pool(case, set)?
        ),
    };
    Some(Code::ResourceClaims.says(cause))
}

/// The Cluster Autoscaler takes a new node to have the devices of one that is there.
fn growing_pool(case: &Case, set: &SetOutlook) -> Option<String> {
    let possible = set.possible();
    let pools =
        pools::all(case.snapshot).into_iter().filter(|pool| pool.source == PoolSource::Declared && pool.halt.is_none());
    let is_served = set.pools.iter().any(|pool| pool.outcome.is_usable());
    let one_node = [(pools::NODES.to_owned(), Quantity::units(1))].into();
    let mut growing = pools.filter(|pool| !is_served && pool.headroom(&pool.used, &one_node).0 > 0);
    let by_plugin = |pool: &pools::Pool| {
        case.pod().spec.resource_claims.is_empty() && {
            let mut wanted = Wanted::by(case.incoming(), case.snapshot).flatten();
            wanted.all(|one| case.nodes().allocatable.total(one.name, &pool.members) > 0)
        }
    };
    growing.find(|pool| !(&pool.members & &possible).is_empty() && !by_plugin(pool)).map(|pool| pool.name)
}

fn unlisted_classes(case: &Case) -> Option<Finding> {
    let is_unmet = |name: &str| resources::is_extended(name) && case.nodes().allocatable.total(name, case.among) == 0;
    let asks = case.incoming().footprint.requests.iter().any(|(name, _)| is_unmet(name));
    let could_serve = asks && case.snapshot.release().has(Feature::DevicesAsResources);
    case.snapshot.ignorance(Kind::DeviceClass).filter(|_| could_serve).map(|cause| Code::KindUnreadable.says(cause))
}
