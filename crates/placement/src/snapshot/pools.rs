//! Node pools: each node is in the one that its own labels name, or else with the nodes that have its hardware.

use std::collections::BTreeMap;

use berth_k8s::Node;

use super::{NodeSet, Nodes, PodInfo};
use crate::{
    hardware::{self, CLOUD_NAMES, MAKER_NAMES},
    well_known::{self, INSTANCE_TYPE},
};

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

/// These distributions give every node their own name for an instance type.
const NO_TYPES: [&str; 3] = ["", "k3s", "rke2"];

fn naming_labels() -> impl Iterator<Item = &'static str> {
    POOL_LABELS.into_iter().chain([INSTANCE_TYPE])
}

/// No label's value has a space, so a name that is made up cannot be mistaken for one.
pub(super) fn pool_of(node: &Node) -> String {
    let labels = &node.metadata.labels;
    let named = naming_labels().filter_map(|key| labels.get(key)).find(|name| !NO_TYPES.contains(&name.as_str()));
    named.cloned().unwrap_or_else(|| format!("{} nodes", hardware::describe(labels, node.allocatable())))
}

impl Nodes {
    pub(crate) fn in_pool(&self, name: &str) -> NodeSet {
        let domain = self.pools.domain_named(name);
        self.pools.select(self.all(), |own| own == domain)
    }

    /// The label that names a pool, or else one that just its nodes have.
    pub(crate) fn pool_label(&self, name: &str) -> Option<(&str, &str)> {
        let members = self.in_pool(name);
        let first = members.iter().next()?;
        let label = |key| Some((key, self.labels.get(key)?.value_of(first)?));
        let is_theirs = |(key, value): &(&str, &str)| self.with_label(self.all(), key, value).iter().eq(members.iter());
        let named = naming_labels().filter_map(label).find(|(_, value)| *value == name);
        named.or_else(|| CLOUD_NAMES.into_iter().chain(MAKER_NAMES).filter_map(label).find(is_theirs))
    }

    /// The pools that some nodes are in, if these are few.
    pub(crate) fn pools_of(&self, nodes: &NodeSet) -> Option<Vec<String>> {
        let mut is_used = vec![false; self.pools.domain_count()];
        nodes.iter().filter_map(|node| self.pools.domain_of(node)).for_each(|domain| is_used[domain] = true);
        let used = is_used.iter().enumerate().filter(|(_, is_used)| **is_used).take(MOST_POOLS_NAMED + 1);
        let mut pools: Vec<_> = used.map(|(domain, _)| self.pools.value(domain).to_owned()).collect();
        pools.sort();
        (pools.len() <= MOST_POOLS_NAMED).then_some(pools)
    }

    /// The key of the label that names every node's pool, if one does.
    pub fn pools_named_by(&self) -> Option<&'static str> {
        let (key, column) = naming_labels().find_map(|key| Some((key, self.labels.get(key)?)))?;
        self.all().iter().all(|node| column.value_of(node) == self.pools.value_of(node)).then_some(key)
    }

    /// How many of these pods got a node in each pool. Nodes that are gone count under the empty name.
    pub fn pods_by_pool<'a>(&self, pods: impl Iterator<Item = &'a PodInfo>) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for node in pods.filter_map(|pod| pod.node) {
            *counts.entry(self.pools.value_of(node).unwrap_or_default().to_owned()).or_default() += 1;
        }
        counts
    }
}
