//! Finding nodes by what they are called and by what they carry.

use crate::snapshot::{NodeSet, Nodes};

/// Each costs a pass over every label.
const MOST_WORDS: usize = 8;

/// The nodes that match every word: `KEY=VALUE` exactly, or else part of a name, a label's value or a taint's key.
pub(super) fn matching(search: &str, nodes: &Nodes) -> NodeSet {
    search.split_whitespace().take(MOST_WORDS).fold(nodes.all().clone(), |left, word| match word.split_once('=') {
        Some((key, value)) => nodes.with_label(&left, key, value),
        None => mentioning(word, &left, nodes),
    })
}

fn mentioning(word: &str, among: &NodeSet, nodes: &Nodes) -> NodeSet {
    let has_word = |text: &str| text.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    let mut found: NodeSet = among.iter().filter(|node| has_word(nodes.name(*node))).collect();
    for key in nodes.labels.keys() {
        found |= &nodes.where_label(among, key, |value| value.is_some_and(has_word));
    }
    for (_, tainted) in nodes.taints.iter().filter(|(taint, _)| has_word(&taint.key)) {
        found |= &(tainted & among);
    }
    found
}
