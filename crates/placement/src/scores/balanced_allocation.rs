//! Prefers the nodes on which the resources would be about equally full.

use berth_k8s::Feature;

use super::{
    MAX_SCORE, Plugin,
    usage::{Counting, Fill, Usage},
};
use crate::filters::Case;

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let resources = case.args("NodeResourcesBalancedAllocation").map_or(&[][..], |args| &args.resources);
    let release = case.snapshot.release();
    let formula = move |fills: &[Fill]| {
        let balance = |requested| ((1.0 - deviation(fills, requested)) * MAX_SCORE as f64) as i64;
        let with_pod = balance(|fill| fill.requested);
        if !release.has(Feature::BalanceByChange) {
            return with_pod;
        }
        MAX_SCORE / 2 + (MAX_SCORE / 2 + with_pod - balance(|fill| fill.before)) / 2
    };
    let usage = Usage::new(case, resources, Counting::Requested, formula);
    // Pods that request nothing would all go to the same node.
    let is_skipped = release.has(Feature::BalanceSkipsBestEffort) && !usage.is_asked_for();
    if is_skipped { None } else { Some(Box::new(usage)) }
}

/// The standard deviation of the shares that are requested.
fn deviation(fills: &[Fill], requested: fn(&Fill) -> i64) -> f64 {
    let share = |fill: &Fill| (requested(fill) as f64 / fill.allocatable as f64).min(1.0);
    match fills {
        [] | [_] => 0.0,
        // The general formula would round otherwise than the scheduler's shortcut.
        [one, other] => ((share(one) - share(other)) / 2.0).abs(),
        _ => {
            let count = fills.len() as f64;
            let mean = fills.iter().map(share).sum::<f64>() / count;
            (fills.iter().map(|fill| (share(fill) - mean).powi(2)).sum::<f64>() / count).sqrt()
        }
    }
}
