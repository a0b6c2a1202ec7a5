use std::sync::Arc;

use super::saturated;
use crate::snapshot::{LabelColumn, NodeId, NodeSet, Nodes};

/// Something that there is only so much of, and that pods use up: a resource, or the absence of a pod to avoid.
#[derive(Clone)]
pub(crate) struct Budget {
    scope: Scope,
    /// By domain.
    left: Vec<i64>,
    /// What must be left for the pod to be let in.
    needs: i64,
    /// What one pod of each of the workload's sets uses.
    costs: Vec<i64>,
    own_cost: i64,
}

/// Which nodes share one domain of a budget.
#[derive(Clone)]
pub(crate) enum Scope {
    Node,
    /// Those with the same value. A node without the label is in no domain, and is always let in.
    Label(Arc<LabelColumn>),
    Cluster,
}

impl Scope {
    fn domain_of(&self, node: NodeId) -> Option<usize> {
        match self {
            Self::Node => Some(node.index()),
            Self::Label(column) => column.domain_of(node),
            Self::Cluster => Some(0),
        }
    }
}

impl Budget {
    /// `free` is by node position. The pod needs what a pod of the set `set` costs.
    pub fn resource(free: Vec<i64>, costs: Vec<i64>, set: usize) -> Self {
        Self { scope: Scope::Node, left: free, needs: costs[set], own_cost: costs[set], costs }
    }

    /// The same for what the nodes of a domain share. `left` is by domain.
    pub fn shared(domains: Arc<LabelColumn>, left: Vec<i64>, costs: Vec<i64>, set: usize) -> Self {
        Self { scope: Scope::Label(domains), ..Self::resource(left, costs, set) }
    }

    /// Shut for every domain that holds one of `occupied`, or a pod of a set that `clashes`.
    pub fn exclusion(
        scope: Scope,
        nodes: &Nodes,
        occupied: impl Iterator<Item = (NodeId, u32)>,
        clashes: Vec<bool>,
        set: usize,
    ) -> Self {
        let domains = match &scope {
            Scope::Node => nodes.positions(),
            Scope::Label(column) => column.domain_count(),
            Scope::Cluster => 1,
        };
        let mut left = vec![0; domains];
        for (node, pods) in occupied {
            scope.domain_of(node).into_iter().for_each(|domain| left[domain] -= i64::from(pods));
        }
        let costs: Vec<_> = clashes.into_iter().map(i64::from).collect();
        Self { scope, left, needs: 0, own_cost: costs[set], costs }
    }

    pub fn is_local(&self) -> bool {
        matches!(self.scope, Scope::Node)
    }

    pub fn is_resource(&self) -> bool {
        self.needs > 0
    }

    pub fn cost(&self, set: usize) -> i64 {
        self.costs[set]
    }

    pub fn left(&self, node: NodeId) -> i64 {
        self.scope.domain_of(node).map_or(i64::MAX, |domain| self.left.get(domain).copied().unwrap_or_default())
    }

    pub fn room(&self, node: NodeId) -> u32 {
        self.room_after(node, 0)
    }

    /// The room if `spent` more were used up on `node`.
    pub fn room_after(&self, node: NodeId, spent: i64) -> u32 {
        match self.left(node).saturating_sub(spent).saturating_sub(self.needs) {
            ..0 => 0,
            spare => spare.checked_div(self.own_cost).map_or(u32::MAX, |more| saturated(more.saturating_add(1))),
        }
    }

    pub(super) fn refused(&self, nodes: &NodeSet) -> NodeSet {
        match &self.scope {
            // As `left < needs`, which is never negative. Every x86 processor tests signs several at a time.
            Scope::Node => nodes.select_by(&self.left, |left| (left | left.wrapping_sub(self.needs)) < 0),
            Scope::Label(column) => {
                column.select(nodes, |own| own.is_some_and(|domain| self.left[domain] < self.needs))
            }
            Scope::Cluster => nodes.select(|node| self.left(node) < self.needs),
        }
    }

    pub(super) fn spend(&mut self, set: usize, node: NodeId, pods: i64) {
        self.refund(node, -self.costs[set].saturating_mul(pods));
    }

    pub fn refund(&mut self, node: NodeId, amount: i64) {
        if let Some(left) = self.scope.domain_of(node).and_then(|domain| self.left.get_mut(domain)) {
            *left = left.saturating_add(amount);
        }
    }
}
