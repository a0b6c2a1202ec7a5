//! Packing without going back. Its time is bounded by the room that there is, not by the pods that are asked for.

use itertools::Itertools;

use super::Board;
use crate::{
    effort,
    gates::Gate,
    snapshot::{LabelColumn, NodeId},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// The set with the least room goes first, which tends to place the most.
    HardestFirst,
    EasiestFirst,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Emptiest nodes first and a few pods on each, as the scheduler's default scoring tends to.
    Spread,
    /// Fullest nodes first and each filled up, keeping off the nodes that other sets want.
    Tight,
}

pub(super) fn pack(mut board: Board, order: Order, style: Style) -> Board {
    let mut sets = board.unfinished().collect_vec();
    sets.sort_by_cached_key(|set| board.sets[*set].total_capacity());
    if order == Order::EasiestFirst {
        sets.reverse();
    }
    // A set's nodes are ranked when its turn first comes. Later turns let it use what other sets have opened since.
    let mut queues = vec![None; board.sets.len()];
    loop {
        let before = board.total();
        for &set in &sets {
            let queue = queues[set].get_or_insert_with(|| ranked(&board, set, style));
            while board.waiting(set) > 0 && !effort::is_spent() && go_round(&mut board, set, queue, style) {}
        }
        if board.is_complete() || board.total() == before {
            return board;
        }
    }
}

/// Offers each node a share of the waiting pods, and drops the nodes that are spent. Returns whether any were placed.
fn go_round(board: &mut Board, set: usize, queue: &mut Vec<NodeId>, style: Style) -> bool {
    effort::spend(queue.len() * 8);
    let before = board.waiting(set);
    let share = if style == Style::Spread { before.div_ceil(queue.len().max(1) as u32) } else { before };
    queue.retain(|&node| match board.waiting(set).min(share) {
        0 => true,
        wanted => match board.sets[set].room(node).min(wanted) {
            0 => board.sets[set].capacity(node) > 0,
            pods => {
                board.place(set, node, pods);
                true
            }
        },
    });
    board.waiting(set) < before
}

/// The set's nodes, in the order in which to try them.
fn ranked(board: &Board, set: usize, style: Style) -> Vec<NodeId> {
    let seating = &board.sets[set];
    let rivals = board.unfinished().filter(|other| *other != set && style == Style::Tight).collect_vec();
    let company = room_for_followers(board, set);
    let prefer = |room: u64| if style == Style::Spread { u64::MAX - room } else { room };
    let open = seating.nodes.iter().map(|node| (node, seating.capacity(node))).filter(|(_, capacity)| *capacity > 0);
    let mut ranked = open
        .map(|(node, capacity)| {
            let company = company.as_ref().and_then(|(topology, rooms)| Some(rooms[topology.domain_of(node)?]));
            let wanted_by = rivals.iter().filter(|other| board.sets[**other].nodes.contains(node)).count() as u32;
            (prefer(company.unwrap_or_default()), wanted_by, prefer(capacity.into()), node)
        })
        .collect_vec();
    // Each open node takes at least one pod, so the rest would never be reached.
    let waiting = board.waiting(set) as usize;
    if seating.is_local() && waiting < ranked.len() {
        ranked.select_nth_unstable(waiting);
        ranked.truncate(waiting);
    }
    ranked.sort_unstable();
    let mut nodes = ranked.into_iter().map(|(.., node)| node).collect_vec();
    if company.is_none() {
        interleave_domains(&mut nodes, &seating.gates);
    }
    nodes
}

/// If a pod of this set will decide the domain for pods that follow it: the label, and their room in each domain.
fn room_for_followers(board: &Board, set: usize) -> Option<(&LabelColumn, Vec<u64>)> {
    let (follower, topology) = board.unfinished().map(|other| &board.sets[other]).find_map(|follower| {
        follower.gates.iter().find_map(|gate| match gate {
            Gate::Attraction(attraction) if gate.heeds(set) => Some((follower, attraction.undecided()?)),
            _ => None,
        })
    })?;
    let mut rooms = vec![0; topology.domain_count()];
    for node in follower.nodes.iter() {
        if let Some(domain) = topology.domain_of(node) {
            rooms[domain] += u64::from(follower.capacity(node));
        }
    }
    Some((topology, rooms))
}

/// A spread admits one domain after another, so a round that visits them in turn places many pods and not just a few.
fn interleave_domains(nodes: &mut Vec<NodeId>, gates: &[Gate]) {
    let topologies =
        gates.iter().filter_map(|gate| if let Gate::Spread(spread) = gate { Some(&spread.topology) } else { None });
    let Some(widest) = topologies.min_by_key(|topology| topology.domain_count()) else { return };
    let mut visits = vec![0u32; widest.domain_count()];
    let turns = nodes.iter().map(|node| {
        let turn = widest.domain_of(*node).map(|domain| {
            visits[domain] += 1;
            visits[domain]
        });
        (turn, *node)
    });
    *nodes = turns.sorted_by_key(|(turn, _)| *turn).map(|(_, node)| node).collect();
}
