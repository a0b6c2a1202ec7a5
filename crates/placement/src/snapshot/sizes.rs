//! The sizes of node that Karpenter's pools have had. They are remembered after the nodes have gone.

use std::sync::Arc;

use berth_k8s::{Kind, Node, NodePool};
use berth_model::{
    StringMap,
    resources::{self, Resources},
};

use super::Snapshot;
use crate::well_known;

const MOST_SIZES_PER_POOL: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeenSize {
    /// Those that come with the instance type.
    pub labels: StringMap,
    pub allocatable: Resources,
    pub capacity: Resources,
    /// The latest node of this size.
    pub node: String,
}

impl Snapshot {
    /// A node for each size that is remembered of a pool that exists, for [`Index::recall`](super::Index::recall).
    /// `None` while it is not known which pools exist.
    pub fn seen_sizes(&self) -> Option<Vec<Node>> {
        let pools = self.every::<NodePool>().map(|pool| &pool.metadata.name);
        let sizes = pools.flat_map(|pool| self.sizes.within(pool).map(move |(_, size)| (pool, size)));
        let nodes = sizes.map(|(pool, size)| {
            let mut node = Node::default();
            node.metadata.labels.clone_from(&size.labels);
            node.metadata.labels.insert(well_known::NODE_POOL.to_owned(), pool.clone());
            (node.status.allocatable, node.status.capacity) = (Some(size.allocatable.clone()), size.capacity.clone());
            node
        });
        self.outage(Kind::NodePool).is_none().then(|| nodes.collect())
    }

    /// Only a node that `is_present` replaces what is known of its size.
    pub(super) fn remember_size(&mut self, node: &Node, is_present: bool) {
        let labels = &node.metadata.labels;
        // A node that is still starting has not advertised its devices.
        let is_starting = labels.contains_key(well_known::REGISTERED) && !labels.contains_key(well_known::INITIALIZED);
        let Some(pool) = labels.get(well_known::NODE_POOL).filter(|_| !is_starting) else { return };
        let allocatable = node.allocatable().clone();
        let key =
            labels.get(well_known::INSTANCE_TYPE).cloned().unwrap_or_else(|| resources::describe_all(&allocatable));
        let has_room = self.sizes.within(pool).count() < MOST_SIZES_PER_POOL;
        if self.sizes.get(pool, &key).map_or(has_room, |_| is_present) {
            let size = SeenSize {
                labels: well_known::of_instance(labels),
                capacity: allocatable.clone().into_iter().chain(node.status.capacity.clone()).collect(),
                allocatable,
                node: node.metadata.name.clone(),
            };
            self.sizes.set(pool, &key, Some(Arc::new(size)));
        }
    }

    pub(super) fn forget_sizes(&mut self, pool: &str) {
        let keys: Vec<_> = self.sizes.within(pool).map(|(key, _)| key.to_owned()).collect();
        keys.iter().for_each(|key| drop(self.sizes.set(pool, key, None)));
    }
}
