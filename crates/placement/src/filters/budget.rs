use crate::snapshot::{NodeId, NodeSet};

/// Something that each node has only so much of, and that pods use up.
#[derive(Clone)]
pub(crate) struct Budget {
    /// By node position.
    left: Vec<i64>,
    /// What must be left for the pod to be let in.
    needs: i64,
    /// What one pod of each of the workload's sets uses.
    costs: Vec<i64>,
    own_cost: i64,
}

impl Budget {
    pub fn new(left: Vec<i64>, costs: Vec<i64>, set: usize) -> Self {
        Self { left, needs: costs[set], own_cost: costs[set], costs }
    }

    pub fn left(&self, node: NodeId) -> i64 {
        self.left.get(node.index()).copied().unwrap_or_default()
    }

    pub(super) fn refused(&self, nodes: &NodeSet) -> NodeSet {
        nodes.select(|node| self.left(node) < self.needs)
    }

    pub(super) fn room(&self, node: NodeId) -> u32 {
        match self.left(node).saturating_sub(self.needs) {
            ..0 => 0,
            spare => spare.checked_div(self.own_cost).and_then(|more| u32::try_from(more + 1).ok()).unwrap_or(u32::MAX),
        }
    }

    pub(super) fn spend(&mut self, set: usize, node: NodeId, count: u32) {
        if let Some(left) = self.left.get_mut(node.index()) {
            *left = left.saturating_sub(self.costs[set].saturating_mul(count.into()));
        }
    }
}
