use std::{collections::BTreeMap, sync::Arc};

use berth_model::{
    quantity::Quantity,
    resources::{self, CPU, Resources},
};

use super::node_set::{Column, NodeId, NodeSet};

/// A quantity as the scheduler counts it: thousandths of a CPU, whole units of anything else.
pub(crate) fn to_amount(resource: &str, quantity: Quantity) -> i64 {
    if resource == CPU { quantity.to_millis() } else { quantity.to_units() }
}

pub(crate) fn from_amount(resource: &str, amount: i64) -> Quantity {
    match resource {
        CPU => Quantity::millis(amount),
        _ if resources::is_bytes(resource) => Quantity::bytes(amount),
        _ => Quantity::units(amount),
    }
}

/// A column of amounts for each resource.
#[derive(Clone, Default)]
pub(crate) struct Amounts(BTreeMap<Arc<str>, Arc<Column<i64>>>);

impl Amounts {
    /// By node position. It may end early: the rest are zero.
    pub fn of(&self, resource: &str) -> &[i64] {
        self.0.get(resource).map_or(&[], |column| column.as_slice())
    }

    pub fn on(&self, node: NodeId) -> impl Iterator<Item = (&str, i64)> {
        self.0.iter().map(move |(resource, column)| (&**resource, column.get(node))).filter(|(_, amount)| *amount != 0)
    }

    pub fn quantities_on(&self, node: NodeId) -> Resources {
        self.on(node).map(|(resource, amount)| (resource.to_owned(), from_amount(resource, amount))).collect()
    }

    pub fn total(&self, resource: &str, nodes: &NodeSet) -> i64 {
        let column = self.of(resource);
        nodes.iter().filter_map(|node| column.get(node.index()).copied()).fold(0, i64::saturating_add)
    }

    pub fn resources(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|resource| &**resource)
    }

    /// Wraps rather than saturates, so that taking an absurd amount back out restores the sum.
    pub fn add(&mut self, resource: &str, node: NodeId, amount: i64) {
        let column = match self.0.get_mut(resource) {
            Some(column) => column,
            None => self.0.entry(resource.into()).or_default(),
        };
        let total = Arc::make_mut(column).get_mut(node);
        *total = total.wrapping_add(amount);
    }

    /// Frees the columns of resources that no node has any more.
    pub fn sweep(&mut self) {
        self.0.retain(|_, column| column.as_slice().iter().any(|amount| *amount != 0));
    }
}
