//! The choice of one node, and what is left to chance in it.

use berth_k8s::KubeSchedulerConfiguration;
use fastrand::Rng;

use crate::{
    effort,
    filters::Case,
    scores::Scores,
    snapshot::{NodeId, NodeSet},
};

/// The scheduler looks on until it has found at least this many feasible nodes.
const FEWEST_FOUND: usize = 100;

pub(crate) struct Choice {
    pub node: NodeId,
    /// With `node`, if the scheduler could as well have picked another. Otherwise empty.
    pub others: NodeSet,
}

impl Choice {
    /// `feasible` is in the order of the names.
    pub fn among(
        case: &Case,
        scores: &mut Scores,
        mut feasible: Vec<NodeId>,
        mut dice: Option<&mut Rng>,
    ) -> Option<Self> {
        // A pod that has preempted goes to the node that it cleared.
        let nominated = case.nodes().find(&case.pod().status.nominated_node_name);
        if let Some(node) = nominated.filter(|node| feasible.contains(node)) {
            return Some(Self { node, others: NodeSet::default() });
        }
        let (size, mut others) = (sample_size(case), NodeSet::default());
        if feasible.len() > size {
            others = feasible.iter().copied().collect();
            if let Some(dice) = &mut dice {
                dice.shuffle(&mut feasible);
                feasible.truncate(size);
            }
        }
        effort::spend(feasible.len() * 4);
        let best = scores.best(&feasible);
        if best.len() > 1 && others.is_empty() {
            others = best.iter().copied().collect();
        }
        let node = *dice.map_or(best.first(), |dice| dice.choice(&best))?;
        Some(Self { node, others })
    }
}

/// How many feasible nodes the scheduler scores. In a large cluster it stops looking early.
fn sample_size(case: &Case) -> usize {
    let (nodes, snapshot) = (case.nodes().all().len(), case.snapshot);
    let general = || snapshot.named::<KubeSchedulerConfiguration>(KubeSchedulerConfiguration::NAME);
    let own = snapshot.profile(&case.pod().spec).and_then(|profile| profile.percentage_of_nodes_to_score);
    let percent = match own.or_else(|| Some(general()?.percentage_of_nodes_to_score)) {
        Some(given @ 1..) => given as usize,
        _ => 50usize.saturating_sub(nodes / 125).max(5),
    };
    (nodes * percent / 100).max(FEWEST_FOUND)
}
