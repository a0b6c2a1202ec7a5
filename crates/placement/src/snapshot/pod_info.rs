use std::sync::Arc;

use berth_k8s::{Owner, Recipe};
use berth_model::workload::PodPhase;
use jiff::Timestamp;

use super::{Constraints, Footprint, Labels, Namespaced, NodeId, Nodes};

/// A pod that exists, cut down to what filters read. Pods that are alike share nearly all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct PodInfo {
    pub phase: PodPhase,
    pub is_ready: bool,
    /// In Unix seconds, which fit in what would be padding.
    pub(super) crashing_until: u32,
    /// When the kubelet took it, in Unix seconds. One that it has yet to take is the youngest.
    pub(crate) started: u32,
    pub recipe: Arc<Recipe>,
    pub labels: Arc<Labels>,
    pub controller: Option<Arc<Owner>>,
    pub(crate) is_daemon: bool,
    /// Whether it has no time limit, and a controller that replaces it. Kept here, so a scan of all pods reads no more.
    pub(crate) is_service: bool,
    pub(crate) node: Option<NodeId>,
    pub(crate) footprint: Arc<Footprint>,
    pub(crate) constraints: Arc<Constraints>,
}

impl PodInfo {
    pub fn node_name<'a>(&self, nodes: &'a Nodes) -> Option<&'a str> {
        self.node.map(|node| &**nodes.name(node))
    }

    pub fn has_node(&self) -> bool {
        self.node.is_some()
    }

    pub fn started(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.started.into()).ok().filter(|_| self.started != u32::MAX)
    }

    /// Whether it requests a GPU or the like, or claims a device that may be one.
    pub fn may_have_gpus(&self) -> bool {
        self.footprint.gpus > 0 || !self.footprint.device_claims.is_empty()
    }

    pub fn is_crashing(&self, now: Timestamp) -> bool {
        now.as_second() < self.crashing_until.into()
    }

    /// The node whose room it holds.
    pub(crate) fn seat(&self) -> Option<NodeId> {
        self.node.filter(|_| !self.has_ended())
    }

    /// Whether it holds a node, and is not about to give it up.
    pub fn is_settled(&self) -> bool {
        self.seat().is_some() && self.phase != PodPhase::Terminating
    }

    /// Whether a controller counts it as available. One of which no kubelet has told anything is taken to be.
    pub(crate) fn is_serving(&self) -> bool {
        self.is_settled() && self.crashing_until == 0 && (self.phase == PodPhase::Running || self.started == u32::MAX)
    }

    pub(crate) fn has_ended(&self) -> bool {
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
        self.selected(namespace, |_| true, test)
    }

    /// The same among those whose labels pass a test, which is by far the cheaper.
    pub fn selected(
        &self,
        namespace: &str,
        by_labels: impl Fn(&Labels) -> bool,
        by_controller: impl Fn(Option<&Owner>) -> bool,
    ) -> impl Iterator<Item = (&str, &PodInfo)> {
        let (mut labels, mut controller) = (LastTest::default(), LastTest::default());
        self.within(namespace).filter(move |(_, pod)| {
            labels.of(Some(&pod.labels), || by_labels(&pod.labels))
                && controller.of(pod.controller.as_ref(), || by_controller(pod.controller.as_deref()))
        })
    }
}

/// One controller's pods are neighbours by name and share their parts, so most need no test of their own.
#[derive(Default)]
struct LastTest(Option<(Option<usize>, bool)>);

impl LastTest {
    fn of<T>(&mut self, part: Option<&Arc<T>>, test: impl FnOnce() -> bool) -> bool {
        let address = part.map(|part| Arc::as_ptr(part).addr());
        self.0.take_if(|(tested, _)| *tested != address);
        self.0.get_or_insert_with(|| (address, test())).1
    }
}
