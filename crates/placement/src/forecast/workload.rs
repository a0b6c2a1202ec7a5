//! A workload's pod sets after admission, in the cluster that they would meet.

use std::{cmp::Reverse, iter::repeat_n, sync::Arc};

use itertools::Itertools;

use super::{Judgement, stages::admit_pod};
use crate::{
    filters::{Case, IncomingPod, When},
    packing::{Board, Seating},
    pod_set::PodSet,
    scheduler::Scheduler,
    snapshot::{NodeId, NodeSet, Snapshot},
};

/// How many scores all the pods of one workload may take. Beyond that each pod is scored on a part of its nodes.
const MOST_SCORES: u64 = 1_000_000;

#[derive(Clone)]
pub(super) struct Workload<'a> {
    pub snapshot: &'a Snapshot,
    /// The nodes that exist.
    pub among: NodeSet,
    pub sets: &'a [PodSet],
    pub incoming: Arc<[IncomingPod]>,
    pub counts: Vec<u32>,
    /// For each set, the node of each pod that has one already. `snapshot` lacks these pods.
    pub stays: Vec<Vec<NodeId>>,
}

impl<'a> Workload<'a> {
    pub fn new(snapshot: &'a Snapshot, sets: &'a [PodSet], incoming: Vec<IncomingPod>) -> Self {
        let stays = sets.iter().map(|set| {
            let nodes = set.stays.iter().filter_map(|stay| snapshot.nodes.find(&stay.node));
            nodes.take(if set.per_node.is_some() { 0 } else { set.count as usize }).collect()
        });
        Self {
            among: snapshot.nodes.all() - &snapshot.nodes.imagined,
            counts: sets.iter().map(|set| set.count).collect(),
            stays: stays.collect(),
            incoming: incoming.into(),
            snapshot,
            sets,
        }
    }

    pub fn of_one_pod(set: &'a PodSet, snapshot: &'a Snapshot) -> Self {
        Self::new(snapshot, std::slice::from_ref(set), vec![admit_pod(set, snapshot).0])
    }

    pub fn case(&self, set: usize) -> Case<'_> {
        Case { snapshot: self.snapshot, among: &self.among, workload: &self.incoming, set, when: When::Now }
    }

    pub fn staying(&self, set: usize) -> u32 {
        self.stays[set].len() as u32
    }

    /// How many pods of a set need a node.
    pub fn seeking(&self, set: usize) -> u32 {
        self.counts[set] - self.staying(set)
    }

    pub fn all_seeking(&self) -> u64 {
        (0..self.sets.len()).map(|set| u64::from(self.seeking(set))).sum()
    }

    /// For each set, how many pods have a node.
    pub fn placed(&self, board: &Board) -> Vec<u32> {
        (0..self.sets.len()).map(|set| self.staying(set) + board.placed(set)).collect()
    }

    /// Where the first `most` pods of a set are.
    pub fn landing(&self, board: &Board, set: usize, most: u32) -> Vec<(NodeId, u32)> {
        let new = board.landing(set, most.saturating_sub(self.staying(set)));
        NodeId::tally(self.stays[set].iter().map(|node| (*node, 1)).chain(new))
    }

    /// The workload once the pods on a board are bound.
    pub fn after<'b>(&'b self, board: &Board, snapshot: &'b Snapshot) -> Workload<'b> {
        let mut stays = self.stays.clone();
        board.moves().for_each(|(set, node, pods)| stays[set].extend(repeat_n(node, pods as usize)));
        Workload { snapshot, stays, ..self.clone() }
    }

    /// The sets in the order of the scheduler's queue.
    pub fn by_priority(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.sets.len()).sorted_by_key(|set| Reverse(self.incoming[*set].footprint.priority))
    }

    /// Also gives what packing needs: the set as it is now, and as it would be if other workloads left.
    pub fn judge(&self, case: &Case) -> (Judgement, Seating, Seating) {
        let is_per_node = self.sets[case.set].per_node.is_some();
        let (judgement, mut now, mut vacated) = Judgement::of(case, self.seeking(case.set), is_per_node);
        for (set, node) in self.each_stay() {
            now.gates.iter_mut().chain(&mut vacated.gates).for_each(|gate| gate.observe(set, node, 1));
        }
        (judgement, now, vacated)
    }

    /// `open` has, for each set, the nodes that no barrier rules out.
    pub fn scheduler(&self, when: When, open: impl Iterator<Item = NodeSet>) -> Scheduler<'_> {
        let sets = open
            .enumerate()
            .map(|(set, open)| (Case { when, ..self.case(set) }, open, self.sets[set].per_node.is_some()));
        let mut scheduler = Scheduler::new(sets);
        scheduler.most_scored = (MOST_SCORES / self.all_seeking().max(1)).max(100) as usize;
        self.each_stay().for_each(|(set, node)| scheduler.observe(set, node, 1));
        scheduler
    }

    fn each_stay(&self) -> impl Iterator<Item = (usize, NodeId)> {
        self.stays.iter().enumerate().flat_map(|(set, nodes)| nodes.iter().map(move |node| (set, *node)))
    }
}
