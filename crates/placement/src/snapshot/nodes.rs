use std::{collections::BTreeMap, sync::Arc};

use berth_k8s::{Node, Release};
use berth_model::taints::Taint;

use super::{
    LabelColumn, NodeSet,
    amounts::{Amounts, to_amount},
    images::Images,
    node_set::NodeId,
    pools::pool_of,
    roster::Roster,
};
use crate::hardware::{self, Offering};

/// The nodes, stored by column so that a filter judges all of them in one tight loop.
#[derive(Clone, Default)]
pub struct Nodes {
    roster: Arc<Roster>,
    /// The nodes that exist. A pod can hold a position for a node that does not.
    present: NodeSet,
    pub(crate) cordoned: NodeSet,
    /// Not ready. That is left out of capacity, while the scheduler goes by the taints that follow from it.
    pub(crate) down: NodeSet,
    pub(crate) spot: NodeSet,
    pub(crate) labels: BTreeMap<Arc<str>, Arc<LabelColumn>>,
    /// The name of each node's pool.
    pub(crate) pools: Arc<LabelColumn>,
    pub(crate) accelerators: BTreeMap<Offering, NodeSet>,
    pub(crate) taints: BTreeMap<Taint, NodeSet>,
    pub(crate) features: BTreeMap<String, NodeSet>,
    pub(super) kubelets: BTreeMap<Release, NodeSet>,
    pub(crate) allocatable: Amounts,
    pub(crate) images: Images,
    /// Those that a pool would add for earlier work. Only a view has any.
    pub(crate) imagined: NodeSet,
}

/// Equal only if the same names hold the same positions.
pub(crate) struct Positions(Arc<Roster>);

impl PartialEq for Positions {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Nodes {
    pub fn all(&self) -> &NodeSet {
        &self.present
    }

    /// Those of `among` that have a label.
    pub fn with_label(&self, among: &NodeSet, key: &str, value: &str) -> NodeSet {
        let found = self.labels.get(key).and_then(|column| Some((column, column.domain_named(value)?)));
        found.map_or_else(NodeSet::default, |(column, domain)| column.select(among, |own| own == Some(domain)))
    }

    /// Those of `among` whose value for a label, or lack of one, passes `test`. It is asked once for each value.
    pub(crate) fn where_label(&self, among: &NodeSet, key: &str, test: impl Fn(Option<&str>) -> bool) -> NodeSet {
        let column = self.column(key);
        let passes: Vec<_> = (0..column.domain_count()).map(|domain| test(Some(column.value(domain)))).collect();
        let absent_passes = test(None);
        column.select(among, |own| own.map_or(absent_passes, |domain| passes[domain]))
    }

    /// Those of `among` that have any of a resource.
    pub(crate) fn offering(&self, among: &NodeSet, resource: &str) -> NodeSet {
        among.select_by(self.allocatable.of(resource), |amount| amount > 0)
    }

    /// An empty column for a label that no node has.
    pub(crate) fn column(&self, key: &str) -> Arc<LabelColumn> {
        self.labels.get(key).cloned().unwrap_or_default()
    }

    /// Each label's key, with the values that nodes have for it.
    pub fn label_values(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        self.labels.iter().map(|(key, column)| (&**key, column.values().map(|(value, _)| value)))
    }

    pub(crate) fn labels_of(&self, node: NodeId) -> impl Iterator<Item = (&str, &str)> {
        self.labels.iter().filter_map(move |(key, column)| Some((&**key, column.value_of(node)?)))
    }

    pub(crate) fn taints_of(&self, node: NodeId) -> impl Iterator<Item = &Taint> {
        self.taints.iter().filter(move |(_, nodes)| nodes.contains(node)).map(|(taint, _)| taint)
    }

    pub fn has_label(&self, node: &str, label: (&str, &str)) -> bool {
        self.find(node).is_some_and(|node| self.labels_of(node).any(|one| one == label))
    }

