//! Playing the scheduler for a whole workload, and again with other luck where the outcome may rest on it.

use std::iter::repeat_n;

use berth_model::forecast::{Code, Finding};
use fastrand::Rng;

use super::Workload;
use crate::{
    filters::When,
    packing::{Packing, Seating},
    snapshot::{NodeId, NodeSet},
};

/// Pods times nodes, for the first playout and for all the others together.
const MOST_VISITS: u64 = 12_000_000;
const MOST_REPLAYED_VISITS: u64 = 400_000;
const MOST_PODS: u64 = 10_000;
const MOST_REPLAYS: u64 = 64;

pub(super) struct Playouts {
    /// The moves of the playout with ties broken by name, unless that is complete and another is not.
    pub worst: Vec<(usize, NodeId)>,
    /// Those of the one that placed the most pods.
    pub best: Vec<(usize, NodeId)>,
    pub alternatives: Vec<NodeSet>,
    /// Whether some placed every pod and some did not.
    pub is_mixed: bool,
}

/// `None` for a workload that is too large, or whose nodes are not the scheduler's to pick.
pub(super) fn play(workload: &Workload, when: When, seatings: &[Seating], packed: &Packing) -> Option<Playouts> {
    let pods = workload.all_seeking();
    let visits =
        seatings.iter().map(|set| set.total_capacity().min(set.count.into()) * set.nodes.len() as u64).sum::<u64>();
    if pods == 0 || pods > MOST_PODS || visits > MOST_VISITS || workload.sets.iter().any(|set| set.per_node.is_some()) {
        return None;
    }
    let mut scheduler = workload.scheduler(when, seatings.iter().map(|set| set.nodes.clone()));
    let mut queue: Vec<_> =
        workload.by_priority().flat_map(|set| repeat_n(set, workload.seeking(set) as usize)).collect();
    let is_complete = scheduler.run(queue.clone())?.is_empty();
    let (first, alternatives) = (scheduler.rewind(), scheduler.alternatives.clone());
    let mut playouts = Playouts { worst: first.clone(), best: first, alternatives, is_mixed: false };

    // Pods that have waited for new nodes wake in any order.
    let is_waking = !(&workload.among & &workload.snapshot.nodes.imagined).is_empty();
    let races = workload.sets.len() > 1 && (is_waking || workload.sets.iter().any(|set| set.races));
    let has_luck = races || playouts.alternatives.iter().any(|nodes| !nodes.is_empty());
    let is_open = packed.is_uncertain || packed.board.is_complete() != is_complete;
    let replays = if has_luck && is_open { (MOST_REPLAYED_VISITS / visits.max(1)).min(MOST_REPLAYS) } else { 0 };
    for seed in 0..replays {
        let mut dice = Rng::with_seed(seed);
        if races {
            dice.shuffle(&mut queue);
        }
        scheduler.dice = Some(dice);
        if scheduler.run(queue.clone())?.is_empty() != is_complete {
            *(if is_complete { &mut playouts.worst } else { &mut playouts.best }) = scheduler.rewind();
            playouts.is_mixed = true;
            break;
        }
        scheduler.rewind();
    }
    Some(playouts)
}

pub(super) fn left_to_chance() -> Finding {
    Code::PackingDependent.says(
        "The scheduler breaks ties at random, and only some of its choices give every pod a node. \
         A node selector that keeps the pod sets apart would settle it.",
    )
}
