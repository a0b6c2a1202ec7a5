//! Node pools: the nodes that share a value of the label that names pools.

use std::{collections::BTreeMap, sync::Arc};

use berth_model::{StringMap, resources::Resources, taints::Taint};

use super::{LabelColumn, NodeSet, Nodes, PodInfo, Snapshot, from_amount};
use crate::{pools, well_known};

/// Labels that name a node's pool, from the most telling to the least.
pub(crate) const POOL_LABELS: [&str; 7] = [
    "pool",
    well_known::NODE_POOL,
    "cloud.google.com/gke-nodepool",
    "eks.amazonaws.com/nodegroup",
    "kubernetes.azure.com/agentpool",
    "node-pool",
    "nodepool",
];

const MOST_POOLS_NAMED: usize = 16;

/// What a template for one pool has to know.
pub struct PoolProfile {
    pub selector: StringMap,
    /// Those that keep pods off any of its nodes.
    pub taints: Vec<Taint>,
    /// The least that any of its nodes has beside its DaemonSets' pods.
    pub room: Resources,
}

impl Nodes {
    pub(crate) fn pool_label(&self) -> Option<(&Arc<str>, &Arc<LabelColumn>)> {
        POOL_LABELS
            .into_iter()
            .chain([well_known::INSTANCE_TYPE, well_known::ZONE])
            .find_map(|key| self.labels.get_key_value(key))
    }

    /// The pools that some nodes are in, if pools have names and these are few.
    pub(crate) fn pools_of(&self, nodes: &NodeSet) -> Option<Vec<String>> {
        let (_, column) = self.pool_label()?;
        let mut is_used = vec![false; column.domain_count()];
        nodes.iter().filter_map(|node| column.domain_of(node)).for_each(|domain| is_used[domain] = true);
        let used = is_used.iter().enumerate().filter(|(_, is_used)| **is_used).take(MOST_POOLS_NAMED + 1);
        let mut pools: Vec<_> = used.map(|(domain, _)| column.value(domain).to_owned()).collect();
        pools.sort();
        (pools.len() <= MOST_POOLS_NAMED).then_some(pools)
    }

    /// The key of the label that names pools.
    pub fn pools_named_by(&self) -> Option<&str> {
        self.pool_label().map(|(key, _)| &**key)
    }

    /// How many of these pods got a node in each pool. Nodes in none count under the empty name.
    pub fn pods_by_pool<'a>(&self, pods: impl Iterator<Item = &'a PodInfo>) -> BTreeMap<String, usize> {
        let (column, mut counts) = (self.pool_label().map(|(_, column)| column), BTreeMap::new());
        for node in pods.filter_map(|pod| pod.node) {
            let pool = column.and_then(|column| column.value_of(node)).unwrap_or_default();
            *counts.entry(pool.to_owned()).or_default() += 1;
        }
        counts
    }
}

impl Snapshot {
    /// From its nodes, or if it has none from those that it would add.
    pub fn pool(&self, name: &str) -> Option<PoolProfile> {
        self.pool_of_nodes(name).or_else(|| pools::profile(name, self))
    }

    fn pool_of_nodes(&self, name: &str) -> Option<PoolProfile> {
        let (nodes, (key, _)) = (&*self.nodes, self.nodes.pool_label()?);
        let members = Some(nodes.with_label(nodes.all(), key, name)).filter(|members| !members.is_empty())?;
        let taints = nodes.taints.iter().filter(|(taint, tainted)| {
            taint.effect.refuses_pods() && !taint.is_passing() && !(*tainted & &members).is_empty()
        });
        let room = nodes.allocatable.resources().filter_map(|resource| {
            let least = members.iter().map(|node| self.daemon_load.free(nodes, resource, node)).min()?;
            (least > 0).then(|| (resource.to_owned(), from_amount(resource, least)))
        });
        Some(PoolProfile {
            selector: [(key.to_string(), name.to_owned())].into(),
            taints: taints.map(|(taint, _)| taint.clone()).collect(),
            room: room.collect(),
        })
    }
}
