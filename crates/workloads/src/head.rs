//! How a Ray head can lose its node, and what prevents that.

use berth_model::{
    forecast::{Change, Code, Finding},
    forms::HeadGuards,
    pool::{PoolSource, PoolSummary},
    words,
};
use berth_placement::{
    api::{Pod, Relation, Requirement},
    forecast::{self, Outlook},
    pools,
    snapshot::{NodeSet, Snapshot},
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    json,
    kinds::Slot,
    render::{Rendered, applied},
};

type Pair = (&'static str, &'static str);

/// A Karpenter pool may give its nodes this label without naming it.
const KARPENTER_SPOT: Pair = ("karpenter.sh/capacity-type", "spot");
const SPOT_LABELS: [Pair; 6] = [
    KARPENTER_SPOT,
    ("eks.amazonaws.com/capacityType", "SPOT"),
    ("cloud.google.com/gke-spot", "true"),
    ("cloud.google.com/gke-preemptible", "true"),
    ("kubernetes.azure.com/scalesetpriority", "spot"),
    ("capacity-type", "spot"),
];
/// The pod annotation by which each autoscaler leaves a node alone.
const PLEAS: [(PoolSource, Pair); 2] = [
    (PoolSource::Karpenter, ("karpenter.sh/do-not-disrupt", "true")),
    (PoolSource::Declared, ("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")),
];
const POOLS_NAMED: usize = 3;

pub(crate) struct Hazard {
    pub warning: Finding,
    /// It has not been forecast yet.
    pub fix: Change,
}

/// Where a head could land.
struct Reach<'a> {
    name: &'a str,
    pod: &'a Pod,
    nodes: NodeSet,
    /// Every pool, whether or not it suits the head.
    pools: Vec<PoolSummary>,
    snapshot: &'a Snapshot,
}

pub(crate) fn hazards(rendered: &Rendered, outlook: &Outlook, snapshot: &Snapshot) -> Vec<Hazard> {
    let sets = itertools::izip!(&rendered.slots, &rendered.pod_sets, &rendered.resolved, &outlook.sets);
    let heads = sets.filter(|(slot, ..)| slot.is_head && !outlook.verdict.blocks());
    let hazards = heads.flat_map(|(slot, set, resolved, outlook)| {
        let written = rendered.object.pointer(&annotations_of(slot));
        // What Kueue will add is resolved, and not written.
        let annotation = |key: &str| {
            written.and_then(|all| all[key].as_str()).or_else(|| resolved.annotations.get(key).map(|one| &*one.value))
        };
        let pools = pools::summaries(snapshot);
        let reach = Reach { name: &slot.name, pod: &set.pod, nodes: outlook.possible(), pools, snapshot };
        [reach.spot(), reach.scale_down(|(key, value)| annotation(key) == Some(value))]
    });
    hazards.flatten().collect()
}

impl Reach<'_> {
    fn spot(&self) -> Option<Hazard> {
        let (mut nodes, mut pools) = (NodeSet::default(), Vec::new());
        for label @ (key, value) in spot_labels(&self.pools, self.snapshot) {
            nodes |= &self.snapshot.nodes.with_label(&self.nodes, key, value);
            let mut pod = self.pod.clone();
            if pod.spec.node_selector.insert(key.to_owned(), value.to_owned()).is_none_or(|own| own == value) {
                pools.extend(self.pools_for(&pod).filter(|pool| may_label(pool, label)).map(|pool| &pool.name));
            }
        }
        let places = places(&nodes, pools)?;
        let message = format!(
            "The head can land on spot capacity ({places}). If that is taken back, the cluster's work is lost."
        );
        Some(Hazard { warning: Code::HeadOnSpot.says(message), fix: avoid_spot(self.name, &self.pools, self.snapshot) })
    }

    fn scale_down(&self, is_annotated: impl Fn(Pair) -> bool) -> Option<Hazard> {
        let (mut nodes, mut pools) = (NodeSet::default(), Vec::new());
        for (source, _) in PLEAS.into_iter().filter(|(_, plea)| !is_annotated(*plea)) {
            nodes |= &(&self.nodes & &pools::managed_nodes(self.snapshot, source));
            pools.extend(self.pools_for(self.pod).filter(|pool| pool.source == source).map(|pool| &pool.name));
        }
        let places = places(&nodes, pools)?;
        let message = format!("The head can land where an autoscaler may remove it in a scale-down ({places}).");
        Some(Hazard { warning: Code::HeadScaleDown.says(message), fix: keep_node(self.name, &self.pools) })
    }

    fn pools_for<'a>(&'a self, pod: &Pod) -> impl Iterator<Item = &'a PoolSummary> + use<'a> {
        let usable = forecast::usable_pools(self.snapshot, pod);
        self.pools.iter().filter(move |pool| usable.contains(&pool.name))
    }
}

/// `None` for nowhere.
fn places(nodes: &NodeSet, pools: Vec<&String>) -> Option<String> {
    let today = (!nodes.is_empty()).then(|| words::count(nodes.len(), "node"));
    let new =
        (!pools.is_empty()).then(|| format!("new nodes of {}", words::list(pools.into_iter().unique(), POOLS_NAMED)));
    today.into_iter().chain(new).reduce(|today, new| format!("{today}, and {new}"))
}

fn may_label(pool: &PoolSummary, label @ (key, _): Pair) -> bool {
    let is_implied = pool.source == PoolSource::Karpenter && label == KARPENTER_SPOT;
    is_implied || pool.labels.contains_key(key) || pool.choices.iter().any(|choice| choice.key == key)
}

/// Those whose key a node has or a pool may give.
fn spot_labels(pools: &[PoolSummary], snapshot: &Snapshot) -> Vec<Pair> {
    let is_on_a_node = |key| snapshot.nodes.label_values().any(|(known, _)| known == key);
    let is_in_use = |label: &Pair| is_on_a_node(label.0) || pools.iter().any(|pool| may_label(pool, *label));
    SPOT_LABELS.into_iter().filter(is_in_use).collect()
}

fn avoid_spot(pod_set: &str, pools: &[PoolSummary], snapshot: &Snapshot) -> Change {
    let labels = or_all(spot_labels(pools, snapshot), SPOT_LABELS);
    let requirements = labels.map(|(key, value)| Requirement { key, operator: Relation::NotIn, values: vec![value] });
    Change::AvoidSpot { pod_set: pod_set.to_owned(), requirements: requirements.collect() }
}

fn keep_node(pod_set: &str, pools: &[PoolSummary]) -> Change {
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
            json::object_at(object, &annotations_of(slot)).map(|all| all.extend(new))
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

fn annotations_of(slot: &Slot) -> String {
    format!("{}/metadata/annotations", slot.template)
}
