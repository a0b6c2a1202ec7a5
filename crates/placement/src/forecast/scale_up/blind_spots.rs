//! What Berth cannot see of pools. Each makes `unknown` of the verdict that it could overturn.

use berth_k8s::Kind;
use berth_model::{
    forecast::{Cause, Code, Finding, PoolOutcome},
    pool::PoolSource,
    words,
};
use itertools::Itertools;

use super::{
    Prospect,
    plan::{MOST_NODES, Plan, Planner},
};
use crate::{
    filters::Case,
    forecast::{SetOutlook, playout::left_to_chance},
    pools,
    snapshot::Snapshot,
};

/// What a plan takes on trust.
pub(super) fn doubts(planner: &Planner, plan: &Plan) -> Vec<Finding> {
    let mut doubts = Vec::new();
    for offer in plan.nodes().unique_by(|node| (node.set, node.offer)).map(|node| planner.offer(node)) {
        let (pool, blueprint) = (&planner.pools[offer.pool].name, &offer.blueprint);
        doubts.extend(blueprint.size.is_none().then(|| {
            Code::SizeNotChecked.says(format!(
                "Berth knows of no such node in the pool {pool}, and so not whether one is large enough. \
                 Declare a size for the pool."
            ))
        }));
        doubts.extend(blueprint.assumed.iter().map(|label| {
            let message =
                format!("The pool {pool} allows {label}, but no node has it, and the cloud may not offer it.");
            Code::LabelNotChecked.says(message)
        }));
    }
    let ignorance = planner.workload.snapshot.ignorance(Kind::DaemonSet).filter(|_| !plan.added.is_empty());
    doubts.extend(
        ignorance.map(|cause| Code::SizeNotChecked.says(format!("{cause} They may leave less room on a new node."))),
    );
    doubts
}

/// Why the known pools may take more than a plan gives them.
pub(super) fn hopes(planner: &Planner, plan: &Plan, sets: &[Prospect]) -> Vec<Finding> {
    let too_small = sets.iter().flat_map(|set| &set.answers).filter(|answer| answer.outcome == PoolOutcome::TooSmall);
    let too_small = too_small.filter_map(|answer| planner.pools.iter().find(|pool| pool.name == answer.pool));
    let names = words::list(too_small.filter(|pool| pool.has_unknown_sizes()).map(|pool| &pool.name).unique(), 3);
    let larger = (!names.is_empty()).then(|| {
        Code::SizeNotChecked.says(format!(
            "Berth knows only some sizes of node in {names}, and Karpenter may have a larger one. Declare it."
        ))
    });
    let more = (plan.added.len() >= MOST_NODES).then(|| {
        Code::WorkLimit.says(format!("Berth tries at most {MOST_NODES} new nodes. With more, the rest may fit."))
    });
    larger.into_iter().chain(more).chain(plan.packing.is_uncertain.then(left_to_chance)).collect()
}

/// Why a pool that Berth knows nothing of may take the pods that a set has left over.
pub(in crate::forecast) fn unseen(case: &Case, set: &SetOutlook) -> Option<Finding> {
    let is_hopeless = |cause: &Cause| {
        matches!(
            cause,
            Cause::Claim { .. } | Cause::NoClass { .. } | Cause::OtherNode { .. } | Cause::DeviceObject { .. }
        )
    };
    if set.refused.iter().any(|barrier| is_hopeless(&barrier.cause)) {
        return None;
    }
    let ignorance = [Kind::NodePool, Kind::DeclaredPool].into_iter().find_map(|kind| case.snapshot.ignorance(kind));
    ignorance
        .map(|cause| Code::KindUnreadable.says(cause))
        .or_else(|| unreadable(case.snapshot))
        .or_else(|| undeclared(case, set))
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

/// A group that has nodes can add only more like those that are there.
fn undeclared(case: &Case, set: &SetOutlook) -> Option<Finding> {
    let groups = pools::undeclared(case.pod(), case.snapshot);
    let groups = groups.filter(|group| group.health.cloud_provider_target == 0 || !set.possible().is_empty());
    let names = words::list(groups.map(|group| &group.name), 3);
    (!names.is_empty()).then(|| {
        Code::UndeclaredPool.says(format!(
            "The Cluster Autoscaler can grow {names}, and Berth does not know what nodes that gives. \
             An admin can declare a pool for each node group."
        ))
    })
}
