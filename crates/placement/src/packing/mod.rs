//! Finding a place for every pod of a workload at once.
//!
//! The scheduler places pods one by one, in an order that no one can foresee. So there are two questions: is there a
//! way to place them all, and is there a way to get stuck? Each is answered by the cheapest means that settles it:
//! arithmetic ([`bounds`]), a few greedy packings ([`greedy`]), and for a small workload trying every way ([`search`]).

mod board;
mod bounds;
mod greedy;
mod search;

pub(crate) use self::board::{Board, Seating};
use self::{
    greedy::{Order, Style},
    search::{Found, Goal},
};
use crate::snapshot::NodeId;

pub(crate) struct Packing {
    /// The placement with the most pods that was found.
    pub board: Board,
    /// If it is complete: the scheduler may get stuck all the same. If not: a complete one may exist.
    pub is_uncertain: bool,
}

impl Packing {
    /// Each move is a set and the node of one of its pods.
    pub fn replay(sets: Vec<Seating>, moves: impl IntoIterator<Item = (usize, NodeId)>) -> Self {
        let mut board = Board::new(sets);
        moves.into_iter().for_each(|(set, node)| board.place(set, node, 1));
        Self { board, is_uncertain: false }
    }

    /// For pods whose nodes are given: each set, node and number. Those that a node does not hold are left over.
    pub fn dictated(sets: Vec<Seating>, moves: impl IntoIterator<Item = (usize, NodeId, u32)>) -> Self {
        let mut board = Board::new(sets);
        for (set, node, pods) in moves {
            let seating = &board.sets[set];
            match pods.min(seating.room(node)).min(board.waiting(set)) {
                pods @ 1.. if seating.nodes.contains(node) => board.place(set, node, pods),
                _ => {}
            }
        }
        Self { board, is_uncertain: false }
    }

    pub fn best(sets: Vec<Seating>) -> Self {
        let empty = Board::new(sets);
        if bounds::is_order_free(&empty) {
            return Self { board: greedy::pack(empty, Order::HardestFirst, Style::Spread), is_uncertain: false };
        }
        let likely = greedy::pack(empty.clone(), Order::HardestFirst, Style::Spread);
        if likely.is_complete() && bounds::cannot_get_stuck(&empty) {
            return Self { board: likely, is_uncertain: false };
        }

        let others = [
            (Order::HardestFirst, Style::Tight),
            (Order::EasiestFirst, Style::Spread),
            (Order::EasiestFirst, Style::Tight),
        ];
        let (mut board, mut got_stuck) = (likely, false);
        for (order, style) in others {
            got_stuck |= !board.is_complete();
            let other = greedy::pack(empty.clone(), order, style);
            got_stuck |= !other.is_complete();
            if other.total() > board.total() {
                board = other;
            }
        }
        if board.is_complete() {
            return Self { board, is_uncertain: got_stuck || may_get_stuck(empty) };
        }
        if bounds::is_hopeless(&empty) {
            return Self { board, is_uncertain: false };
        }
        match search::find(empty, Goal::Complete) {
            Found::Board(board) => Self { board, is_uncertain: true },
            Found::Nothing => Self { board, is_uncertain: false },
            Found::TooLarge => Self { board, is_uncertain: true },
        }
    }

    /// How many pods a set could have, up to `most`, with the other sets as they are placed.
    pub fn grown(&self, set: usize, most: u32) -> u32 {
        let mut board = self.board.clone();
        board.want_only(set, most);
        greedy::pack(board, Order::HardestFirst, Style::Tight).placed(set)
    }
}

/// For a workload that every greedy packing placed, though arithmetic could not vouch for it.
fn may_get_stuck(empty: Board) -> bool {
    match search::find(empty.clone(), Goal::Stuck) {
        Found::Board(_) => true,
        Found::Nothing => false,
        Found::TooLarge if empty.is_local() => true,
        // Arithmetic says nothing about affinity and spread. Room for twice as many is taken as room enough.
        Found::TooLarge => !greedy::pack(empty.doubled(), Order::EasiestFirst, Style::Tight).is_complete(),
    }
}
