//! A node must carry every label of the pod's node selector, and match a term of its required node affinity.

use berth_k8s::{NodeSelector, NodeTerm, Requirement};
use berth_model::forecast::Cause;

use super::{Barrier, Case};
use crate::snapshot::NodeSet;

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let spec = &case.pod().spec;
    let selector = spec.node_selector.iter().map(|(key, value)| {
        let cause = Cause::Selector { key: key.clone(), value: value.clone() };
        case.barrier(cause, &case.nodes().with_label(case.among, key, value))
    });
    let barrier = |requirement: String, pass: NodeSet| case.barrier(Cause::NodeAffinity { requirement }, &pass);
    let affinity = match spec.node_affinity().map(|affinity| (affinity, affinity.node_selector_terms.as_slice())) {
        None => Vec::new(),
        // With no other term to fall back on, each requirement is a reason by itself.
        Some((_, [only])) if only.requirements().next().is_some() => requirements(case, only, Fields::Match)
            .map(|(requirement, pass)| barrier(requirement.to_string(), pass))
            .collect(),
        Some((affinity, _)) => vec![barrier(affinity.to_string(), matching(case, affinity, Fields::Match))],
    };
    let pinned = case.incoming().pinned.clone().map(|nodes| barrier("Kueue's choice of nodes".to_owned(), nodes));
    selector.chain(affinity).chain(pinned).collect()
}

/// What becomes of a term's `matchFields`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fields {
    Match,
    /// A volume's affinity is checked against labels alone.
    Ignore,
}

pub(super) fn matching(case: &Case, selector: &NodeSelector, fields: Fields) -> NodeSet {
    let mut any = NodeSet::default();
    for term in selector.node_selector_terms.iter().filter(|term| term.requirements().next().is_some()) {
        any |= &requirements(case, term, fields).fold(case.among.clone(), |all, (_, pass)| &all & &pass);
    }
    any
}

/// Among all nodes, and not only those being judged.
pub(crate) fn reached_by(case: &Case, selector: &NodeSelector) -> NodeSet {
    matching(&case.on(case.snapshot, case.nodes().all()), selector, Fields::Match)
}

/// Each requirement of a term, with the nodes that meet it.
fn requirements<'a>(
    case: &'a Case,
    term: &'a NodeTerm,
    fields: Fields,
) -> impl Iterator<Item = (&'a Requirement, NodeSet)> {
    let nodes = case.nodes();
    let labels = term
        .match_expressions
        .iter()
        .map(move |one| (one, nodes.where_label(case.among, &one.key, |value| one.holds(value))));
    // The name is the only field that a term may match.
    let names = term.match_fields.iter().filter(move |_| fields == Fields::Match);
    labels.chain(
        names.map(move |one| (one, case.among.iter().filter(|node| one.holds(Some(nodes.name(*node)))).collect())),
    )
}

/// The nodes that match a preferred term. An empty one matches none.
pub(crate) fn preferring(case: &Case, term: &NodeTerm) -> NodeSet {
    requirements(case, term, Fields::Match).map(|(_, pass)| pass).reduce(|all, pass| &all & &pass).unwrap_or_default()
}
