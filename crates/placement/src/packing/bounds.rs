//! What can be proved about a workload without trying out placements. Each answer of `true` is certain.

use itertools::Itertools;

use super::{
    Board, Seating,
    greedy::{self, Order, Style},
};
use crate::{
    gates::{Budget, Gate},
    snapshot::{NodeId, NodeSet},
};

/// Whether every order of placing ends with the same number of pods placed.
pub(super) fn is_order_free(board: &Board) -> bool {
    board.unfinished().at_most_one().is_ok_and(|only| only.is_none_or(|set| is_order_free_alone(&board.sets[set])))
}

/// One rule across nodes fills its domains the same in any order. Two can block each other, and with affinity the
/// first pod picks the domain.
fn is_order_free_alone(seating: &Seating) -> bool {
    let across_nodes = seating.gates.iter().filter(|gate| gate.local().is_none());
    across_nodes.at_most_one().is_ok_and(|only| !only.is_some_and(Gate::follows_first))
}

/// Whether each set keeps enough room wherever the other sets' pods land.
pub(super) fn cannot_get_stuck(board: &Board) -> bool {
    board.is_local()
        && board.unfinished().all(|set| {
            let seating = &board.sets[set];
            let overlaps = |other: &usize| *other != set && !(&board.sets[*other].nodes & &seating.nodes).is_empty();
            let rivals = board.unfinished().filter(overlaps).collect_vec();
            let needed = u64::from(seating.count);
            seating.total_capacity().saturating_sub(most_displaced(board, set, &rivals)) >= needed
                || seating.nodes.iter().map(|node| room_when_crowded(board, set, &rivals, node)).sum::<u64>() >= needed
        })
}

fn budgets(seating: &Seating) -> impl Iterator<Item = &Budget> {
    seating.gates.iter().filter_map(Gate::local)
}

/// A rival's pod takes at most so many places, on whichever node it lands.
fn most_displaced(board: &Board, set: usize, rivals: &[usize]) -> u64 {
    let seating = &board.sets[set];
    let whole_node = seating.nodes.iter().map(|node| seating.capacity(node)).max().map_or(0, u64::from);
    let displaced = |budget: &Budget, rival| match (budget.cost(rival).unsigned_abs(), budget.cost(set).unsigned_abs())
    {
        (0, _) => 0,
        (_, 0) => whole_node,
        (theirs, own) => theirs.div_ceil(own).min(whole_node),
    };
    let by_rival = rivals.iter().map(|&rival| {
        let by_pod = budgets(seating).map(|budget| displaced(budget, rival)).max().unwrap_or_default();
        by_pod.saturating_mul(board.sets[rival].count.into())
    });
    by_rival.fold(0, u64::saturating_add)
}

/// The room that a node keeps even if every rival crowds onto it.
fn room_when_crowded(board: &Board, set: usize, rivals: &[usize], node: NodeId) -> u64 {
    let here =
        rivals.iter().map(|rival| (*rival, &board.sets[*rival])).filter(|(_, seating)| seating.nodes.contains(node));
    let crowd =
        here.map(|(rival, seating)| (rival, i64::from(seating.count.min(seating.capacity(node))))).collect_vec();
    let spent = |budget: &Budget| {
        crowd.iter().map(|(rival, pods)| budget.cost(*rival).saturating_mul(*pods)).fold(0, i64::saturating_add)
    };
    budgets(&board.sets[set]).map(|budget| budget.room_after(node, spent(budget))).min().unwrap_or(u32::MAX).into()
}

/// Whether no way of placing can place every pod.
pub(super) fn is_hopeless(board: &Board) -> bool {
    board.unfinished().any(|set| {
        let seating = &board.sets[set];
        seating.total_capacity() < seating.count.into()
            || budgets(seating).any(|budget| is_overdrawn(board, budget))
            || fails_alone(board, set)
    })
}

/// Whether the workload needs more of a resource than all its nodes have.
fn is_overdrawn(board: &Board, budget: &Budget) -> bool {
    let (mut demand, mut nodes) = (0, NodeSet::default());
    for set in board.unfinished().filter(|set| budget.is_resource() && budget.cost(*set) > 0) {
        demand += i128::from(budget.cost(set)) * i128::from(board.sets[set].count);
        nodes |= &board.sets[set].nodes;
    }
    demand > nodes.iter().map(|node| i128::from(budget.left(node).max(0))).sum()
}

fn fails_alone(board: &Board, set: usize) -> bool {
    let seating = &board.sets[set];
    let others_could_help = seating
        .gates
        .iter()
        .any(|gate| gate.can_reopen() && board.unfinished().any(|other| other != set && gate.heeds(other)));
    if others_could_help || seating.is_local() || !is_order_free_alone(seating) {
        return false;
    }
    let mut alone = board.clone();
    alone.want_only(set, seating.count);
    !greedy::pack(alone, Order::HardestFirst, Style::Tight).is_complete()
}
