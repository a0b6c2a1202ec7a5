//! Trying every order and every node, as the scheduler might, for workloads that are small enough.

use std::{collections::HashSet, ops::ControlFlow};

use super::Board;
use crate::snapshot::NodeId;

/// These keep a search to some milliseconds.
const MOST_PODS: u64 = 32;
const MOST_CHOICES: usize = 64;
const MOST_STATES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Complete,
    /// Pods are left, and none of them has a node.
    Stuck,
}

pub(super) enum Found {
    Board(Board),
    Nothing,
    TooLarge,
}

pub(super) fn find(board: Board, goal: Goal) -> Found {
    let choices = board.unfinished().flat_map(|set| board.sets[set].nodes.iter().map(move |node| (set, node)));
    let choices: Vec<_> = choices.take(MOST_CHOICES + 1).collect();
    if choices.len() > MOST_CHOICES
        || board.unfinished().map(|set| u64::from(board.waiting(set))).sum::<u64>() > MOST_PODS
    {
        return Found::TooLarge;
    }
    let mut search = Search { board, goal, choices, state: [0; MOST_CHOICES], seen: HashSet::new() };
    search.explore().break_value().unwrap_or(Found::Nothing)
}

struct Search {
    board: Board,
    goal: Goal,
    /// Each set with each of its nodes.
    choices: Vec<(usize, NodeId)>,
    /// How often each choice has been made. The order does not matter to what can follow.
    state: [u8; MOST_CHOICES],
    seen: HashSet<[u8; MOST_CHOICES]>,
}

impl Search {
    fn explore(&mut self) -> ControlFlow<Found> {
        if self.seen.len() > MOST_STATES {
            return ControlFlow::Break(Found::TooLarge);
        }
        let mut is_end = true;
        for choice in 0..self.choices.len() {
            let (set, node) = self.choices[choice];
            if self.board.waiting(set) == 0 || self.board.sets[set].room(node) == 0 {
                continue;
            }
            is_end = false;
            self.state[choice] += 1;
            if self.seen.insert(self.state) {
                self.board.place(set, node, 1);
                self.explore()?;
                self.board.undo();
            }
            self.state[choice] -= 1;
        }
        if is_end && self.board.is_complete() == (self.goal == Goal::Complete) {
            return ControlFlow::Break(Found::Board(self.board.clone()));
        }
        ControlFlow::Continue(())
    }
}
