use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{StringMap, resources::Resources, taints::Taint, words};

/// New nodes that are alike, which a pool would add for a workload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScaleUp {
    pub pool: String,
    pub nodes: u32,
    #[schema(inline)]
    pub labels: StringMap,
    pub taints: Vec<Taint>,
    /// `None` if no size is known. `nodes` is then the most that it could take.
    #[schema(value_type = Option<BTreeMap<String, crate::quantity::Quantity>>)]
    pub allocatable: Option<Resources>,
}

/// What one pool would do for one pod set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolAnswer {
    pub pool: String,
    pub outcome: PoolOutcome,
    /// It follows the pool's name in a sentence.
    pub reason: String,
    /// How many of the set's pods its new nodes would take. For a pool that only could grow, the most that they could.
    pub pods: u32,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum PoolOutcome {
    Grows,
    /// It suits the pods, and is not needed.
    CouldGrow,
    AtLimit,
    /// It suits the pods, and is not ready or is backing off.
    Paused,
    TooSmall,
    /// A label, a taint or a volume keeps the pods off it.
    Unsuited,
    /// It never grows for pending pods.
    Fixed,
}

impl PoolOutcome {
    /// Whether pods can count on the pool, now or later.
    pub fn is_usable(self) -> bool {
        self <= Self::Paused
    }
}

impl PoolAnswer {
    /// The pods that get a node which the pool does add.
    pub fn added_pods(&self) -> u32 {
        if matches!(self.outcome, PoolOutcome::Grows | PoolOutcome::AtLimit) { self.pods } else { 0 }
    }
}

impl ScaleUp {
    /// "the pool gpu grows by about 2 nodes", for each pool.
    pub fn describe(all: &[Self]) -> String {
        if all.is_empty() {
            return "the nodes have come that earlier work asks for".to_owned();
        }
        let mut pools: Vec<&str> = all.iter().map(|one| one.pool.as_str()).collect();
        pools.dedup();
        let growths = pools.into_iter().map(|pool| {
            let own = || all.iter().filter(|one| one.pool == pool);
            let nodes: u32 = own().map(|one| one.nodes).sum();
            let hedge = match nodes {
                1 => "",
                _ if own().all(|one| one.allocatable.is_some()) => "about ",
                _ => "up to ",
            };
            format!("the pool {pool} grows by {hedge}{}", words::count(nodes, "node"))
        });
        growths.collect::<Vec<_>>().join(" and ")
    }
}
