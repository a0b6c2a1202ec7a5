//! From sets of nodes to the forecast that crosses the wire.

use berth_model::{
    forecast::{self, Landing, PodSetForecast, Refusal},
    layers::Resolved,
    words,
};

use super::SetOutlook;
use crate::snapshot::{NodeSet, Nodes};

/// How a forecast speaks of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Names,
    Counts,
}

impl Detail {
    fn tell(self, set: &NodeSet, nodes: &Nodes) -> forecast::Nodes {
        match self {
            Self::Names => forecast::Nodes::Named(nodes.names(set)),
            Self::Counts => forecast::Nodes::Counted(set.len()),
        }
    }
}

impl SetOutlook {
    pub fn report(&self, nodes: &Nodes, detail: Detail, resolved: Resolved) -> PodSetForecast {
        let refused = self.refused.iter().map(|one| Refusal::new(one.cause.clone(), detail.tell(&one.nodes, nodes)));
        let landing = if detail == Detail::Names { self.landing.as_slice() } else { &[] };
        let mut landing: Vec<_> =
            landing.iter().map(|&(node, pods)| Landing { node: nodes.name(node).clone(), pods }).collect();
        landing.sort_unstable_by(|a, b| a.node.cmp(&b.node));
        PodSetForecast {
            name: self.name.clone(),
            verdict: self.verdict,
            count: self.count,
            placed: self.placed,
            shortage: self.shortage.clone(),
            feasible: detail.tell(&self.feasible, nodes),
            busy: detail.tell(&self.busy, nodes),
            node_pools: nodes.pools_of(&self.possible()),
            refused: refused.collect(),
            landing,
            one_of: Some(self.destinations()).filter(|_| self.is_left_open()).map(|open| detail.tell(&open, nodes)),
            step: self.step,
            pools: self.pools.clone(),
            room: self.room.clone(),
            resolved,
        }
    }

    /// Where its pods land, in a sentence.
    pub fn landing_note(&self, nodes: &Nodes) -> Option<String> {
        let names = nodes.names(&self.destinations());
        let (count, list) = (names.len(), words::list(&names, 3));
        (!self.landing.is_empty()).then(|| match (self.is_left_open(), self.count) {
            (true, 1) => format!("The scheduler picks one of these {count} nodes: {list}."),
            (true, _) => format!("For each pod the scheduler picks one of these {count} nodes: {list}."),
            (false, _) => format!("The scheduler picks {list}."),
        })
    }

    /// A tie between two nodes of `landing` counts too, since it may leave one of them without a pod.
    fn is_left_open(&self) -> bool {
        !self.landing.is_empty() && !self.alternatives.is_empty()
    }
}
