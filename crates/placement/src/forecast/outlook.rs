//! What a forecast answers.

use berth_model::{
    forecast::{Cause, Finding, Nearness, PoolAnswer, Room, ScaleUp, Verdict, Victim},
    taints::Taint,
};

use super::Aftermath;
use crate::{
    filters::Barrier,
    pod_set::PodSet,
    snapshot::{NodeId, NodeSet, Nodes},
};

/// A forecast with its nodes still as sets. Its methods need the snapshot that it was made from.
#[derive(Clone, Debug)]
pub struct Outlook {
    pub verdict: Verdict,
    pub sets: Vec<SetOutlook>,
    pub scale_up: Vec<ScaleUp>,
    pub victims: Vec<Victim>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub aftermath: Aftermath,
}

#[derive(Clone, Debug)]
pub struct SetOutlook {
    pub name: String,
    pub verdict: Verdict,
    pub count: u32,
    pub placed: u32,
    /// Why the nodes do not take the rest.
    pub shortage: Option<String>,
    /// The same without the set's name and count, where it can be said so.
    pub reason: Option<String>,
    pub feasible: NodeSet,
    /// Nodes that would be feasible if other workloads left.
    pub busy: NodeSet,
    pub room: Room,
    /// Empty if today's nodes hold all that the set may come to.
    pub pools: Vec<PoolAnswer>,
    /// For a set that starts only once others have completed.
    pub step: Option<u32>,
    /// In the scheduler's order.
    pub(super) refused: Vec<Barrier>,
    pub(super) landing: Vec<(NodeId, u32)>,
    /// The nodes that the scheduler could as well pick. Empty if it has no choice.
    pub(super) alternatives: NodeSet,
}

impl SetOutlook {
    /// The nodes that would take a pod, now or if other workloads left.
    pub fn possible(&self) -> NodeSet {
        let mut nodes = self.busy.clone();
        nodes |= &self.feasible;
        nodes
    }

    /// The taints that keep its pods off nodes which they select.
    pub fn barring_taints(&self) -> impl Iterator<Item = &Taint> {
        let mut unselected = NodeSet::default();
        for barrier in self.refused.iter().filter(|barrier| barrier.cause.filter().nearness() == Nearness::Elsewhere) {
            unselected |= &barrier.nodes;
        }
        self.refused.iter().filter_map(move |barrier| match &barrier.cause {
            Cause::Taint { taint } if !(&barrier.nodes - &unselected).is_empty() => Some(taint),
            _ => None,
        })
    }

    /// Takes back the placement, since nothing is going to be placed.
    pub fn withdraw(&mut self, verdict: Verdict) {
        (self.verdict, self.placed, self.shortage, self.room.growth) = (verdict, 0, None, None);
        self.reason = None;
        self.land_nowhere();
    }

    pub(super) fn forget_nodes(&mut self) {
        (self.feasible, self.busy, self.room, self.pools, self.refused) = Default::default();
    }

    pub(super) fn land_nowhere(&mut self) {
        self.landing.clear();
        self.alternatives = NodeSet::default();
    }

    /// Where all its pods have room, each goes to the node that Kueue has picked.
    pub(super) fn land_as_pinned(&mut self, set: &PodSet, nodes: &Nodes) {
        if !set.pinned.is_empty() && set.pinned_pods() == self.placed {
            self.landing = NodeId::tally(set.pins(nodes));
            self.alternatives = NodeSet::default();
        }
    }

    /// Whether it lacks nodes, and not only quota.
    pub(super) fn is_short(&self) -> bool {
        self.verdict == Verdict::Unschedulable || (self.verdict == Verdict::Waits && self.reason.is_some())
    }

    /// The nodes that may get one of its pods.
    pub(super) fn destinations(&self) -> NodeSet {
        let mut nodes: NodeSet = self.landing.iter().map(|(node, _)| *node).collect();
        nodes |= &self.alternatives;
        nodes
    }
}
