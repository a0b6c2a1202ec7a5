//! Nodes told apart by their pool, or by one label.

use std::collections::BTreeMap;

use crate::{
    snapshot::{NodeId, NodeSet, Nodes},
    well_known::ZONE,
};

#[derive(Clone, Copy)]
pub(crate) enum Grouping<'a> {
    Pool,
    Label(&'a str),
}

pub(crate) struct Group<'a> {
    /// `None` for the nodes that lack the label.
    pub value: Option<&'a str>,
    pub members: Vec<NodeId>,
    grouping: Grouping<'a>,
}

impl<'a> Grouping<'a> {
    pub fn by(name: &'a str, nodes: &Nodes) -> Self {
        match name {
            "" | "pool" => Self::Pool,
            "zone" if nodes.labels.contains_key(ZONE) => Self::Label(ZONE),
            key => Self::Label(key),
        }
    }

    pub fn key(self, nodes: &Nodes) -> Option<&'a str> {
        if let Self::Label(key) = self { Some(key) } else { nodes.pools_named_by() }
    }

    /// Groups and their members are in the order of their names. The nodes without the label come last.
    pub fn split(self, nodes: &'a Nodes, among: &NodeSet) -> Vec<Group<'a>> {
        let column = if let Self::Label(key) = self { nodes.labels.get(key) } else { Some(&nodes.pools) };
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in nodes.in_order(among) {
            let value = column.and_then(|column| column.value_of(node));
            groups.entry((value.is_none(), value)).or_default().push(node);
        }
        groups.into_iter().map(|((_, value), members)| Group { value, members, grouping: self }).collect()
    }
}

impl<'a> Group<'a> {
    /// No label's value has a space, so the names that are made up cannot be mistaken for one.
    pub fn name(&self) -> &'a str {
        match self.value {
            None => "other nodes",
            Some("") => "empty value",
            Some(value) => value,
        }
    }

    /// As `KEY=VALUE`.
    pub fn selector(&self, nodes: &Nodes) -> Option<String> {
        let (key, value) = match self.grouping {
            Grouping::Pool => nodes.pool_label(self.value?)?,
            Grouping::Label(key) => (key, self.value?),
        };
        Some(format!("{key}={value}"))
    }
}
