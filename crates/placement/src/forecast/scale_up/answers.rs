//! What each pool would do for one pod set, in words.

use berth_model::{
    forecast::{PoolAnswer, PoolOutcome},
    resources, words,
};
use itertools::Itertools;

use super::{
    batch::host_skew,
    offers::{Offer, measure},
    plan::{Plan, Planner},
};
use crate::pools::{Halt, NODES, Pool};

pub(super) struct Answers {
    /// Best first.
    pub all: Vec<PoolAnswer>,
    /// Why the pool that comes nearest does not take the rest, as a clause.
    pub hindrance: Option<String>,
    /// How many pods the pools could add nodes for now.
    pub potential: u32,
}

pub(super) fn of(planner: &Planner, plan: &Plan, set: usize) -> Answers {
    let (case, board, offers) = (planner.workload.case(set), &plan.packing.board, &planner.offers[set]);
    let (landing, used, one_pod) = (board.landing(set, u32::MAX), planner.used(plan.nodes()), measure(&case, 1));
    let (mut potential, per_host) = (0u32, host_skew(&case).unwrap_or(u32::MAX));

    let answers = planner.pools.iter().enumerate().filter_map(|(index, pool)| {
        let answer = |outcome, reason, pods| PoolAnswer { pool: pool.name.clone(), outcome, reason, pods };
        if let Some(refusal) = &offers.refusals[index] {
            return Some((answer(refusal.outcome, refusal.reason.clone(), 0), refusal.is_selected));
        }
        let headroom = |offer: &Offer, used| pool.headroom(used, &offer.blueprint.cost(&one_pod));
        let own = || offers.offers.iter().filter(|offer| offer.pool == index);
        let most = own().map(|offer| headroom(offer, &pool.used).0.saturating_mul(offer.pods.min(per_host))).max()?;
        let (left, limit) = own().map(|offer| headroom(offer, &used[index])).max()?;
        let taken = plan.added.iter().filter(|(_, node)| planner.offer(node).pool == index);
        let taken =
            taken.filter_map(|(id, _)| Some(landing[landing.binary_search_by_key(id, |(node, _)| *node).ok()?].1));
        let (nodes, pods) = taken.fold((0, 0), |(nodes, all), pods| (nodes + 1, all + pods));
        potential = potential.saturating_add(if pool.halt.is_none() { most } else { 0 });

        let (is_placed, adds) = (board.waiting(set) == 0, words::count(nodes, "node"));
        let answer = match (&pool.halt, limit.filter(|_| left == 0)) {
            (Some(Halt::ForNow(reason)), _) => answer(PoolOutcome::Paused, reason.clone(), 0),
            (_, Some(limit)) if nodes == 0 => {
                answer(PoolOutcome::AtLimit, format!("is at {}", describe(pool, limit)), 0)
            }
            (_, Some(limit)) if !is_placed => {
                answer(PoolOutcome::AtLimit, format!("can add only {adds} within {}", describe(pool, limit)), pods)
            }
            _ if nodes > 0 => {
                answer(PoolOutcome::Grows, format!("would add {adds} for {}", words::count(pods, "pod")), pods)
            }
            _ if is_placed => answer(PoolOutcome::CouldGrow, "could add nodes for these pods".to_owned(), most),
            _ => {
                let obstacle = own().find_map(|offer| offer.obstacle.as_ref());
                let reason = obstacle
                    .map_or("would not help these pods".to_owned(), |cause| format!("would add a node that {cause}"));
                answer(PoolOutcome::Unsuited, reason, 0)
            }
        };
        Some((answer, true))
    });
    let answers = answers.sorted_by_key(|(answer, is_selected)| (!is_selected, answer.outcome)).collect_vec();
    let nearest = answers.iter().find(|(answer, is_selected)| *is_selected && answer.outcome > PoolOutcome::CouldGrow);
    let hindrance = nearest.map(|(answer, _)| format!("pool {} {}", answer.pool, answer.reason));
    Answers { all: answers.into_iter().map(|(answer, _)| answer).collect(), hindrance, potential }
}

fn describe(pool: &Pool, limit: &str) -> String {
    let amount = pool.limits.get(limit).copied().unwrap_or_default();
    let amount = if limit == NODES { words::count(amount, "node") } else { resources::describe_alone(limit, amount) };
    format!("its limit of {amount}")
}
