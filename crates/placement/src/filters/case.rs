//! What every filter is given.

use berth_k8s::{PluginArgs, Pod};
use berth_model::forecast::Cause;

use super::{Barrier, Check};
use crate::{
    gates::{Budget, Gate, Scope},
    snapshot::{Footprint, Load, NodeId, NodeSet, Nodes, PodInfo, Snapshot},
};

/// A pod that looks for a node.
pub(crate) struct IncomingPod {
    pub pod: Pod,
    pub footprint: Footprint,
    /// Whether its spread constraints are those that the scheduler has built in.
    pub has_system_spread: bool,
    /// The nodes that Kueue has picked for it.
    pub pinned: Option<NodeSet>,
}

impl IncomingPod {
    pub fn new(pod: Pod) -> Self {
        Self { footprint: Footprint::of(&pod), pod, has_system_spread: false, pinned: None }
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
    /// The nodes to judge.
    pub among: &'a NodeSet,
    pub workload: &'a [IncomingPod],
    /// The position in `workload` of the set being judged.
    pub set: usize,
    pub when: When,
}

impl<'a> Case<'a> {
    /// The same pods on other nodes.
    pub fn on<'b>(&self, snapshot: &'b Snapshot, among: &'b NodeSet) -> Case<'b>
    where
        'a: 'b,
    {
        Case { snapshot, among, ..*self }
    }

    pub fn incoming(&self) -> &'a IncomingPod {
        &self.workload[self.set]
    }

    pub fn pod(&self) -> &'a Pod {
        &self.incoming().pod
    }

    pub fn namespace(&self) -> &'a str {
        &self.pod().metadata.namespace
    }

    pub fn nodes(&self) -> &'a Nodes {
        &self.snapshot.nodes
    }

    /// What the scheduler's configuration says of one plugin.
    pub fn args(&self, plugin: &str) -> Option<&'a PluginArgs> {
        self.snapshot.profile(&self.pod().spec)?.args(plugin)
    }

    pub fn load(&self) -> &'a Load {
        match self.when {
            When::Now => &self.snapshot.load,
            When::Vacated => &self.snapshot.daemon_load,
        }
    }

    /// The pods of a namespace that hold room, each with its node.
    pub fn neighbours(&self, namespace: &str) -> impl Iterator<Item = (NodeId, &'a PodInfo)> + use<'a> {
        let when = self.when;
        let staying = self.snapshot.pods.within(namespace).filter(move |(_, pod)| when == When::Now || pod.is_daemon);
        staying.filter_map(|(_, pod)| Some((pod.seat()?, pod)))
    }

    /// An answer for each of the workload's sets.
    pub fn per_set<T>(&self, answer: impl Fn(&IncomingPod) -> T) -> Vec<T> {
        self.workload.iter().map(answer).collect()
    }

    /// Rules out every node but those that `pass`.
    pub(super) fn barrier(&self, cause: Cause, pass: &NodeSet) -> Barrier {
        Barrier { cause, nodes: self.among - pass }
    }

    /// Keeps the pod apart from the pods that `clash` with it: those of one namespace, or else of all.
    pub(super) fn apart_from(
        &self,
        scope: Scope,
        only: Option<&'a str>,
        clash: impl Fn(&Footprint) -> bool + 'a,
    ) -> Check<'a> {
        let reaches = move |namespace: &str| only.is_none_or(|only| only == namespace);
        let namespaces = self.snapshot.pods.namespaces().filter(|namespace| reaches(namespace));
        let neighbours = namespaces.flat_map(|namespace| self.neighbours(namespace));
        let occupied = neighbours.filter(|(_, pod)| clash(&pod.footprint)).map(|(node, _)| (node, 1));
        let clashes = self.per_set(|other| clash(&other.footprint));
        let gate = Gate::Budget(Budget::exclusion(scope, self.nodes(), occupied, clashes, self.set));
        Check::new(gate, move |namespace, pod| (reaches(namespace) && clash(&pod.footprint)).into())
    }
}
