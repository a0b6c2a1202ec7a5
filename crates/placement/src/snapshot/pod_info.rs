use std::sync::Arc;

use berth_k8s::{Disk, HostPort, Owner, Pod, PodTerm, Volume};
use berth_model::{resources::PODS, workload::PodPhase};
use jiff::Timestamp;

use super::{Constraints, Labels, Namespaced, NodeId, Nodes, to_amount};

/// A pod that exists, cut down to what filters read. Pods that are alike share nearly all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct PodInfo {
    pub phase: PodPhase,
    pub is_ready: bool,
    /// In Unix seconds, which fit in what would be padding.
    pub(super) crashing_until: u32,
    pub labels: Arc<Labels>,
    pub controller: Option<Arc<Owner>>,
    pub(crate) is_daemon: bool,
    pub(crate) node: Option<NodeId>,
    pub(crate) footprint: Arc<Footprint>,
    pub(crate) constraints: Arc<Constraints>,
}

/// What a pod keeps other pods from having.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint {
    /// Amounts above zero, with one of `pods`.
    pub requests: Vec<(Box<str>, i64)>,
    pub priority: i32,
    pub ports: Box<[HostPort]>,
    /// The names of its claims, in its own namespace.
    pub claims: Box<[String]>,
    pub disks: Box<[Disk]>,
    /// Each term names its namespaces.
    pub anti_affinity: Box<[PodTerm]>,
}

impl PodInfo {
    pub fn node_name<'a>(&self, nodes: &'a Nodes) -> Option<&'a str> {
        self.node.map(|node| &**nodes.name(node))
    }

    pub fn is_crashing(&self, now: Timestamp) -> bool {
        now.as_second() < self.crashing_until.into()
    }

    /// The node whose room it holds.
    pub(crate) fn seat(&self) -> Option<NodeId> {
        self.node.filter(|_| !self.has_ended())
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.phase, PodPhase::Succeeded | PodPhase::Failed)
    }
}

impl Namespaced<PodInfo> {
    /// A namespace's pods whose controller, or lack of one, passes a test.
    pub fn controlled_by(
        &self,
        namespace: &str,
        test: impl Fn(Option<&Owner>) -> bool,
    ) -> impl Iterator<Item = (&str, &PodInfo)> {
        // One controller's pods are neighbours by name and share their owner, so most need no test of their own.
        let mut last = None;
        self.within(namespace).filter(move |(_, pod)| {
            let owner = pod.controller.as_ref().map(|owner| Arc::as_ptr(owner).addr());
            last.take_if(|(tested, _)| *tested != owner);
            last.get_or_insert_with(|| (owner, test(pod.controller.as_deref()))).1
        })
    }
}

impl Footprint {
    pub fn of(pod: &Pod) -> Self {
        let amounts = pod.requests().into_iter().map(|(name, quantity)| (to_amount(&name, quantity), name));
        let requests =
            amounts.filter(|(amount, name)| *amount > 0 && name != PODS).map(|(amount, name)| (name.into(), amount));
        let volumes = || pod.spec.volumes.iter();
        Self {
            requests: std::iter::once((PODS.into(), 1)).chain(requests).collect(),
            priority: pod.spec.priority.unwrap_or_default(),
            ports: pod.spec.host_ports().collect(),
            claims: volumes().filter_map(|volume| volume.claim_name(&pod.metadata.name)).collect(),
            disks: volumes().filter_map(Volume::disk).collect(),
            anti_affinity: pod
                .spec
                .anti_affinity()
                .iter()
                .map(|term| term.declared_in(&pod.metadata.namespace))
                .collect(),
        }
    }

    pub fn request(&self, resource: &str) -> i64 {
        self.requests.iter().find(|(name, _)| **name == *resource).map_or(0, |(_, amount)| *amount)
    }
}
