//! The default score plugins of kube-scheduler, one file each under its upstream name.
//!
//! Each gives every feasible node 0 to 100. The pod goes to the node with the highest weighted sum.

mod balanced_allocation;
mod dynamic_resources;
mod image_locality;
mod inter_pod_affinity;
mod node_affinity;
mod node_resources_fit;
mod pod_topology_spread;
mod taint_toleration;
mod usage;

use crate::{
    filters::Case,
    snapshot::{NodeId, PodInfo},
};

const MAX_SCORE: i64 = 100;

/// `None` if it would give every node the same.
type Constructor = for<'a> fn(&Case<'a>) -> Option<Box<dyn Plugin + 'a>>;

/// With their default weights.
const PLUGINS: [(&str, i64, Constructor); 8] = [
    ("TaintToleration", 3, taint_toleration::plugin),
    ("NodeAffinity", 2, node_affinity::plugin),
    ("NodeResourcesFit", 1, node_resources_fit::plugin),
    ("PodTopologySpread", 2, pod_topology_spread::plugin),
    ("InterPodAffinity", 2, inter_pod_affinity::plugin),
    ("DynamicResources", 2, dynamic_resources::plugin),
    ("NodeResourcesBalancedAllocation", 1, balanced_allocation::plugin),
    ("ImageLocality", 1, image_locality::plugin),
];

trait Plugin {
    /// Writes one score for each of the feasible nodes. Some scores are relative to the others.
    fn score(&mut self, nodes: &[NodeId], scores: &mut [i64]);

    /// Takes into account that `pods` of the workload's set `set` came to `node`, or left it if negative.
    fn observe(&mut self, _set: usize, _node: NodeId, _pods: i64) {}

    /// Takes into account that another pod left `node`.
    fn relieve(&mut self, _node: NodeId, _pod: &PodInfo) {}
}

/// How the scheduler ranks nodes for the pods of one set.
pub(crate) struct Scores<'a>(Vec<(i64, Box<dyn Plugin + 'a>)>);

impl<'a> Scores<'a> {
    pub fn of(case: &Case<'a>) -> Self {
        let profile = case.snapshot.profile(&case.pod().spec);
        let plugins = PLUGINS.into_iter().filter_map(|(name, default, constructor)| {
            let weight = profile.map_or(default, |profile| profile.weight(name, default));
            (weight > 0).then(|| constructor(case))?.map(|plugin| (weight, plugin))
        });
        Self(plugins.collect())
    }

    /// Those of the feasible `nodes` that have the highest sum, in the same order.
    pub fn best(&mut self, nodes: &[NodeId]) -> Vec<NodeId> {
        let (mut totals, mut scores) = (vec![0; nodes.len()], vec![0; nodes.len()]);
        for (weight, plugin) in &mut self.0 {
            plugin.score(nodes, &mut scores);
            totals.iter_mut().zip(&scores).for_each(|(total, score)| *total += *weight * score);
        }
        let highest = totals.iter().max();
        nodes.iter().zip(&totals).filter(|(_, total)| Some(*total) == highest).map(|(node, _)| *node).collect()
    }

    pub fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        self.0.iter_mut().for_each(|(_, plugin)| plugin.observe(set, node, pods));
    }

    pub fn relieve(&mut self, node: NodeId, pod: &PodInfo) {
        self.0.iter_mut().for_each(|(_, plugin)| plugin.relieve(node, pod));
    }
}

/// A plugin whose raw scores depend on the node alone.
struct Fixed {
    /// By node position.
    raw: Vec<i64>,
    /// From a raw score and the highest among the feasible nodes.
    normalize: fn(i64, i64) -> i64,
}

impl Fixed {
    /// `None` if there is nothing to add up.
    fn summing<'a>(
        case: &Case,
        credits: impl Iterator<Item = (impl Iterator<Item = NodeId>, i64)>,
        normalize: fn(i64, i64) -> i64,
    ) -> Option<Box<dyn Plugin + 'a>> {
        let mut credits = credits.peekable();
        credits.peek()?;
        let mut raw = vec![0i64; case.nodes().positions()];
        for (nodes, amount) in credits {
            nodes.for_each(|node| raw[node.index()] = raw[node.index()].saturating_add(amount));
        }
        Some(Box::new(Self { raw, normalize }))
    }
}

impl Plugin for Fixed {
    fn score(&mut self, nodes: &[NodeId], scores: &mut [i64]) {
        let highest = nodes.iter().map(|node| self.raw[node.index()]).max().unwrap_or_default();
        for (score, node) in scores.iter_mut().zip(nodes) {
            *score = (self.normalize)(self.raw[node.index()], highest);
        }
    }
}

/// A raw score as a share of the highest.
fn share(raw: i64, highest: i64) -> i64 {
    (MAX_SCORE * raw).checked_div(highest).unwrap_or(0)
}
