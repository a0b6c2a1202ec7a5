//! Labels that were mistyped.

use berth_k8s::Relation;
use berth_model::{forecast::Change, layers::Layer, pool::PoolSummary};
use berth_placement::pools;
use itertools::Itertools;

use super::candidates::Search;

/// For each key or value that no node or pool has, and that is nearly one that some have.
pub(super) fn respellings(search: &Search) -> Vec<Change> {
    let selector =
        search.rendered.resolved[search.set].node_selector.iter().filter_map(|(key, one)| match one.from.layer {
            Layer::Workload => Some((None, key, &one.value)),
            Layer::Template => Some((Some(one.from.name.clone()), key, &one.value)),
            _ => None,
        });
    let terms = search.rendered.pod_sets[search.set]
        .pod
        .spec
        .node_affinity()
        .into_iter()
        .flat_map(|affinity| &affinity.node_selector_terms);
    let required =
        terms.flat_map(|term| &term.match_expressions).filter(|requirement| requirement.operator == Relation::In);
    let affinity =
        required.flat_map(|requirement| requirement.values.iter().map(|value| (None, &requirement.key, value)));

    let nodes = &search.snapshot.nodes;
    let unknown =
        selector.chain(affinity).filter(|(_, key, value)| nodes.with_label(nodes.all(), key, value).is_empty());
    let unknown = unknown.collect_vec();
    if unknown.is_empty() {
        return Vec::new();
    }
    let pools = pools::summaries(search.snapshot);
    let of_pools = pools.iter().flat_map(labels_of).into_group_map();
    let of_nodes = || nodes.label_values();
    let keys = || of_nodes().map(|(key, _)| key).chain(of_pools.keys().copied());
    let values = |key: &str| {
        let on_nodes = of_nodes().filter(|(known, _)| *known == key).flat_map(|(_, values)| values);
        on_nodes.chain(of_pools.get(key).into_iter().flatten().flatten().copied()).collect_vec()
    };
    let changes = unknown.into_iter().flat_map(|(template, key, value)| {
        let (from, near) = if keys().contains(&key.as_str()) {
            (value, near_misses(value, values(key)))
        } else {
            (key, near_misses(key, keys().collect()))
        };
        near.into_iter().map(move |to| Change::Respell {
            pod_set: search.pod_set(),
            template: template.clone(),
            from: from.clone(),
            to: to.to_owned(),
        })
    });
    changes.collect()
}

/// The keys that its nodes have or may take, each with a value if the pool names one.
fn labels_of(pool: &PoolSummary) -> impl Iterator<Item = (&str, Option<&str>)> {
    let fixed = pool.labels.iter().map(|(key, value)| (key.as_str(), Some(value.as_str())));
    let chosen = pool.choices.iter().flat_map(|choice| {
        let named = choice.values.iter().filter(|_| choice.operator == Relation::In).map(|value| Some(value.as_str()));
        named.chain([None]).map(|value| (choice.key.as_str(), value))
    });
    fixed.chain(chosen)
}

/// The closest few of `known`; none if `typed` is among them.
fn near_misses<'a>(typed: &str, known: Vec<&'a str>) -> Vec<&'a str> {
    if known.contains(&typed) {
        return Vec::new();
    }
    known
        .into_iter()
        .filter(|word| is_slip(typed, word))
        .sorted_by_key(|word| (strsim::osa_distance(typed, word), *word))
        .dedup()
        .take(3)
        .collect()
}

/// Case, punctuation, or one character too many, too few or out of turn. A different character counts only within a
/// word: `h100` and `team-b` are other things than `a100` and `team-a`, not slips for them.
fn is_slip(typed: &str, known: &str) -> bool {
    let parts = |text: &str| text.to_lowercase().split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect_vec();
    let (typed, known) = (parts(typed), parts(known));
    let differing =
        typed.iter().zip(&known).filter(|(a, b)| a != b).exactly_one().ok().filter(|_| typed.len() == known.len());
    typed.concat() == known.concat()
        || differing.is_some_and(|(a, b)| {
            let is_replaced = strsim::hamming(a, b) == Ok(1);
            let is_word = a.len() > 3 && a.chars().chain(b.chars()).all(char::is_alphabetic);
            a.len().max(b.len()) > 2 && strsim::osa_distance(a, b) == 1 && (is_word || !is_replaced)
        })
}
