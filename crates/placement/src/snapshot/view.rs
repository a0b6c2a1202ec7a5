//! Views: a snapshot with cheap changes.

use std::sync::Arc;

use berth_k8s::{Kind, Node, Object, Pod};
use jiff::Timestamp;

use super::{Index, NodeId, NodeSet, PodInfo, Snapshot};

impl FromIterator<Object> for Snapshot {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        Self::default().with(objects)
    }
}

impl Snapshot {
    /// A copy that also holds `objects`.
    #[must_use]
    pub fn with(&self, objects: impl IntoIterator<Item = Object>) -> Self {
        self.changed(|index| objects.into_iter().for_each(|object| index.apply(object)))
    }

    /// The same, with start times counted from `now`.
    #[must_use]
    pub fn at(self, now: Timestamp) -> Self {
        Self { now: Timestamp::from_second(now.as_second()).ok(), ..self }.renewed()
    }

    /// The same with just these nodes cordoned.
    pub(crate) fn with_cordons(mut self, cordoned: NodeSet) -> Self {
        Arc::make_mut(&mut self.nodes).cordoned = cordoned;
        self.renewed()
    }

    /// It forgets what was worked out before a change.
    pub(super) fn renewed(self) -> Self {
        Self { sequels: Arc::default(), ..self }
    }

    /// A copy without some pods, each by its namespace and name.
    #[must_use]
    pub fn without_pods<'a>(&self, pods: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.changed(|index| pods.into_iter().for_each(|(namespace, name)| index.evict(namespace, name)))
    }

    /// A copy with nodes that do not exist, each with the pod that it comes with. Their sizes are not remembered as seen.
    pub(crate) fn imagine(&self, nodes: impl IntoIterator<Item = (Node, Option<Pod>)>) -> Self {
        self.changed(|index| {
            for (node, pod) in nodes {
                index.set_node(&node.metadata.name, Some(&node));
                let nodes = Arc::make_mut(&mut index.snapshot.nodes);
                nodes.find(&node.metadata.name).into_iter().for_each(|node| nodes.imagined.set(node, true));
                pod.into_iter().for_each(|pod| index.apply(Object::Pod(pod.into())));
            }
        })
    }

    pub(crate) fn changed(&self, change: impl FnOnce(&mut Index)) -> Self {
        let mut index = Index::resume(self.clone());
        change(&mut index);
        index.snapshot.renewed()
    }
}

impl Index {
    pub(crate) fn evict(&mut self, namespace: &str, name: &str) {
        self.free_devices(namespace, name);
        self.remove(Kind::Pod, namespace, name);
    }

    /// From here on the pod stays however long one waits, as a DaemonSet's does.
    pub(crate) fn pin(&mut self, namespace: &str, name: &str) {
        if let Some(pod) = self.snapshot.pods.get(namespace, name).cloned() {
            self.set_info(namespace, name, Some(PodInfo { is_daemon: true, ..pod }));
        }
    }

    /// Puts a pod on a node, from wherever it was.
    pub(crate) fn relocate(&mut self, namespace: &str, name: &str, pod: &PodInfo, node: NodeId) {
        self.set_info(namespace, name, Some(PodInfo { node: Some(node), ..pod.clone() }));
    }

    /// Puts a copy of a pod on each of `nodes`. No real pod has a slash in its name.
    pub(crate) fn land(&mut self, name: &str, pod: &Pod, nodes: impl Iterator<Item = NodeId>) {
        let info = self.info(pod);
        for (number, node) in nodes.enumerate() {
            self.relocate(&pod.metadata.namespace, &format!("{name}/{number}"), &info, node);
        }
    }
}
