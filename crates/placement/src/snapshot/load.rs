use std::{collections::BTreeMap, sync::Arc};

use super::{Footprint, NodeId, Nodes, amounts::Amounts};
use crate::api::PodTerm;

/// What bound pods hold, summed so that a forecast need not visit them.
#[derive(Clone, Default)]
pub(crate) struct Load {
    pub requested: Amounts,
    /// For each anti-affinity term, where its pods are. A term that reaches one namespace is filed under it, and any
    /// other under `""`.
    repulsions: imbl::HashMap<String, imbl::HashMap<Arc<PodTerm>, Arc<Tally<NodeId>>>>,
    priorities: Arc<Tally<i32>>,
}

/// How many pods there are for each key. No count is zero.
type Tally<K> = BTreeMap<K, u32>;

/// Whether a pod comes or goes.
#[derive(Clone, Copy)]
pub(super) enum Move {
    In = 1,
    Out = -1,
}

impl Load {
    /// The anti-affinity terms that may reach a namespace, each with the nodes of the pods that have it.
    pub fn repulsions(&self, namespace: &str) -> impl Iterator<Item = (&PodTerm, impl Iterator<Item = NodeId>)> {
        let terms = [namespace, ""].map(|key| self.repulsions.get(key)).into_iter().flatten().flatten();
        terms.map(|(term, nodes)| (&**term, nodes.keys().copied()))
    }

    pub fn free(&self, nodes: &Nodes, resource: &str, node: NodeId) -> i64 {
        let on_node = |amounts: &Amounts| amounts.of(resource).get(node.index()).copied().unwrap_or_default();
        on_node(&nodes.allocatable).saturating_sub(on_node(&self.requested))
    }

    pub fn lowest_priority(&self) -> Option<i32> {
        self.priorities.keys().next().copied()
    }

    pub(super) fn record(&mut self, direction: Move, footprint: &Footprint, node: NodeId) {
        for (resource, amount) in &footprint.requests {
            self.requested.add(resource, node, amount * direction as i64);
        }
        count(&mut self.priorities, footprint.priority, direction);
        for term in &footprint.anti_affinity {
            let namespace = term.only_namespace().unwrap_or_default();
            let terms = self.repulsions.entry(namespace.to_owned()).or_default();
            let nodes = terms.entry(term.clone().into()).or_default();
            count(nodes, node, direction);
            if nodes.is_empty() {
                terms.remove(term);
            }
            if terms.is_empty() {
                self.repulsions.remove(namespace);
            }
        }
    }
}

fn count<K: Ord + Copy>(tally: &mut Arc<Tally<K>>, key: K, direction: Move) {
    let tally = Arc::make_mut(tally);
    match tally.get(&key).copied().unwrap_or_default().saturating_add_signed(direction as i32) {
        0 => tally.remove(&key),
        pods => tally.insert(key, pods),
    };
}
