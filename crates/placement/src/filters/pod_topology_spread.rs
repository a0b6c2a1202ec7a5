//! A pod may not put its domain more than `maxSkew` matching pods ahead of the emptiest.

use berth_k8s::{Inclusion, SpreadConstraint};
use berth_model::forecast::Cause;

use super::{Barrier, Case, Check, node_affinity, taint_toleration};
use crate::{
    gates::{Gate, Spread},
    snapshot::NodeSet,
};

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let barriers = case.pod().spec.hard_spread().map(|SpreadConstraint { topology_key, .. }| {
        let nodes = case.nodes().column(topology_key).select(case.among, |domain| domain.is_none());
        Barrier { cause: Cause::NoTopology { topology_key: topology_key.clone() }, nodes }
    });
    barriers.collect()
}

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let gates = case.pod().spec.hard_spread().map(|constraint| {
        let cause = Cause::Skew { topology_key: constraint.topology_key.clone(), max_skew: constraint.max_skew };
        let (own, selector) = (case.namespace(), constraint.label_selector.as_ref().filter(|it| !it.is_empty()));
        let check = Check::new(Gate::Spread(spread(case, constraint)), move |namespace, pod| {
            let matches = || selector.is_some_and(|selector| selector.matches(|key| pod.labels.get(key)));
            (namespace == own && pod.is_settled() && matches()).into()
        });
        (cause, check)
    });
    gates.collect()
}

fn spread(case: &Case, constraint: &SpreadConstraint) -> Spread {
    let selector = constraint.label_selector.as_ref();
    let matches_itself = selector.is_some_and(|selector| selector.matches_map(&case.pod().metadata.labels));
    // Upstream, an empty selector matches the pod itself and yet counts no others.
    let counting = selector.filter(|selector| !selector.is_empty());
    // Only nodes with the labels of all the constraints count.
    let mut spread = Spread::new(
        case.nodes().column(&constraint.topology_key),
        eligible(case, constraint)
            .without(barriers(&Case { among: case.nodes().all(), ..*case }).iter().map(|it| &it.nodes)),
        i64::from(constraint.max_skew) - i64::from(matches_itself),
        constraint.min_domains.unwrap_or(1) as usize,
        case.per_set(|other| counting.is_some_and(|selector| selector.matches_map(&other.pod.metadata.labels))),
        case.set,
    );
    if let Some(selector) = counting {
        let staying = case.load().matching(case.namespace(), selector).filter(|(seat, _)| !seat.is_terminating);
        staying.for_each(|(seat, pods)| spread.add(seat.node, pods.into()));
    }
    spread
}

/// The nodes that a constraint's policies include.
pub(crate) fn eligible(case: &Case, constraint: &SpreadConstraint) -> NodeSet {
    let case = &Case { among: case.nodes().all(), ..*case };
    let mut excluded = Vec::new();
    if constraint.node_affinity_policy != Some(Inclusion::Ignore) {
        excluded.extend(node_affinity::barriers(case));
    }
    if constraint.node_taints_policy == Some(Inclusion::Honor) {
        excluded.extend(taint_toleration::barriers(case));
    }
    case.among.without(excluded.iter().map(|barrier| &barrier.nodes))
}
