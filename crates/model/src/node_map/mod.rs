use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    accelerator::AcceleratorSupply,
    forecast::{Nearness, PoolAnswer},
};

mod meters;

pub use self::meters::{Measure, Meter, Meters};

/// One page of the nodes, in groups. Under an overlay, the groups that its pods can use come first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeMap {
    /// The label that the groups are told apart by, if one is enough.
    pub grouped_by: Option<String>,
    /// `None` if an overlay decides the tiles' states.
    pub coloured_by: Option<Measure>,
    pub groups: Vec<NodeGroup>,
    /// How many groups or nodes all pages have together.
    pub total: usize,
    pub page_size: usize,
    /// The texts that tiles and groups refer to by position, in the scheduler's order.
    pub reasons: Vec<String>,
    /// The pools that can grow, best first, where today's nodes are not enough.
    pub growing: Vec<GrowingPool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GrowingPool {
    pub answer: PoolAnswer,
    /// For the whole workload, if some of them are for this pod set.
    pub new_nodes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct NodeGroup {
    pub name: String,
    /// `KEY=VALUE`, if one label selects these nodes.
    pub selector: Option<String>,
    pub nodes: usize,
    /// What is free on a node that is cordoned or down does not count.
    pub meters: Meters,
    pub accelerators: Vec<AcceleratorSupply>,
    /// All of its nodes, best first.
    pub runs: Vec<Run>,
    /// In the same order. A large group has fewer tiles than nodes.
    pub tiles: Vec<Tile>,
    pub reasons: Vec<SharedReason>,
    /// That of its nearest node.
    #[serde(skip)]
    pub nearness: Nearness,
}

/// Nodes that are in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Run {
    pub state: TileState,
    pub nodes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct SharedReason {
    pub reason: usize,
    pub nodes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Tile {
    pub node: String,
    pub state: TileState,
    /// How many land here in the forecast's placement.
    pub pods: u32,
    pub meters: Meters,
    pub reasons: Vec<usize>,
}

/// From best to worst: first those under an overlay, then those of a [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum TileState {
    Lands,
    /// It would take a pod now.
    Feasible,
    /// A namespace's pods may run here, whatever room there is.
    Allowed,
    /// It would take a pod if other workloads left.
    Busy,
    Refused,
    /// At least half is free.
    Roomy,
    /// At least a fifth is free.
    Filling,
    Tight,
    Spent,
    Cordoned,
    /// It is not ready.
    Down,
    /// The node has none of it.
    Lacking,
}

impl NodeMap {
    pub fn reasons_of<'a>(&'a self, tile: &'a Tile) -> impl Iterator<Item = &'a str> {
        tile.reasons.iter().filter_map(|reason| self.reasons.get(*reason)).map(String::as_str)
    }
}
