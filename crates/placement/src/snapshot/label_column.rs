use std::sync::Arc;

use imbl::{HashMap, Vector};

use super::node_set::{Column, NodeId, NodeSet};

/// One label across all nodes. Each distinct value has a small number, its domain.
#[derive(Clone, Debug, Default)]
pub(crate) struct LabelColumn {
    /// A node's domain plus one; zero where it lacks the label.
    codes: Column<u32>,
    /// There may be one for each node, and a forecast that adds a node copies the column.
    domains: Vector<Domain>,
    by_value: HashMap<Arc<str>, usize>,
    vacant: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
struct Domain {
    value: Arc<str>,
    nodes: usize,
}

impl LabelColumn {
    pub fn domain_of(&self, node: NodeId) -> Option<usize> {
        (self.codes.get(node) as usize).checked_sub(1)
    }

    /// Those of `among` whose domain, or lack of one, passes `test`.
    pub fn select(&self, among: &NodeSet, test: impl Fn(Option<usize>) -> bool) -> NodeSet {
        among.select_by(self.codes.as_slice(), |code| test((code as usize).checked_sub(1)))
    }

    pub fn domain_named(&self, value: &str) -> Option<usize> {
        self.by_value.get(value).copied()
    }

    pub fn value_of(&self, node: NodeId) -> Option<&str> {
        self.domain_of(node).map(|domain| self.value(domain))
    }

    pub fn value(&self, domain: usize) -> &str {
        &self.domains[domain].value
    }

    /// One more than the highest domain.
    pub fn domain_count(&self) -> usize {
        self.domains.len()
    }

    /// Each value with its number of nodes.
    pub fn values(&self) -> impl Iterator<Item = (&str, usize)> {
        self.domains.iter().filter(|domain| domain.nodes > 0).map(|domain| (&*domain.value, domain.nodes))
    }

    pub fn is_empty(&self) -> bool {
        self.by_value.is_empty()
    }

    pub fn set(&mut self, node: NodeId, value: Option<&str>) {
        if let Some(old) = self.domain_of(node) {
            let domain = &mut self.domains[old];
            domain.nodes -= 1;
            if domain.nodes == 0 {
                self.by_value.remove(&std::mem::take(&mut domain.value));
                self.vacant.push(old);
            }
        }
        *self.codes.get_mut(node) = value.map_or(0, |value| {
            let new = self.domain_named(value).unwrap_or_else(|| self.open_domain(value));
            self.domains[new].nodes += 1;
            new as u32 + 1
        });
    }

    fn open_domain(&mut self, value: &str) -> usize {
        let domain = self.vacant.pop().unwrap_or_else(|| {
            self.domains.push_back(Domain::default());
            self.domains.len() - 1
        });
        self.domains[domain].value = value.into();
        self.by_value.insert(self.domains[domain].value.clone(), domain);
        domain
    }
}
