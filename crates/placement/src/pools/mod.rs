//! Pools that can grow: the nodes that could exist. Each source gives a [`Pool`], and the filters judge its nodes.

mod blueprint;
mod capacity;
mod declared;
mod groups;
mod instance_types;
mod karpenter;
mod labelling;
mod machines;
mod shortlist;

use berth_k8s::{DeclaredPool, Kind, NodePool};
use berth_model::{
    StringMap,
    pool::{PoolSource, PoolSummary, UnreadablePool},
    quantity::Quantity,
    resources::Resources,
    selector::Requirement,
    taints::Taint,
};

use self::instance_types::Provider;
pub(crate) use self::{
    blueprint::Blueprint, capacity::accelerators_to_add, declared::undeclared, groups::choices,
    instance_types::accelerator_of_type,
};
pub use self::{
    capacity::{accelerators, capacities},
    declared::declaration_like,
    groups::{grant, without_grower},
    machines::{Fitted, Machine, PoolProfile, Standing, profiles},
};
use crate::{
    hardware::Stock,
    snapshot::{NodeSet, POOL_LABELS, Snapshot},
};

/// The name under which limits count nodes.
pub const NODES: &str = "nodes";

pub(crate) struct Pool {
    pub name: String,
    pub source: PoolSource,
    pub members: NodeSet,
    pub labels: StringMap,
    /// On the labels that differ from node to node.
    pub choices: Vec<Requirement>,
    pub taints: Vec<Taint>,
    /// Those that were seen or declared.
    pub sizes: Vec<Size>,
    /// Whose instance types it may launch besides.
    provider: Option<&'static Provider>,
    /// For some labels, among how many values Karpenter must be left to choose.
    min_values: Vec<(String, usize)>,
    pub limits: Resources,
    pub used: Resources,
    pub halt: Option<Halt>,
}

#[derive(Clone)]
pub(crate) struct Size {
    pub labels: StringMap,
    pub allocatable: Resources,
    /// What it counts against the pool's limits.
    pub capacity: Resources,
    /// What DaemonSets' and static pods hold on such a node today.
    pub daemons: Resources,
    /// Whether it is reckoned from the name of an instance type.
    pub is_derived: bool,
}

/// Why a pool adds no node, whatever its limits allow. The text follows its name in a sentence.
pub(crate) enum Halt {
    ForNow(String),
    ForGood(String),
}

/// In the order in which they would be tried.
pub(crate) fn all(snapshot: &Snapshot) -> Vec<Pool> {
    let mut pools = karpenter::pools(snapshot);
    let is_own = |pool: &&DeclaredPool| karpenter::described_by(pool, snapshot).is_none();
    pools.extend(snapshot.every().filter(is_own).map(|pool| declared::pool(pool, snapshot)));
    pools
}

/// Whether any is known, even one that cannot grow now.
pub fn exist(snapshot: &Snapshot) -> bool {
    snapshot.every::<DeclaredPool>().next().is_some() || snapshot.every::<NodePool>().next().is_some()
}

pub fn summaries(snapshot: &Snapshot) -> Vec<PoolSummary> {
    let stock = Stock::of(snapshot);
    let summaries = all(snapshot).into_iter().map(|pool| PoolSummary {
        accelerators: pool.accelerators(&stock).into_iter().map(|supply| supply.model).collect(),
        halted: pool.halt.as_ref().map(|halt| halt.reason().to_owned()),
        name: pool.name,
        source: pool.source,
        nodes: pool.members.len(),
        labels: pool.labels,
        choices: pool.choices,
        taints: pool.taints,
        sizes: pool.sizes.into_iter().map(|size| size.allocatable).collect(),
        limits: pool.limits,
        used: pool.used,
    });
    summaries.collect()
}

pub fn unreadable(snapshot: &Snapshot) -> Vec<UnreadablePool> {
    let mut found = Vec::new();
    for (kind, source) in [(Kind::NodePool, PoolSource::Karpenter), (Kind::DeclaredPool, PoolSource::Declared)] {
        found.extend(snapshot.outage(kind).map(|cause| UnreadablePool { name: None, source, cause: cause.to_owned() }));
        found.extend(snapshot.unreadable(kind).map(|fault| UnreadablePool {
            name: Some(fault.name.clone()),
            source,
            cause: fault.field.to_string(),
        }));
    }
    found.extend(snapshot.every::<NodePool>().filter_map(|pool| {
        let cause = karpenter::choices(pool).err()?;
        Some(UnreadablePool { name: Some(pool.metadata.name.clone()), source: PoolSource::Karpenter, cause })
    }));
    found
}

/// Today's nodes that an autoscaler may take away.
pub fn managed_nodes(snapshot: &Snapshot, source: PoolSource) -> NodeSet {
    let mut nodes = NodeSet::default();
    all(snapshot).iter().filter(|pool| pool.source == source).for_each(|pool| nodes |= &pool.members);
    nodes
}

/// The label that names the pool, or else all of them.
fn selector_of(labels: &StringMap) -> StringMap {
    let naming = POOL_LABELS.into_iter().find_map(|key| labels.get_key_value(key));
    naming.map_or_else(|| labels.clone(), |(key, value)| [(key.clone(), value.clone())].into())
}

impl Pool {
    /// How many nodes it may add that each cost `cost`, with `used` of its limits taken. Also the limit that says so.
    pub(crate) fn headroom(&self, used: &Resources, cost: &Resources) -> (u32, Option<&str>) {
        let by_limit = self.limits.iter().filter_map(|(name, limit)| {
            let left = *limit - used.get(name).copied().unwrap_or_default();
            let nodes = if left < Quantity::ZERO { 0 } else { left.holds(*cost.get(name)?)? };
            Some((nodes, Some(name.as_str())))
        });
        by_limit.min().unwrap_or((u32::MAX, None))
    }
}

impl Halt {
    pub fn reason(&self) -> &str {
        let (Self::ForNow(reason) | Self::ForGood(reason)) = self;
        reason
    }
}
