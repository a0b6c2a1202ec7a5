//! A pod must share domains with the pods that it follows, and none with those that it avoids or that avoid it.

use std::collections::BTreeMap;

use berth_k8s::{LabelSelector, PodTerm};
use berth_model::forecast::Cause;
use itertools::Itertools;

use super::{Case, Check, IncomingPod, When};
use crate::{
    gates::{Attraction, Budget, Gate, Scope},
    snapshot::{NodeId, PodInfo},
};

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let avoided = case.incoming().footprint.anti_affinity.iter().map(|term| anti_affinity(case, term));
    affinity(case).into_iter().chain(avoided).chain(repulsions(case)).collect()
}

/// One gate for all terms, since only a pod that matches them all counts for any.
fn affinity<'a>(case: &Case<'a>) -> Option<(Cause, Check<'a>)> {
    let terms = case.pod().spec.pod_affinity().iter().map(|term| term.declared_in(case.namespace())).collect_vec();
    if terms.is_empty() {
        return None;
    }
    let drawing_sets = case.per_set(|other| terms.iter().all(|term| selects(case, term, other)));
    // Waiting for the pods that it follows to leave would not help, unless it can stand in for them.
    let case = &Case { when: if drawing_sets[case.set] { case.when } else { When::Now }, ..*case };
    let mut attraction =
        Attraction::new(terms.iter().map(|term| case.nodes().column(&term.topology_key)), drawing_sets, case.set);
    nodes_of_matches(case, &terms).into_iter().for_each(|(node, pods)| attraction.add(node, pods.into()));
    let cause = Cause::PodAffinity {
        selector: terms.iter().map(describe).unique().join(","),
        topology_key: terms.iter().map(|term| &term.topology_key).unique().join(" and "),
    };
    let case = *case;
    let weigh =
        move |namespace: &str, pod: &PodInfo| terms.iter().all(|term| matches(&case, term, namespace, pod)).into();
    Some((cause, Check::new(Gate::Attraction(attraction), weigh)))
}

fn anti_affinity<'a>(case: &Case<'a>, term: &'a PodTerm) -> (Cause, Check<'a>) {
    let occupied = nodes_of_matches(case, std::slice::from_ref(term)).into_iter();
    let gate = exclusion(case, &term.topology_key, occupied, case.per_set(|other| selects(case, term, other)));
    let case = *case;
    let check = Check::new(gate, move |namespace, pod| matches(&case, term, namespace, pod).into());
    (Cause::PodAntiAffinity { selector: describe(term), topology_key: term.topology_key.clone() }, check)
}

/// The terms of other pods, bound or in this workload, that select this one. One gate for each topology.
fn repulsions<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let own = *case;
    let repels = move |term: &PodTerm| selects(&own, term, own.incoming());
    let mut occupied: BTreeMap<&str, Vec<(NodeId, u32)>> = BTreeMap::new();
    for (term, nodes) in case.load().repulsions(case.namespace()).filter(|(term, _)| repels(term)) {
        occupied.entry(&term.topology_key).or_default().extend(nodes);
    }
    // The set's own terms already keep its pods from each other.
    let others = || {
        case.workload
            .iter()
            .enumerate()
            .map(|(set, other)| if set == case.set { &[][..] } else { &other.footprint.anti_affinity })
    };
    for term in others().flatten().filter(|term| repels(term)) {
        occupied.entry(&term.topology_key).or_default();
    }
    let gates = occupied.into_iter().map(|(key, nodes)| {
        let clashes = others().map(|terms| terms.iter().any(|term| term.topology_key == key && repels(term))).collect();
        let check = Check::new(exclusion(case, key, nodes.into_iter(), clashes), move |_, pod| {
            pod.footprint.anti_affinity.iter().filter(|term| term.topology_key == key && repels(term)).count() as i64
        });
        (Cause::Repelled { topology_key: key.to_owned() }, check)
    });
    gates.collect()
}

fn exclusion(
    case: &Case,
    topology_key: &str,
    occupied: impl Iterator<Item = (NodeId, u32)>,
    clashes: Vec<bool>,
) -> Gate {
    let scope = Scope::Label(case.nodes().column(topology_key));
    Gate::Budget(Budget::exclusion(scope, case.nodes(), occupied, clashes, case.set))
}

/// The nodes of the bound pods that match all of `terms`, each with a number of such pods.
pub(crate) fn nodes_of_matches(case: &Case, terms: &[PodTerm]) -> Vec<(NodeId, u32)> {
    let mut selectors = terms.iter().map(|term| term.label_selector.clone());
    let Some(selector) = selectors.fold_options(LabelSelector::default(), LabelSelector::and) else {
        return Vec::new();
    };
    let namespaces = match terms.iter().find_map(PodTerm::only_namespace) {
        Some(only) => vec![only],
        None => case.load().namespaces().collect(),
    };
    let namespaces = namespaces.into_iter().filter(|namespace| terms.iter().all(|term| reaches(case, term, namespace)));
    let matches = namespaces.flat_map(|namespace| case.load().matching(namespace, &selector));
    matches.map(|(seat, pods)| (seat.node, pods)).collect()
}

fn matches(case: &Case, term: &PodTerm, namespace: &str, pod: &PodInfo) -> bool {
    term.label_selector.as_ref().is_some_and(|selector| selector.matches(|key| pod.labels.get(key)))
        && reaches(case, term, namespace)
}

pub(crate) fn selects(case: &Case, term: &PodTerm, incoming: &IncomingPod) -> bool {
    let metadata = &incoming.pod.metadata;
    term.label_selector.as_ref().is_some_and(|selector| selector.matches_map(&metadata.labels))
        && reaches(case, term, &metadata.namespace)
}

fn reaches(case: &Case, term: &PodTerm, namespace: &str) -> bool {
    term.namespaces.iter().any(|listed| listed == namespace)
        || term.namespace_selector.as_ref().is_some_and(|it| it.matches(case.snapshot.namespace_labels(namespace)))
}

fn describe(term: &PodTerm) -> String {
    term.label_selector.as_ref().map_or_else(|| "no selector".to_owned(), ToString::to_string)
}
