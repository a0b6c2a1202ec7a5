//! Prefers the nodes that have the earlier choices of `firstAvailable`.

use berth_k8s::Feature;

use super::{Plugin, share};
use crate::{
    devices::{Allotment, Demand},
    filters::Case,
    snapshot::NodeId,
};

struct Choices {
    allotment: Allotment,
    set: usize,
}

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let demand = case.snapshot.release().has(Feature::DeviceScores).then(|| Demand::of(case).ok()?)??;
    if demand.has_choices() {
        Some(Box::new(Choices { allotment: Allotment::new(demand, case), set: case.set }))
    } else {
        None
    }
}

impl Plugin for Choices {
    fn score(&mut self, nodes: &[NodeId], scores: &mut [i64]) {
        for (score, node) in scores.iter_mut().zip(nodes) {
            *score = self.allotment.preference(self.set, *node).unwrap_or_default() as i64;
        }
        let highest = scores.iter().copied().max().unwrap_or_default();
        scores.iter_mut().for_each(|score| *score = share(*score, highest));
    }

    fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        self.allotment.observe(set, node, pods);
    }
}
