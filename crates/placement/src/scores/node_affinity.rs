//! Prefers the nodes that match the heaviest terms of the pod's preferred node affinity.

use super::{Fixed, Plugin, share};
use crate::filters::{Case, preferring};

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let terms = case.pod().spec.affinity.node_affinity.preferred.iter();
    let matches: Vec<_> = terms.map(|term| (preferring(case, &term.preference), term.weight)).collect();
    Fixed::summing(case, matches.iter().map(|(nodes, weight)| (nodes.iter(), i64::from(*weight))), share)
}
