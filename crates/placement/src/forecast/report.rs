//! From sets of nodes to the forecast that crosses the wire.

use berth_model::{
    forecast::{self, Landing, PodSetForecast, Refusal},
    layers::Resolved,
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
            pools: self.pools.clone(),
            room: self.room.clone(),
            resolved,
        }
    }
}
