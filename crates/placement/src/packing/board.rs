//! A placement in progress.

use crate::{
    gates::Gate,
    snapshot::{NodeId, NodeSet},
};

/// One pod set, as far as packing cares.
#[derive(Clone)]
pub(crate) struct Seating {
    pub count: u32,
    /// The nodes that it could go to, now or after other pods of the workload are placed.
    pub nodes: NodeSet,
    pub gates: Vec<Gate>,
}

#[derive(Clone)]
pub(crate) struct Board {
    pub(super) sets: Vec<Seating>,
    placed: Vec<u32>,
    /// Each step: a set, a node and a number of pods.
    moves: Vec<(usize, NodeId, u32)>,
}

impl Seating {
    /// `shut` has, for each gate, the nodes that it refuses before anything is placed.
    pub fn new(count: u32, mut nodes: NodeSet, gates: Vec<Gate>, shut: &[NodeSet], sets: usize) -> Self {
        let mut moving = Vec::new();
        for (gate, shut) in gates.into_iter().zip(shut) {
            let moves = (0..sets).any(|set| gate.heeds(set));
            if !(moves && gate.can_reopen()) {
                nodes -= shut;
            }
            moving.extend(moves.then_some(gate));
        }
        Self { count, nodes, gates: moving }
    }

    /// How many more pods may go onto a node in a row.
    pub fn room(&self, node: NodeId) -> u32 {
        self.gates.iter().map(|gate| gate.room(node)).min().unwrap_or(u32::MAX)
    }

    /// The most that could ever go onto it.
    pub fn capacity(&self, node: NodeId) -> u32 {
        self.gates.iter().filter(|gate| !gate.can_reopen()).map(|gate| gate.room(node)).min().unwrap_or(u32::MAX)
    }

    pub fn total_capacity(&self) -> u64 {
        self.nodes.iter().map(|node| u64::from(self.capacity(node))).sum()
    }

    /// Whether a pod on one node makes no difference on any other.
    pub fn is_local(&self) -> bool {
        self.gates.iter().all(|gate| gate.local().is_some())
    }
}

impl Board {
    pub(super) fn new(sets: Vec<Seating>) -> Self {
        Self { placed: vec![0; sets.len()], sets, moves: Vec::new() }
    }

    pub fn is_complete(&self) -> bool {
        self.unfinished().next().is_none()
    }

    pub fn placed(&self, set: usize) -> u32 {
        self.placed[set]
    }

    /// Where the first `most` pods of a set went.
    pub fn landing(&self, set: usize, mut most: u32) -> Vec<(NodeId, u32)> {
        let first = self.moves.iter().filter(|(own, ..)| *own == set).map_while(|&(_, node, pods)| {
            let pods = pods.min(most);
            most -= pods;
            (pods > 0).then_some((node, pods))
        });
        NodeId::tally(first)
    }

    pub fn moves(&self) -> impl Iterator<Item = (usize, NodeId, u32)> {
        self.moves.iter().copied()
    }

    pub fn total(&self) -> u64 {
        self.placed.iter().copied().map(u64::from).sum()
    }

    pub fn waiting(&self, set: usize) -> u32 {
        self.sets[set].count.saturating_sub(self.placed[set])
    }

    /// The sets that have pods left to place.
    pub(super) fn unfinished(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.sets.len()).filter(|set| self.waiting(*set) > 0)
    }

    pub(super) fn is_local(&self) -> bool {
        self.unfinished().all(|set| self.sets[set].is_local())
    }

    pub fn place(&mut self, set: usize, node: NodeId, pods: u32) {
        self.tell_gates(set, node, pods.into());
        self.placed[set] += pods;
        self.moves.push((set, node, pods));
    }

    pub(super) fn undo(&mut self) {
        if let Some((set, node, pods)) = self.moves.pop() {
            self.tell_gates(set, node, -i64::from(pods));
            self.placed[set] -= pods;
        }
    }

    /// From here on, `count` pods of this set are wanted, and no more of any other.
    pub(super) fn want_only(&mut self, set: usize, count: u32) {
        self.sets.iter_mut().for_each(|seating| seating.count = 0);
        self.sets[set].count = count;
    }

    /// A set of one, such as a head, is often alone for a reason, and stays so.
    pub(super) fn doubled(mut self) -> Self {
        self.sets.iter_mut().filter(|set| set.count > 1).for_each(|set| set.count = set.count.saturating_mul(2));
        self
    }

    fn tell_gates(&mut self, set: usize, node: NodeId, pods: i64) {
        self.sets.iter_mut().flat_map(|other| &mut other.gates).for_each(|gate| gate.observe(set, node, pods));
    }
}
