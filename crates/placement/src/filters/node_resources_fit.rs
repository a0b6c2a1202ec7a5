//! A node's allocatable, less what its pods request, must cover each of the pod's requests.

use berth_model::{forecast::Cause, resources};

use super::{Case, Check};
use crate::{
    devices::backing,
    gates::{Budget, Gate},
    snapshot::from_amount,
};

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let is_ignored = |resource: &str| {
        case.args("NodeResourcesFit").filter(|_| resources::is_extended(resource)).is_some_and(|args| {
            args.ignored_resources.iter().any(|ignored| ignored == resource)
                || args.ignored_resource_groups.iter().any(|group| resource.split('/').next() == Some(group))
        })
    };
    let requests = case.incoming().footprint.requests.iter().filter(|(resource, _)| !is_ignored(resource));
    let gates = requests.map(|(resource, amount)| {
        let mut free = case.nodes().allocatable.of(resource).to_vec();
        if backing(resource, case.snapshot).is_some() {
            // Where no device plugin offers it, `DynamicResources` decides.
            free.resize(case.nodes().positions(), 0);
            free.iter_mut().filter(|amount| **amount == 0).for_each(|amount| *amount = i64::MAX);
        }
        // Neither is negative, so this cannot wrap.
        for (free, requested) in free.iter_mut().zip(case.load().requested.of(resource)) {
            *free = free.wrapping_sub(*requested);
        }
        let budget = Budget::resource(free, case.per_set(|other| other.footprint.request(resource)), case.set);
        (
            Cause::Insufficient { resource: resource.to_string(), needs: from_amount(resource, *amount) },
            Check::new(Gate::Budget(budget), |_, pod| pod.footprint.request(resource)),
        )
    });
    gates.collect()
}
