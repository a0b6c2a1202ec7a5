//! How a Ray head can lose its node.

use berth_k8s::Pod;
use berth_model::{
    forecast::{Change, Code, Finding},
    pool::PoolSummary,
    words,
};
use berth_placement::{
    forecast::{self, Outlook},
    pools,
    snapshot::{NodeSet, Snapshot},
};
use itertools::Itertools;

use crate::render::{
    Rendered,
    head_guards::{PLEAS, Pair, avoid_spot, keep_node, may_label, spot_labels},
};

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
        let written = rendered.object.pointer(&slot.metadata("annotations"));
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
