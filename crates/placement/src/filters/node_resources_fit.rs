//! A node's allocatable, less what its pods request, must cover each of the pod's requests.

use berth_model::forecast::Cause;

use super::{Budget, Case, Gate};
use crate::snapshot::{NodeSet, from_amount};

pub(super) fn gates(case: &Case, allowed: &NodeSet) -> Vec<(Cause, Gate)> {
    let gate = |(resource, amount): &(Box<str>, i64)| {
        let mut free = case.nodes().allocatable.of(resource).to_vec();
        for (free, requested) in free.iter_mut().zip(case.load().requested.of(resource)) {
            *free = free.saturating_sub(*requested);
        }
        let budget = Budget::new(free, case.per_set(|other| other.footprint.request(resource)), case.set);
        let most_free = allowed.iter().map(|node| budget.left(node)).fold(0, i64::max);
        let cause = Cause::Insufficient {
            resource: resource.to_string(),
            needs: from_amount(resource, *amount),
            most_free: from_amount(resource, most_free),
        };
        (cause, Gate::Budget(budget))
    };
    case.applicant().footprint.requests.iter().map(gate).collect()
}
