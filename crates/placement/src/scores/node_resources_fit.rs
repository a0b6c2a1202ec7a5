//! Prefers the emptiest nodes, or with `MostAllocated` the fullest.

use berth_k8s::{ShapePoint, Strategy};
use itertools::Itertools;

use super::{
    MAX_SCORE, Plugin,
    usage::{Counting, Fill, Usage},
};
use crate::filters::Case;

/// A shape's scores go from 0 to 10.
const SHAPE_SCALE: i64 = MAX_SCORE / 10;

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let given = case.args("NodeResourcesFit").map(|args| &args.scoring_strategy);
    let (strategy, resources, shape) = given.map_or((Strategy::LeastAllocated, &[][..], &[][..]), |given| {
        (given.r#type, &given.resources, &given.requested_to_capacity_ratio.shape)
    });
    let formula = move |fills: &[Fill]| match strategy {
        Strategy::LeastAllocated => mean(fills, |fill| percent(fill.allocatable - fill.requested, fill)),
        Strategy::MostAllocated => mean(fills, |fill| percent(fill.requested, fill)),
        Strategy::RequestedToCapacityRatio => by_shape(fills, shape),
    };
    Some(Box::new(Usage::new(case, resources, Counting::NonZero, formula)))
}

fn percent(amount: i64, Fill { allocatable, .. }: Fill) -> i64 {
    amount.clamp(0, allocatable).saturating_mul(MAX_SCORE) / allocatable
}

fn mean(fills: &[Fill], score: impl Fn(Fill) -> i64) -> i64 {
    let sum: i64 = fills.iter().map(|fill| score(*fill) * fill.weight).sum();
    sum.checked_div(fills.iter().map(|fill| fill.weight).sum()).unwrap_or(0)
}

/// Unlike the others it rounds, and leaves out the resources that score nothing.
fn by_shape(fills: &[Fill], shape: &[ShapePoint]) -> i64 {
    let scores = fills.iter().map(|fill| (on_line(shape, percent(fill.requested, *fill)), fill.weight));
    let counted = scores.filter(|(score, _)| *score > 0);
    let (sum, weights) = counted.fold((0, 0), |(sum, all), (score, weight)| (sum + score * weight, all + weight));
    if weights == 0 { 0 } else { (sum as f64 / weights as f64).round() as i64 }
}

/// The line through the points, which is level before the first and after the last.
fn on_line(shape: &[ShapePoint], utilization: i64) -> i64 {
    let points = || shape.iter().map(|point| (i64::from(point.utilization), i64::from(point.score) * SHAPE_SCALE));
    let before = points().next().filter(|(x, _)| utilization <= *x).map(|(_, y)| y);
    let between = points().tuple_windows().find(|((from, _), (to, _))| *from < utilization && utilization <= *to);
    let between = between.map(|((x0, y0), (x1, y1))| y0 + (y1 - y0) * (utilization - x0) / (x1 - x0));
    before.or(between).or(points().next_back().map(|(_, y)| y)).unwrap_or(0)
}
