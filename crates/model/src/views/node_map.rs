use serde::{Deserialize, Serialize};

use crate::forecast::PoolAnswer;

/// The nodes as one pod set sees them, by pool. Pools that it can use come first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeMap {
    /// The label that the pools are told apart by.
    pub grouped_by: Option<String>,
    pub pools: Vec<Pool>,
    /// Pools beyond those listed.
    pub more_pools: usize,
    /// The texts that tiles and pools refer to by position, in the scheduler's order.
    pub reasons: Vec<String>,
    /// The pools that can grow, best first, where today's nodes are not enough.
    pub growing: Vec<GrowingPool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GrowingPool {
    pub answer: PoolAnswer,
    /// For the whole workload, if some of them are for this pod set.
    pub new_nodes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: String,
    pub nodes: usize,
    /// The best nodes first. A large pool has fewer tiles than nodes.
    pub tiles: Vec<Tile>,
    pub reasons: Vec<PoolReason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolReason {
    pub reason: usize,
    pub nodes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub node: String,
    pub state: TileState,
    pub reasons: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TileState {
    /// This many pods land here in the forecast's placement.
    Lands(u32),
    /// It would take a pod now.
    Feasible,
    /// It would take one if other workloads left.
    Busy,
    Refused,
}
