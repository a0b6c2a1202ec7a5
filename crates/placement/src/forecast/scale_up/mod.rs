//! What pools that can grow would do for a workload that today's nodes do not hold.

mod answers;
mod batch;
mod blind_spots;
mod offers;
mod plan;

use berth_k8s::Pod;
use berth_model::forecast::{Finding, PoolAnswer, ScaleUp};
use itertools::Itertools;

pub(super) use self::{blind_spots::unseen, plan::Plan};
use self::{offers::Offers, plan::Planner};
use super::Workload;
use crate::{
    filters::When,
    packing::{Board, Packing},
    pod_set::PodSet,
    pools::{self, Pool},
    snapshot::{NodeId, NodeSet, Snapshot},
};

#[derive(Default)]
pub(super) struct Prospects {
    /// One for each pod set, or none if no pool was asked.
    pub sets: Vec<Prospect>,
    pub scale_up: Vec<ScaleUp>,
    /// Why the nodes that it counts on may not come.
    pub doubts: Vec<Finding>,
    /// Why more may come.
    pub hopes: Vec<Finding>,
    /// Set if new nodes would take any pod.
    pub plan: Option<Plan>,
    /// For each set, where the plan puts its pods.
    pub landings: Option<Vec<Vec<(NodeId, u32)>>>,
}

#[derive(Clone, Default)]
pub(super) struct Prospect {
    /// How many pods have a node once pools have grown.
    pub placed: u32,
    /// How many would if other workloads left as well.
    pub at_best: u32,
    /// How many pods the pools could add nodes for now.
    pub potential: u32,
    pub answers: Vec<PoolAnswer>,
    /// Why the pool that comes nearest does not take the rest, as a clause that follows "the".
    pub hindrance: Option<String>,
}

impl Prospects {
    /// `bound` is the workload with those pods that keep the nodes that they have now, if any do.
    /// `vacated` is the packing on today's nodes without other workloads, if the one with them left pods over.
    pub fn of(
        pools: &[Pool],
        workload: &Workload,
        bound: Option<&Workload>,
        now: &Board,
        vacated: Option<&Packing>,
    ) -> Self {
        if pools.is_empty() {
            return Self::default();
        }
        // No autoscaler adds a node for a DaemonSet's pod.
        let asked = |set: &PodSet| if set.per_node.is_some() { &[] } else { pools };
        let sets = || workload.sets.iter().enumerate();
        let offers = sets().map(|(index, set)| Offers::of(&workload.case(index), asked(set))).collect_vec();
        let mut irreplaceable = NodeSet::default();
        offers.iter().for_each(|set| irreplaceable |= &set.irreplaceable);
        let planner = Planner { workload: bound.unwrap_or(workload), pools, offers: &offers, when: When::Now };
        let is_offered =
            offers.iter().any(|set| !set.offers.is_empty()) || !workload.snapshot.nodes.imagined.is_empty();
        let plan = if is_offered { planner.rehearse(planner.plan()) } else { Plan::none(workload.snapshot, now) };

        // A better packing than the scheduler's is no growth.
        let grows = plan.packing.board.moves().any(|(_, node, _)| plan.snapshot.nodes.imagined.contains(node));
        let placed = if grows { planner.workload.placed(&plan.packing.board) } else { workload.placed(now) };
        let is_settled = placed == workload.counts
            || vacated.is_none_or(|packing| packing.board.is_complete() && irreplaceable.is_empty());
        let vacated = vacated.filter(|_| irreplaceable.is_empty());
        let best = (!is_settled && (is_offered || vacated.is_none()))
            .then(|| Planner { workload, when: When::Vacated, ..planner }.plan());
        let best = best.filter(|best| !best.added.is_empty() || vacated.is_none());
        let kinder = vacated.into_iter().chain(best.as_ref().map(|plan| &plan.packing));
        let kinder = kinder.map(|packing| workload.placed(&packing.board));
        let fullest =
            kinder.chain([placed.clone()]).max_by_key(|placed| placed.iter().copied().map(u64::from).sum::<u64>());

        let mut prospects = Self { scale_up: scale_up(&planner, &plan), ..Self::default() };
        for (index, set) in sets() {
            let at_best = fullest.as_ref().unwrap_or(&placed)[index];
            let mut prospect = Prospect { placed: placed[index], at_best, ..Prospect::default() };
            if set.per_node.is_none() {
                let answers = answers::of(&planner, &plan, index);
                (prospect.answers, prospect.hindrance, prospect.potential) =
                    (answers.all, answers.hindrance, answers.potential);
            }
            prospects.sets.push(prospect);
        }
        prospects.doubts = blind_spots::doubts(&planner, &plan);
        prospects.hopes = blind_spots::hopes(&planner, &plan, &prospects.sets);
        if grows {
            let landings = sets().map(|(index, _)| planner.workload.landing(&plan.packing.board, index, u32::MAX));
            (prospects.landings, prospects.plan) = (Some(landings.collect()), Some(plan));
        }
        prospects
    }
}

/// The names of the pools whose new nodes would take a pod, now or later.
pub fn usable_pools(snapshot: &Snapshot, pod: &Pod) -> Vec<String> {
    let (pools, set) = (pools::all(snapshot), PodSet::new("", 1, pod.clone()));
    let workload = Workload::of_one_pod(&set, snapshot);
    let offers = Offers::of(&workload.case(0), &pools).offers;
    offers.iter().map(|offer| offer.pool).dedup().map(|pool| pools[pool].name.clone()).collect()
}

fn scale_up(planner: &Planner, plan: &Plan) -> Vec<ScaleUp> {
    let offers = plan.nodes().map(|node| planner.offer(node));
    let keyed = offers.map(|offer| {
        (offer.pool, &offer.blueprint.labels, offer.blueprint.size.as_ref().map(|size| &size.allocatable))
    });
    let alike = keyed.sorted().dedup_with_count().map(|(nodes, (pool, labels, allocatable))| ScaleUp {
        pool: planner.pools[pool].name.clone(),
        nodes: nodes as u32,
        labels: labels.clone(),
        taints: planner.pools[pool].taints.clone(),
        allocatable: allocatable.cloned(),
    });
    alike.collect()
}
