//! kube-scheduler's filter plugins, one file each under its upstream name.
//!
//! Upstream, a plugin stops at a node's first fault. Here each gives one check for each way in which a node can
//! fail, so that every reason is kept. A check is either a [`Barrier`], which no pod's coming or going changes, or
//! a [`Gate`], which opens and shuts as pods are placed.

mod budget;
mod node_affinity;
mod node_resources_fit;
mod node_unschedulable;
mod taint_toleration;

use berth_model::forecast::Cause;

pub(crate) use self::budget::Budget;
use crate::{
    api::Pod,
    snapshot::{Footprint, Load, NodeId, NodeSet, Nodes, Snapshot},
};

/// A pod that looks for a node.
pub(crate) struct Applicant {
    pub pod: Pod,
    pub footprint: Footprint,
}

impl Applicant {
    pub fn new(pod: Pod) -> Self {
        Self { footprint: Footprint::of(&pod), pod }
    }
}

/// Which of today's pods to reckon with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum When {
    Now,
    /// After every pod that can leave has left.
    Vacated,
}

/// One pod set's view of the cluster, with the workload's other sets.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub snapshot: &'a Snapshot,
    pub workload: &'a [Applicant],
    /// The position in `workload` of the set being judged.
    pub set: usize,
    pub when: When,
}

impl<'a> Case<'a> {
    fn applicant(&self) -> &'a Applicant {
        &self.workload[self.set]
    }

    fn pod(&self) -> &'a Pod {
        &self.applicant().pod
    }

    fn nodes(&self) -> &'a Nodes {
        &self.snapshot.nodes
    }

    fn load(&self) -> &'a Load {
        match self.when {
            When::Now => &self.snapshot.load,
            When::Vacated => &self.snapshot.daemon_load,
        }
    }

    /// A number for each of the workload's sets.
    fn per_set(&self, number: impl Fn(&Applicant) -> i64) -> Vec<i64> {
        self.workload.iter().map(number).collect()
    }

    pub fn barriers(&self) -> Vec<Barrier> {
        let filters = [node_unschedulable::barriers, taint_toleration::barriers, node_affinity::barriers];
        filters.into_iter().flat_map(|filter| filter(self)).filter(|barrier| !barrier.nodes.is_empty()).collect()
    }

    /// `allowed` are the nodes that the barriers leave.
    pub fn gates(&self, allowed: &NodeSet) -> Vec<(Cause, Gate)> {
        node_resources_fit::gates(self, allowed)
    }
}

/// A reason, and the nodes that it rules out.
#[derive(Clone, Debug)]
pub(crate) struct Barrier {
    pub cause: Cause,
    pub nodes: NodeSet,
}

/// A check whose answer depends on where other pods are.
#[derive(Clone)]
pub(crate) enum Gate {
    Budget(Budget),
}

impl Gate {
    /// The nodes among `nodes` that it is shut for.
    pub fn refused(&self, nodes: &NodeSet) -> NodeSet {
        match self {
            Self::Budget(budget) => budget.refused(nodes),
        }
    }

    /// How many more pods it would let onto `node` in a row.
    pub fn room(&self, node: NodeId) -> u32 {
        match self {
            Self::Budget(budget) => budget.room(node),
        }
    }

    /// Takes into account that `count` pods of the workload's set `set` were placed on `node`.
    pub fn observe(&mut self, set: usize, node: NodeId, count: u32) {
        match self {
            Self::Budget(budget) => budget.spend(set, node, count),
        }
    }
}
