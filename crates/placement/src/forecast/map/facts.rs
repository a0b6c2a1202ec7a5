//! All that a snapshot knows of one node.

use berth_model::{
    fleet::{NodeFacts, PodOnNode, ResourceMeter},
    resources::{self, PODS},
};
use itertools::Itertools;

use super::Chart;
use crate::{
    gauges::meter,
    snapshot::{NodeId, Snapshot, from_amount},
};

impl Chart<'_> {
    /// With the pods of every namespace.
    pub fn facts(&self, name: &str) -> Option<NodeFacts> {
        let Snapshot { nodes, load, .. } = self.snapshot;
        let node = nodes.find(name).filter(|node| nodes.all().contains(*node))?;
        let resources = nodes.allocatable.on(node).sorted_by_key(|(resource, _)| resources::rank(resource));
        let resources = resources.map(|(resource, all)| {
            let meter = meter(resource, (load.free(nodes, resource, node).max(0), all));
            ResourceMeter { resource: resource.to_owned(), meter }
        });
        Some(NodeFacts {
            tile: self.tile(node),
            is_cordoned: nodes.cordoned.contains(node),
            is_down: nodes.down.contains(node),
            accelerators: self.gauges.stock.among(&[node].into_iter().collect()),
            resources: resources.collect(),
            labels: nodes.labels_of(node).map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
            taints: nodes.taints_of(node).cloned().collect(),
            pods: self.snapshot.pods.namespaces().flat_map(|namespace| self.pods_on(node, namespace)).collect(),
            hidden_pods: 0,
        })
    }

    fn pods_on(&self, node: NodeId, namespace: &str) -> impl Iterator<Item = PodOnNode> {
        let own = self.snapshot.pods.within(namespace).filter(move |(_, pod)| pod.seat() == Some(node));
        own.map(move |(name, pod)| {
            let requests = pod.footprint.requests.iter().filter(|(resource, _)| **resource != *PODS);
            PodOnNode {
                namespace: namespace.to_owned(),
                name: name.to_owned(),
                phase: pod.phase,
                requests: requests.map(|(name, amount)| (name.to_string(), from_amount(name, *amount))).collect(),
            }
        })
    }
}
