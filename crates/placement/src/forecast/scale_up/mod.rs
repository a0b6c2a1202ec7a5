//! What pools that can grow would do for a workload that today's nodes do not hold.

mod answers;
mod offers;
mod plan;

use berth_k8s::{Kind, Pod};
use berth_model::{
    forecast::{Code, Finding, PoolAnswer, PoolOutcome, ScaleUp},
    pool::PoolSource,
    selector::Relation,
    words,
};
use itertools::Itertools;

pub(super) use self::plan::Plan;
use self::{
    offers::Offers,
    plan::{MOST_NODES, Planner},
};
use super::Workload;
use crate::{
    filters::When,
    packing::Packing,
    pod_set::PodSet,
    pools::{self, Pool, well_known},
    snapshot::Snapshot,
};

#[derive(Default)]
pub(super) struct Prospects {
    /// One for each pod set, or none if no pool was asked.
    pub sets: Vec<Prospect>,
    pub scale_up: Vec<ScaleUp>,
    pub warnings: Vec<Finding>,
    /// Set if any node would be added.
    pub plan: Option<Plan>,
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
    /// `vacated` is the packing on today's nodes without other workloads, if the one with them left pods over.
    pub fn of(workload: &Workload, vacated: Option<&Packing>) -> Self {
        let (snapshot, pools) = (workload.snapshot, pools::all(workload.snapshot));
        let mut prospects = Self::default();
        prospects.warnings.extend(vacated.and_then(|_| unreadable(snapshot)));
        if pools.is_empty() {
            return prospects;
        }
        // No autoscaler adds a node for a DaemonSet's pod.
        let asked = |set: &PodSet| if set.per_node.is_some() { &[][..] } else { &pools[..] };
        let offers = workload
            .sets
            .iter()
            .enumerate()
            .map(|(index, set)| Offers::of(&workload.case(index), asked(set)))
            .collect_vec();
        let planner = Planner { workload, pools: &pools, offers: &offers, when: When::Now };
        let plan = planner.plan();
        let is_settled = plan.packing.board.is_complete() || vacated.is_none_or(|packing| packing.board.is_complete());
        let best = (!is_settled).then(|| Planner { when: When::Vacated, ..planner }.plan());

        let whole = [Some(&plan.packing), vacated, best.as_ref().map(|plan| &plan.packing)].into_iter().flatten();
        let fullest =
            whole.map(|packing| &packing.board).max_by_key(|board| board.total()).unwrap_or(&plan.packing.board);
        for (index, set) in workload.sets.iter().enumerate() {
            let (placed, at_best) = (plan.packing.board.placed(index), fullest.placed(index));
            let mut prospect = Prospect { placed, at_best, ..Prospect::default() };
            if set.per_node.is_none() {
                let answers = answers::of(&planner, &plan, index);
                (prospect.answers, prospect.hindrance, prospect.potential) =
                    (answers.all, answers.hindrance, answers.potential);
            }
            prospects.sets.push(prospect);
        }
        prospects.scale_up = scale_up(&planner, &plan);
        prospects.warnings.extend(doubts(&planner, &plan));
        if !plan.packing.board.is_complete() {
            prospects.warnings.extend(other_sizes(&pools, &prospects.sets));
        }
        prospects.plan = Some(plan).filter(|plan| !plan.added.is_empty());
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

/// What a plan takes on trust.
fn doubts(planner: &Planner, plan: &Plan) -> Vec<Finding> {
    let mut doubts = Vec::new();
    for offer in plan.nodes().map(|node| planner.offer(node)) {
        let (pool, blueprint) = (&planner.pools[offer.pool].name, &offer.blueprint);
        doubts.extend(blueprint.size.is_none().then(|| {
            let message = format!(
                "Size was not checked: Berth knows of no such node in the pool {pool}, \
                 so it takes it that one can be large enough."
            );
            (Code::SizeNotChecked, message)
        }));
        doubts.extend(blueprint.assumed.iter().map(|label| {
            (
                Code::LabelNotChecked,
                format!("The pool {pool} allows {label}, but no node has it, and the cloud may not offer it."),
            )
        }));
    }
    let outage = planner.workload.snapshot.outage(Kind::DaemonSet).filter(|_| !plan.added.is_empty());
    doubts.extend(outage.map(|cause| {
        (
            Code::SizeNotChecked,
            format!("Berth cannot read the DaemonSets, which may leave less room on a new node. {cause}"),
        )
    }));
    doubts.extend((plan.added.len() >= MOST_NODES && !plan.packing.board.is_complete()).then(|| {
        (Code::PackingDependent, format!("Berth tries at most {MOST_NODES} new nodes. With more, the rest may fit."))
    }));
    doubts.into_iter().unique_by(|(_, message)| message.clone()).map(|(code, message)| code.says(message)).collect()
}

/// Karpenter picks among all the instance types that a pool allows, and Berth has seen only some.
fn other_sizes(pools: &[Pool], sets: &[Prospect]) -> Option<Finding> {
    let too_small = sets.iter().flat_map(|set| &set.answers).filter(|answer| answer.outcome == PoolOutcome::TooSmall);
    let is_open = |pool: &&Pool| {
        let mut lists =
            pool.choices.iter().filter(|one| one.key == well_known::INSTANCE_TYPE && one.operator == Relation::In);
        let is_seen =
            |name: &String| pool.sizes.iter().any(|size| size.labels.get(well_known::INSTANCE_TYPE) == Some(name));
        pool.source == PoolSource::Karpenter && !lists.any(|list| list.values.iter().all(is_seen))
    };
    let open = too_small.filter_map(|answer| pools.iter().find(|pool| pool.name == answer.pool).filter(is_open));
    let names = words::list(open.map(|pool| &pool.name).unique(), 3);
    (!names.is_empty()).then(|| {
        Code::SizeNotChecked.says(format!(
            "Berth knows only the sizes of node that it has seen in {names}. Karpenter may have a larger one."
        ))
    })
}

fn unreadable(snapshot: &Snapshot) -> Option<Finding> {
    let first = pools::unreadable(snapshot).into_iter().next()?;
    let what = match (first.name, first.source) {
        (Some(name), _) => format!("the pool {name}"),
        (None, PoolSource::Karpenter) => "Karpenter's pools".to_owned(),
        (None, PoolSource::Declared) => "the declared pools".to_owned(),
    };
    Some(
        Code::PoolUnreadable.says(format!("Berth cannot read {what}, which might add nodes for this. {}", first.cause)),
    )
}