    pub fn has_taint(&self, key: &str) -> bool {
        self.taints.keys().any(|taint| taint.key == key)
    }

    /// The names of `nodes`, in order.
    pub fn names(&self, nodes: &NodeSet) -> Vec<Arc<str>> {
        let mut names = Vec::with_capacity(nodes.len());
        names.extend(self.in_order(nodes).map(|node| self.name(node).clone()));
        names
    }

    pub(crate) fn in_order(&self, nodes: &NodeSet) -> impl Iterator<Item = NodeId> {
        self.roster.in_order().iter().copied().filter(|node| nodes.contains(*node))
    }

    pub(crate) fn name(&self, node: NodeId) -> &Arc<str> {
        self.roster.name(node)
    }

    pub(crate) fn find(&self, name: &str) -> Option<NodeId> {
        self.roster.find(name)
    }

    pub(crate) fn assignment(&self) -> Positions {
        Positions(self.roster.clone())
    }

    /// One more than the highest position.
    pub(crate) fn positions(&self) -> usize {
        self.roster.positions()
    }

    /// The position for `name`, which is given one if it has none.
    pub(super) fn enroll(&mut self, name: &str) -> NodeId {
        self.find(name).unwrap_or_else(|| Arc::make_mut(&mut self.roster).enroll(name))
    }

    /// Gives up the position of a node that is gone and has no pods left.
    pub(super) fn release(&mut self, node: NodeId) {
        Arc::make_mut(&mut self.roster).release(node);
    }

    /// Makes the node at a position look like `object`, or with `None` makes it absent.
    /// Only the columns that differ are copied.
    pub(super) fn set(&mut self, node: NodeId, object: Option<&Node>) {
        let blank = Node::default();
        self.present.set(node, object.is_some());
        let pool = object.map(pool_of);
        if self.pools.value_of(node) != pool.as_deref() {
            Arc::make_mut(&mut self.pools).set(node, pool.as_deref());
        }
        let object = object.unwrap_or(&blank);
        mark(&mut self.accelerators, node, &hardware::offerings(&object.metadata.labels, object.allocatable()));
        self.cordoned.set(node, object.spec.unschedulable);
        self.down.set(node, object.is_down());
        self.spot.set(node, berth_k8s::is_spot(&object.metadata.labels));
        self.set_labels(node, object);
        mark(&mut self.taints, node, &object.spec.taints);
        mark(&mut self.features, node, &object.status.declared_features);
        mark(&mut self.kubelets, node, object.status.node_info.kubelet_version.parse().ok().as_slice());
        self.set_allocatable(node, object);
        self.images.set(node, &object.status.images);
    }

    fn set_labels(&mut self, node: NodeId, Node { metadata, .. }: &Node) {
        for key in metadata.labels.keys() {
            self.labels.entry(key.as_str().into()).or_default();
        }
        self.labels.retain(|key, column| {
            let value = metadata.labels.get(&**key).map(String::as_str);
            if column.value_of(node) != value {
                Arc::make_mut(column).set(node, value);
            }
            !column.is_empty()
        });
    }

    fn set_allocatable(&mut self, node: NodeId, object: &Node) {
        let mut changes: BTreeMap<String, i64> =
            object.allocatable().iter().map(|(name, amount)| (name.clone(), to_amount(name, *amount).max(0))).collect();
        for (resource, old) in self.allocatable.on(node) {
            let change = changes.entry(resource.to_owned()).or_default();
            *change = change.wrapping_sub(old);
        }
        for (resource, change) in changes.into_iter().filter(|(_, change)| *change != 0) {
            self.allocatable.add(&resource, node, change);
        }
    }
}

/// Puts a node among those that have each of `own`, and no others.
fn mark<T: Ord + Clone>(holders: &mut BTreeMap<T, NodeSet>, node: NodeId, own: &[T]) {
    for one in own {
        holders.entry(one.clone()).or_default();
    }
    holders.retain(|one, nodes| {
        nodes.set(node, own.contains(one));
        !nodes.is_empty()
    });
}
