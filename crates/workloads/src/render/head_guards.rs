//! What keeps a Ray head from losing its node.

use berth_k8s::{DO_NOT_DISRUPT, KARPENTER_SPOT, Relation, Requirement, SAFE_TO_EVICT, SPOT_LABELS};
use berth_model::{
    forecast::Change,
    launch::HeadGuards,
    pool::{PoolSource, PoolSummary},
};
use berth_placement::{pools, snapshot::Snapshot};
use serde_json::{Value, json};

use super::applied;
use crate::{json, kinds::Slot};

pub(crate) type Pair = (&'static str, &'static str);

/// The pod annotation by which each autoscaler leaves a node alone.
pub(crate) const PLEAS: [(PoolSource, Pair); 2] =
    [(PoolSource::Karpenter, (DO_NOT_DISRUPT, "true")), (PoolSource::Declared, (SAFE_TO_EVICT, "false"))];

pub(crate) fn may_label(pool: &PoolSummary, label @ (key, _): Pair) -> bool {
    let is_implied = pool.source == PoolSource::Karpenter && label == KARPENTER_SPOT;
    is_implied || pool.labels.contains_key(key) || pool.choices.iter().any(|choice| choice.key == key)
}

/// Those whose key a node has or a pool may give.
pub(crate) fn spot_labels(pools: &[PoolSummary], snapshot: &Snapshot) -> Vec<Pair> {
    let is_on_a_node = |key| snapshot.nodes.label_values().any(|(known, _)| known == key);
    let is_in_use = |label: &Pair| is_on_a_node(label.0) || pools.iter().any(|pool| may_label(pool, *label));
    SPOT_LABELS.into_iter().filter(is_in_use).collect()
}

pub(crate) fn avoid_spot(pod_set: &str, pools: &[PoolSummary], snapshot: &Snapshot) -> Change {
    let labels = or_all(spot_labels(pools, snapshot), SPOT_LABELS);
    let requirements = labels.map(|(key, value)| Requirement { key, operator: Relation::NotIn, values: vec![value] });
    Change::AvoidSpot { pod_set: pod_set.to_owned(), requirements: requirements.collect() }
}

pub(crate) fn keep_node(pod_set: &str, pools: &[PoolSummary]) -> Change {
    let in_use = PLEAS.into_iter().filter(|(source, _)| pools.iter().any(|pool| pool.source == *source));
    let annotations = or_all(in_use.map(|(_, plea)| plea).collect(), PLEAS.map(|(_, plea)| plea));
    Change::KeepNode { pod_set: pod_set.to_owned(), annotations: annotations.collect() }
}

/// Someone may ask for a guard against what Berth cannot see. They get every spelling.
fn or_all(in_use: Vec<Pair>, all: impl Into<Vec<Pair>>) -> impl Iterator<Item = (String, String)> {
    let pairs = if in_use.is_empty() { all.into() } else { in_use };
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned()))
}

/// Writes the fixes that a form has asked for. They are the manifest's own from then on.
pub(crate) fn guard(object: &mut Value, slots: &[Slot], guards: HeadGuards, snapshot: &Snapshot) {
    for slot in slots.iter().filter(|slot| slot.is_head && guards != HeadGuards::default()) {
        let pools = pools::summaries(snapshot);
        let fixes = [
            guards.avoid_spot.then(|| avoid_spot(&slot.name, &pools, snapshot)),
            guards.keep_node.then(|| keep_node(&slot.name, &pools)),
        ];
        // A manifest that has something else in the way is refused when it is read.
        fixes.iter().flatten().for_each(|fix| _ = write(object, slot, fix));
    }
}

/// `None` if it is no fix for a head, or has no place in the manifest.
pub(crate) fn write(object: &mut Value, slot: &Slot, fix: &Change) -> Option<()> {
    match fix {
        Change::AvoidSpot { requirements, .. } => {
            requirements.iter().try_for_each(|one| require(object, slot, json!(one)))
        }
        Change::KeepNode { annotations, .. } => {
            let new = annotations.iter().map(|(key, value)| (key.clone(), json!(value)));
            json::object_at(object, &slot.metadata("annotations")).map(|all| all.extend(new))
        }
        _ => None,
    }
}

/// A node has to match just one term, so each gets the requirement. An empty term matches no node, and stays so.
fn require(object: &mut Value, slot: &Slot, requirement: Value) -> Option<()> {
    let terms = json::list_at(object, &applied::terms_of(slot))?;
    if terms.is_empty() {
        terms.push(json!({ "matchExpressions": [requirement] }));
    }
    for term in terms {
        let [labels, fields] = ["matchExpressions", "matchFields"].map(|list| json::items(&term[list]));
        let is_empty = labels.is_empty() && fields.is_empty();
        if !is_empty && !labels.contains(&requirement) {
            json::list_at(term, "/matchExpressions")?.push(requirement.clone());
        }
    }
    Some(())
}
