//! Changes that might make one pod set start.

use berth_k8s::Relation;
use berth_model::{
    forecast::{Change, Verdict},
    layers::Layer,
    pool::PoolSummary,
    quantity::Quantity,
    resources::{self, CPU, Resources},
};
use berth_placement::{forecast::SetOutlook, pools, snapshot::Snapshot};
use itertools::Itertools;

use super::trials::Trials;
use crate::{
    render::{self, Rendered},
    template::catalog,
};

/// Each costs a forecast.
const MOST_TEMPLATES_TRIED: usize = 12;

pub(super) struct Search<'a> {
    pub rendered: &'a Rendered,
    pub set: usize,
    pub outlook: &'a SetOutlook,
    pub snapshot: &'a Snapshot,
    /// The worst verdict that will do.
    pub goal: Verdict,
    /// The changes already made for other sets.
    pub earlier: &'a [Change],
    pub trials: &'a Trials<'a>,
}

impl Search<'_> {
    fn pod_set(&self) -> String {
        self.outlook.name.clone()
    }

    fn helps(&self, change: &Change) -> bool {
        if self.trials.are_used_up() {
            return false;
        }
        let changes = [self.earlier, std::slice::from_ref(change)].concat();
        let verdicts = self.trials.verdicts_after(&changes);
        verdicts.is_some_and(|verdicts| verdicts.sets.get(self.set).is_some_and(|own| *own <= self.goal))
    }

    /// The change for the largest number from 1 to `most` that helps, taking it that smaller numbers help too.
    fn largest(&self, most: u32, change: impl Fn(u32) -> Change) -> Option<Change> {
        if most == 0 || !self.helps(&change(1)) {
            return None;
        }
        let (mut good, mut bad) = if self.helps(&change(most)) { (most, most) } else { (1, most) };
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if self.helps(&change(middle)) { &mut good } else { &mut bad }) = middle;
        }
        Some(change(good))
    }

    fn first_container_requests(&self) -> Resources {
        let first = self.rendered.pod_sets[self.set].pod.spec.containers.first();
        first.map(|container| container.resources.effective_requests()).unwrap_or_default()
    }
}

/// Templates that have the same kinds of devices, the nearest in size first.
pub(super) fn other_templates(search: &Search) -> impl Iterator<Item = Change> {
    let Search { rendered, snapshot, .. } = search;
    let (wanted, current) =
        (search.first_container_requests(), render::template_of(&rendered.object, &rendered.slots[search.set]));
    let devices =
        |resources: &Resources| resources.keys().filter(|name| resources::is_extended(name)).cloned().collect_vec();
    let others = catalog::usable(&rendered.namespace, snapshot).filter(|_| rendered.treatment.has_layers());
    let others =
        others.filter(|other| Some(&other.name) != current.as_ref() && devices(&other.resources) == devices(&wanted));
    let nearest = others.sorted_by_cached_key(|other| distance(&wanted, &other.resources)).take(MOST_TEMPLATES_TRIED);
    nearest
        .map(|other| Change::Template { pod_set: search.pod_set(), name: other.name })
        .filter(|change| search.helps(change))
}

/// The sum of the differences, each in percent of the larger amount.
fn distance(a: &Resources, b: &Resources) -> u32 {
    let differences = a.iter().map(|(name, &own)| {
        let other = b.get(name).copied().unwrap_or_default();
        ((own.max(other) - own.min(other)) * 100).holds(own.max(other)).unwrap_or_default()
    });
    differences.sum()
}

pub(super) fn fewer_replicas(search: &Search) -> Option<Change> {
    let fewer = search.rendered.slots[search.set].replicas?.saturating_sub(1);
    // What is placed now says nothing of a workload that is refused, nor of what new nodes could hold.
    let is_bounded = search.goal == Verdict::Fits && !search.outlook.verdict.blocks();
    let most = if is_bounded { fewer.min(search.outlook.placed) } else { fewer };
    search.largest(most, |replicas| Change::Replicas { pod_set: search.pod_set(), replicas })
}

/// Less of a resource that the manifest itself sets, the scarcest first.
pub(super) fn smaller_request(search: &Search) -> Option<Change> {
    let (requests, resolved) = (search.first_container_requests(), &search.rendered.resolved[search.set]);
    let scarce = search.outlook.room.supply.iter().map(|supply| &supply.resource);
    // An empty pool has no supply to rank them by.
    let others = requests.keys().filter(|_| search.goal == Verdict::Scales);
    scarce.chain(others).unique().find_map(|resource| {
        let amount = *requests.get(resource).filter(|_| {
            resolved.resources.requests.get(resource).is_some_and(|own| own.from.layer == Layer::Workload)
        })?;
        let step = match resource.as_str() {
            CPU => Quantity::millis(if amount > Quantity::units(4) { 500 } else { 100 }),
            _ if !resources::is_bytes(resource) => Quantity::units(1),
            _ => Quantity::mebibytes(if amount > Quantity::mebibytes(4096) { 1024 } else { 64 }),
        };
        let fewer_steps = (amount - Quantity::millis(1)).holds(step)?;
        search.largest(fewer_steps, |steps| Change::Request {
            pod_set: search.pod_set(),
            resource: resource.clone(),
            amount: step * steps,
        })
    })
}

/// A key or value that no node or pool has, and that is nearly one that some have.
pub(super) fn respell_label(search: &Search) -> Option<Change> {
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

    let pools = pools::summaries(search.snapshot);
    let of_pools = pools.iter().flat_map(labels_of).into_group_map();
    let of_nodes = || search.snapshot.nodes.label_values();
    let keys = || of_nodes().map(|(key, _)| key).chain(of_pools.keys().copied());
    let values = |key: &str| {
        let on_nodes = of_nodes().filter(|(known, _)| *known == key).flat_map(|(_, values)| values);
        on_nodes.chain(of_pools.get(key).into_iter().flatten().flatten().copied()).collect_vec()
    };
    let mut changes = selector.chain(affinity).flat_map(|(template, key, value)| {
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
    changes.find(|change| search.helps(change))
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
