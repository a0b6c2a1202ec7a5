//! The nodes that each pool could add for one pod set, judged by the filters.

use berth_k8s::{Pod, PodSpec};
use berth_model::{
    forecast::{Cause, Filter, PoolOutcome},
    pool::PoolSource,
    quantity::Quantity,
    resources::{self, Resources},
};
use itertools::Itertools;

use crate::{
    effort,
    filters::Case,
    forecast::Judgement,
    pools::{Blueprint, Halt, Pool},
    snapshot::{NodeId, NodeSet, from_amount},
};

/// A node that would take the set's pods, now or once other workloads have left.
pub(super) struct Offer {
    /// A position among all pools.
    pub pool: usize,
    pub blueprint: Blueprint,
    /// For one node. One that is made to measure counts as holding one.
    pub pods: u32,
    /// Why it would take none now.
    pub obstacle: Option<Cause>,
}

/// Why a pool has no offer.
pub(super) struct Obstacle {
    pub outcome: PoolOutcome,
    pub reason: String,
    /// Whether the pod's own selector and affinity point at this pool.
    pub is_selected: bool,
}

pub(super) struct Offers {
    pub offers: Vec<Offer>,
    /// One for each pool.
    pub refusals: Vec<Option<Obstacle>>,
    /// The nodes of Karpenter's pools that would launch none for these pods because of `minValues`. Karpenter takes
    /// away a node that others have left, so these are no room to wait for.
    pub irreplaceable: NodeSet,
}

impl Offers {
    pub fn of(case: &Case, pools: &[Pool]) -> Self {
        // Most pods select one pool, and to imagine nodes of the others would take most of a forecast's time.
        let mismatches = pools.iter().map(|pool| mismatch(pool, case.pod())).collect_vec();
        if mismatches.iter().all(Option::is_some) {
            return Self { offers: Vec::new(), refusals: mismatches, irreplaceable: NodeSet::default() };
        }
        let drafts =
            pools.iter().enumerate().filter(|(index, _)| mismatches[*index].is_none()).flat_map(|(index, pool)| {
                effort::spend(20_000);
                pool.blueprints(case.pod(), case.snapshot).into_iter().map(move |blueprint| (index, blueprint))
            });
        // No real node has a slash in its name.
        let drafts = drafts.enumerate().map(|(number, draft)| (format!("probe/{number}"), draft)).collect_vec();
        let one_pod = measure(case, 1);
        // To add a pod copies every sum over the cluster's pods, and only a port could tell that one is there.
        let has_ports = !case.incoming().footprint.ports.is_empty();
        let snapshot = case.snapshot.imagine(drafts.iter().map(|(name, (_, blueprint))| {
            if has_ports { blueprint.build(name, &one_pod) } else { (blueprint.node(name, &one_pod), None) }
        }));
        let drafts =
            drafts.into_iter().filter_map(|(name, draft)| Some((snapshot.nodes.find(&name)?, draft))).collect_vec();
        let among: NodeSet = drafts.iter().map(|(node, _)| *node).collect();
        let (judgement, _, vacated) = Judgement::of(&case.on(&snapshot, &among), 1, false);
        let causes =
            |node: NodeId| judgement.refused.iter().filter(move |one| one.nodes.contains(node)).map(|one| &one.cause);

        let is_ignored =
            |pool: &Pool| pool.source == PoolSource::Karpenter && !case.pod().spec.resource_claims.is_empty();
        let (taken, refused): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|(node, (pool, blueprint))| {
            vacated.nodes.contains(*node)
                && blueprint.veto.is_none()
                && !is_ignored(&pools[*pool])
                && !matches!(pools[*pool].halt, Some(Halt::ForGood(_)))
        });
        let refusals = pools.iter().enumerate().map(|(index, pool)| {
            let own =
                refused.iter().filter(|(_, (own, _))| *own == index && taken.iter().all(|(_, (own, _))| *own != index));
            let refusals = own.map(|(node, (_, blueprint))| {
                let largest = blueprint.room().and_then(|room| room.get(resources::CPU).copied());
                (refusal(pool, blueprint, &causes(*node).collect_vec()), std::cmp::Reverse(largest))
            });
            refusals.min_by_key(|(one, largest)| (one.outcome, !one.is_selected, *largest)).map(|(one, _)| match one {
                _ if !is_ignored(pool) => one,
                _ => Obstacle {
                    outcome: PoolOutcome::Unsuited,
                    reason: "adds no node for a pod with resource claims".to_owned(),
                    ..one
                },
            })
        });
        let refusals: Vec<_> = mismatches.into_iter().zip(refusals).map(|(plain, judged)| plain.or(judged)).collect();
        let mut irreplaceable = NodeSet::default();
        for (_, (pool, _)) in refused.iter().filter(|(_, (_, blueprint))| blueprint.veto.is_some()) {
            if refusals[*pool].is_some() && pools[*pool].source == PoolSource::Karpenter {
                irreplaceable |= &pools[*pool].members;
            }
        }
        let offers = taken.into_iter().map(|(node, (pool, blueprint))| Offer {
            pool,
            blueprint,
            pods: vacated.capacity(node).max(1),
            obstacle: causes(node).next().cloned(),
        });
        Self { offers: offers.collect(), refusals, irreplaceable }
    }
}

