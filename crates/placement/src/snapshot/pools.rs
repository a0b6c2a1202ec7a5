//! Node pools: the nodes that share a value of the label that names pools.

use std::sync::Arc;

use berth_model::{StringMap, resources::Resources, taints::Taint};

use super::{LabelColumn, Nodes, Snapshot, from_amount};
use crate::pools::{self, well_known};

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
