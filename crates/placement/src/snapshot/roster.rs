//! Which name holds which position in the columns of nodes.

use std::sync::Arc;

use super::NodeId;

/// A forecast that adds a node copies one page of names.
const PAGE: usize = 128;

#[derive(Clone, Default)]
pub(super) struct Roster {
    pages: Vec<Arc<[Arc<str>; PAGE]>>,
    /// In the order of their names.
    by_name: Vec<NodeId>,
    vacant: Vec<NodeId>,
}

impl Roster {
    pub fn name(&self, node: NodeId) -> &Arc<str> {
        &self.pages[node.index() / PAGE][node.index() % PAGE]
    }

    pub fn in_order(&self) -> &[NodeId] {
        &self.by_name
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.rank(name).ok().map(|rank| self.by_name[rank])
    }

    /// One more than the highest position.
    pub fn positions(&self) -> usize {
        self.by_name.len() + self.vacant.len()
    }

    /// For a name that has no position yet.
    pub fn enroll(&mut self, name: &str) -> NodeId {
        let (Ok(rank) | Err(rank)) = self.rank(name);
        let node = self.vacant.pop().unwrap_or(NodeId::at(self.by_name.len()));
        self.rename(node, name.into());
        self.by_name.insert(rank, node);
        node
    }

    pub fn release(&mut self, node: NodeId) {
        if let Ok(rank) = self.rank(self.name(node)) {
            self.by_name.remove(rank);
            self.rename(node, Arc::default());
            self.vacant.push(node);
        }
    }

    fn rank(&self, name: &str) -> Result<usize, usize> {
        self.by_name.binary_search_by(|node| (**self.name(*node)).cmp(name))
    }

    fn rename(&mut self, node: NodeId, name: Arc<str>) {
        if self.pages.len() * PAGE == node.index() {
            self.pages.push(Arc::new(std::array::from_fn(|_| Arc::default())));
        }
        Arc::make_mut(&mut self.pages[node.index() / PAGE])[node.index() % PAGE] = name;
    }
}