/// Set if all the pool's nodes have a label that the pod's selector wants another value for.
fn mismatch(pool: &Pool, pod: &Pod) -> Option<Obstacle> {
    let PodSpec { node_selector, tolerations, .. } = &pod.spec;
    let unmet = node_selector.iter().filter(|(key, value)| pool.labels.get(*key).is_some_and(|own| own != *value));
    let mut unmet = unmet.map(|(key, value)| Cause::Selector { key: key.clone(), value: value.clone() }).peekable();
    unmet.peek()?;
    let taints = pool.taints.iter().filter(|taint| taint.keeps_off(tolerations));
    let reason = unmet.chain(taints.map(|taint| Cause::Taint { taint: taint.clone() })).take(2).join(", and ");
    Some(Obstacle { outcome: PoolOutcome::Unsuited, reason, is_selected: false })
}

/// The room of a node that holds just so many of the set's pods.
pub(super) fn measure(case: &Case, pods: u32) -> Resources {
    let requests = case.incoming().footprint.requests.iter();
    requests.map(|(name, amount)| (name.to_string(), from_amount(name, *amount) * pods)).collect()
}

fn refusal(pool: &Pool, blueprint: &Blueprint, causes: &[&Cause]) -> Obstacle {
    let is_wish = |cause: &&&Cause| matches!(cause.filter(), Filter::NodeAffinity | Filter::NodeName);
    let is_size = |cause: &&&Cause| cause.filter() == Filter::NodeResourcesFit;
    let unsuited =
        causes.iter().filter(is_wish).chain(causes.iter().filter(|cause| !is_wish(cause) && !is_size(cause)));
    let unsuited = unsuited.take(2).join(", and ");
    let (outcome, reason) = match (&pool.halt, causes.first()) {
        _ if !unsuited.is_empty() => (PoolOutcome::Unsuited, unsuited),
        (Some(Halt::ForGood(reason)), _) => (PoolOutcome::Fixed, reason.clone()),
        (_, Some(Cause::Insufficient { resource, needs })) => {
            (PoolOutcome::TooSmall, too_small(blueprint, resource, *needs))
        }
        _ => (PoolOutcome::Unsuited, blueprint.veto.as_deref().unwrap_or("would take none of these pods").to_owned()),
    };
    Obstacle { outcome, reason, is_selected: !causes.iter().any(|cause| is_wish(&cause)) }
}

fn too_small(blueprint: &Blueprint, resource: &str, needs: Quantity) -> String {
    let tell = |amount| resources::describe_alone(resource, amount);
    let offered = blueprint.room().and_then(|room| room.get(resource).copied()).unwrap_or_default();
    let beside = if blueprint.held(resource).is_zero() { "" } else { " beside its DaemonSets" };
    format!("is too small: a pod needs {}, and a new node offers {}{beside}", tell(needs), tell(offered))
}
