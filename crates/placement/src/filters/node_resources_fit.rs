//! A node's allocatable, less what its pods request, must cover each of the pod's requests.

use berth_model::forecast::Cause;

use super::Case;
use crate::{
    gates::{Budget, Gate},
    snapshot::from_amount,
};

pub(super) fn gates(case: &Case) -> Vec<(Cause, Gate)> {
    let gates = case.incoming().footprint.requests.iter().map(|(resource, amount)| {
        let mut free = case.nodes().allocatable.of(resource).to_vec();
        for (free, requested) in free.iter_mut().zip(case.load().requested.of(resource)) {
            *free = free.saturating_sub(*requested);
        }
        let budget = Budget::resource(free, case.per_set(|other| other.footprint.request(resource)), case.set);
        (
            Cause::Insufficient { resource: resource.to_string(), needs: from_amount(resource, *amount) },
            Gate::Budget(budget),
        )
    });
    gates.collect()
}
