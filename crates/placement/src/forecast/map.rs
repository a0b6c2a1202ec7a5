//! A pod set's outlook as a picture of pools and nodes.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use berth_model::views::{NodeMap, Pool, PoolReason, Tile, TileState};

use super::SetOutlook;
use crate::snapshot::{NodeId, Nodes};

const MOST_POOLS: usize = 16;
const MOST_TILES: usize = 40;

impl SetOutlook {
    pub fn map(&self, nodes: &Nodes) -> NodeMap {
        let label = nodes.pool_label();
        let landing: HashMap<_, _> = self.landing.iter().copied().collect();
        let mut pools: BTreeMap<&str, Vec<(TileState, NodeId)>> = BTreeMap::new();
        for node in nodes.in_order(nodes.all()) {
            let state = match landing.get(&node) {
                Some(pods) => TileState::Lands(*pods),
                None if self.feasible.contains(node) => TileState::Feasible,
                None if self.busy.contains(node) => TileState::Busy,
                None => TileState::Refused,
            };
            let pool = label.map_or("all nodes", |(_, column)| column.value_of(node).unwrap_or("other"));
            pools.entry(pool).or_default().push((state, node));
        }
        let mut pools: Vec<_> = pools.into_iter().collect();
        pools.iter_mut().for_each(|(_, members)| members.sort_by_key(|(state, _)| rank(*state)));
        pools.sort_by_key(|(_, members)| members.first().map(|(state, _)| rank(*state)));
        NodeMap {
            growing: Vec::new(),
            grouped_by: label.map(|(key, _)| key.to_string()),
            more_pools: pools.len().saturating_sub(MOST_POOLS),
            pools: pools.iter().take(MOST_POOLS).map(|(name, members)| self.pool(name, members, nodes)).collect(),
            reasons: self.refused.iter().map(|barrier| barrier.cause.to_string()).collect(),
        }
    }

    fn pool(&self, name: &str, members: &[(TileState, NodeId)], nodes: &Nodes) -> Pool {
        let reasons = || self.refused.iter().map(|barrier| &barrier.nodes).enumerate();
        let tiles = members.iter().take(MOST_TILES).map(|&(state, node)| Tile {
            node: nodes.name(node).to_string(),
            state,
            reasons: reasons().filter(|(_, refused)| refused.contains(node)).map(|(reason, _)| reason).collect(),
        });
        let tally = reasons().map(|(reason, refused)| PoolReason {
            reason,
            nodes: members.iter().filter(|(_, node)| refused.contains(*node)).count(),
        });
        let reasons = tally.filter(|reason| reason.nodes > 0).collect();
        Pool { name: name.to_owned(), nodes: members.len(), tiles: tiles.collect(), reasons }
    }
}

/// Best first: the more pods land on a node the better.
fn rank(state: TileState) -> (Reverse<u32>, TileState) {
    (Reverse(if let TileState::Lands(pods) = state { pods } else { 0 }), state)
}
