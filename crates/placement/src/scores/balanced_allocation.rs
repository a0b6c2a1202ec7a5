//! Prefers the nodes on which the resources would be about equally full.

use super::{
    MAX_SCORE, Plugin,
    usage::{Counting, Fill, Usage},
};
use crate::filters::Case;

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let resources = case.args("NodeResourcesBalancedAllocation").map_or(&[][..], |args| &args.resources);
    let formula = |fills: &[Fill]| ((1.0 - deviation(fills)) * MAX_SCORE as f64) as i64;
    let usage = Usage::new(case, resources, Counting::Requested, formula);
    // Pods that request nothing would all go to the same node.
    if usage.is_asked_for() { Some(Box::new(usage)) } else { None }
}

/// The standard deviation of the shares that are requested.
fn deviation(fills: &[Fill]) -> f64 {
    let share = |fill: &Fill| (fill.requested as f64 / fill.allocatable as f64).min(1.0);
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
