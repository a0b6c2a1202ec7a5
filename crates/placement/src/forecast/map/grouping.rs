//! Nodes told apart by one label.

use std::collections::BTreeMap;

use crate::{
    snapshot::{NodeId, NodeSet, Nodes},
    well_known::ZONE,
};

pub(crate) struct Grouping<'a> {
    nodes: &'a Nodes,
    /// `None` if no label tells pools apart.
    pub key: Option<&'a str>,
}

pub(crate) struct Group<'a> {
    pub key: Option<&'a str>,
    /// `None` for the nodes that lack the label.
    pub value: Option<&'a str>,
    pub members: Vec<NodeId>,
}

impl<'a> Grouping<'a> {
    pub fn by(name: &'a str, nodes: &'a Nodes) -> Self {
        let key = match name {
            "" | "pool" => nodes.pool_label().map(|(key, _)| &**key),
            "zone" if nodes.labels.contains_key(ZONE) => Some(ZONE),
            key => Some(key),
        };
        Self { nodes, key }
    }

    /// Groups and their members are in the order of their names. The nodes without the label come last.
    pub fn split(&self, among: &NodeSet) -> Vec<Group<'a>> {
        let column = self.key.and_then(|key| self.nodes.labels.get(key));
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in self.nodes.in_order(among) {
            let value = column.and_then(|column| column.value_of(node));
            groups.entry((value.is_none(), value)).or_default().push(node);
        }
        groups.into_iter().map(|((_, value), members)| Group { key: self.key, value, members }).collect()
    }
}

impl<'a> Group<'a> {
    /// No label's value has a space, so the names that are made up cannot be mistaken for one.
    pub fn name(&self) -> &'a str {
        match (self.key, self.value) {
            (None, _) => "all nodes",
            (_, None) => "other nodes",
            (_, Some("")) => "empty value",
            (_, Some(value)) => value,
        }
    }
}
