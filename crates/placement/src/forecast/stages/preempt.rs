//! The pods that get a node only by evicting others. The scheduler tries this before any autoscaler acts.

use berth_model::forecast::Victim;
use itertools::Itertools;

use super::{Candidate, place::Placement};
use crate::{filters::When, forecast::Workload, scheduler::may_preempt};

pub(super) fn preempt(workload: &Workload, candidates: &[Candidate], placement: &mut Placement) {
    let Placement { packing, at_once, alternatives, .. } = placement;
    let left_over = workload.by_priority().map(|set| (set, candidates[set].allowed.saturating_sub(at_once[set])));
    let left_over = left_over.filter(|(set, pods)| *pods > 0 && may_preempt(&workload.case(*set))).collect_vec();
    if left_over.is_empty() {
        return;
    }
    let mut scheduler = workload.scheduler(When::Now, candidates.iter().map(|one| one.judgement.open.clone()));
    packing.board.moves().for_each(|(set, node, pods)| scheduler.observe(set, node, pods.into()));
    let mut victims = Vec::new();
    left_over.into_iter().for_each(|(set, pods)| scheduler.preempt(set, pods, &mut victims));
    if victims.is_empty() {
        return;
    }
    scheduler.moves.iter().for_each(|&(set, node)| packing.board.place(set, node, 1));
    alternatives.iter_mut().zip(&scheduler.alternatives).for_each(|(all, more)| *all |= more);
    let victims = victims.into_iter().filter_map(|victim| {
        Some(Victim {
            namespace: victim.namespace.to_owned(),
            kind: "Pod".to_owned(),
            name: victim.name.to_owned(),
            node: Some(workload.snapshot.nodes.name(victim.pod.seat()?).clone()),
        })
    });
    placement.victims = victims.collect();
}
