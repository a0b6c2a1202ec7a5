//! Finding a place for every pod of a workload at once.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::{
    filters::Gate,
    snapshot::{NodeId, NodeSet},
};

/// One pod set, as far as packing cares.
#[derive(Clone)]
pub(super) struct Seating {
    pub count: u32,
    pub nodes: NodeSet,
    pub gates: Vec<Gate>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Emptiest nodes first and a few pods on each, as the scheduler's default scoring tends to.
    Spread,
    /// Fullest nodes first and each filled up, which leaves the most for the sets that follow.
    Tight,
}

pub(super) struct Packing {
    sets: Vec<Seating>,
    placed: Vec<u32>,
    landings: Vec<Vec<(NodeId, u32)>>,
}

impl Packing {
    pub fn best(sets: &[Seating]) -> Self {
        let spread = Self::pack(sets, Style::Spread);
        if spread.is_complete() {
            return spread;
        }
        let tight = Self::pack(sets, Style::Tight);
        if tight.total() > spread.total() { tight } else { spread }
    }

    pub fn is_complete(&self) -> bool {
        self.sets.iter().zip(&self.placed).all(|(set, placed)| *placed == set.count)
    }

    pub fn placed(&self, set: usize) -> u32 {
        self.placed[set]
    }

    pub fn landing(&self, set: usize) -> Vec<(NodeId, u32)> {
        let by_node = self.landings[set].iter().copied().sorted_unstable();
        by_node.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect()
    }

    fn total(&self) -> u64 {
        self.placed.iter().copied().map(u64::from).sum()
    }

    fn pack(sets: &[Seating], style: Style) -> Self {
        let mut packing =
            Self { sets: sets.to_vec(), placed: vec![0; sets.len()], landings: vec![Vec::new(); sets.len()] };
        for set in (0..sets.len()).sorted_by_key(|set| sets[*set].nodes.len()) {
            packing.seat(set, style);
        }
        packing
    }

    /// Goes round the nodes until the set is placed or a round places nothing, however many pods are left.
    fn seat(&mut self, set: usize, style: Style) {
        let mut open: Vec<_> = self.sets[set].nodes.iter().collect();
        match style {
            Style::Spread => open.sort_by_cached_key(|node| Reverse(self.room(set, *node))),
            Style::Tight => open.sort_by_cached_key(|node| self.room(set, *node)),
        }
        while self.waiting(set) > 0 && !open.is_empty() {
            let share = if style == Style::Spread { self.waiting(set).div_ceil(open.len() as u32) } else { u32::MAX };
            open.retain(|node| {
                let count = self.room(set, *node).min(share).min(self.waiting(set));
                self.place(set, *node, count);
                count > 0
            });
        }
    }

    fn waiting(&self, set: usize) -> u32 {
        self.sets[set].count - self.placed[set]
    }

    fn room(&self, set: usize, node: NodeId) -> u32 {
        self.sets[set].gates.iter().map(|gate| gate.room(node)).min().unwrap_or(u32::MAX)
    }

    fn place(&mut self, set: usize, node: NodeId, count: u32) {
        if count > 0 {
            self.sets.iter_mut().flat_map(|other| &mut other.gates).for_each(|gate| gate.observe(set, node, count));
            self.placed[set] += count;
            self.landings[set].push((node, count));
        }
    }
}
