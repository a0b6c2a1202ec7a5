use std::sync::Arc;

use berth_model::{resources::PODS, views::PodPhase};

use super::{Labels, NodeId, Nodes, to_amount};
use crate::api::{Owner, Pod};

/// A pod that exists, cut down to what filters read. Pods that are alike share nearly all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Resident {
    pub phase: PodPhase,
    pub labels: Arc<Labels>,
    pub controller: Option<Arc<Owner>>,
    pub(crate) node: Option<NodeId>,
    pub(crate) footprint: Arc<Footprint>,
}

/// What a pod keeps other pods from having.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint {
    /// Amounts above zero, with one of `pods`.
    pub requests: Vec<(Box<str>, i64)>,
}

impl Resident {
    pub fn node_name<'a>(&self, nodes: &'a Nodes) -> Option<&'a str> {
        self.node.map(|node| &**nodes.name(node))
    }

    /// The node whose room it holds.
    pub(crate) fn seat(&self) -> Option<NodeId> {
        self.node.filter(|_| !matches!(self.phase, PodPhase::Succeeded | PodPhase::Failed))
    }

    /// Whether it belongs to its node, as a DaemonSet's pod or a static pod does.
    pub(crate) fn is_daemon(&self) -> bool {
        self.controller.as_ref().is_some_and(|owner| matches!(owner.kind.as_str(), "DaemonSet" | "Node"))
    }
}

impl Footprint {
    pub fn of(pod: &Pod) -> Self {
        let amounts = pod.requests().into_iter().map(|(name, quantity)| (to_amount(&name, quantity), name));
        let requests =
            amounts.filter(|(amount, name)| *amount > 0 && name != PODS).map(|(amount, name)| (name.into(), amount));
        Self { requests: std::iter::once((PODS.into(), 1)).chain(requests).collect() }
    }

    pub fn request(&self, resource: &str) -> i64 {
        self.requests.iter().find(|(name, _)| **name == *resource).map_or(0, |(_, amount)| *amount)
    }
}
