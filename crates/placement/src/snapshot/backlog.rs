//! The pods that wait for a node, in groups that are alike.

use std::{
    hash::Hash,
    sync::{Arc, OnceLock},
};

use berth_k8s::Pod;
use itertools::Itertools;

use super::{Index, Namespaced, PodInfo, Snapshot};
use crate::classes::classes;

#[derive(Clone, Default)]
pub(super) struct Backlog {
    /// Those that have preempted, and wait for their victims to go.
    nominees: Namespaced<Arc<Pod>>,
    /// Copies of a snapshot share them until a waiting pod changes.
    groups: Arc<OnceLock<Vec<Pending>>>,
}

/// Pods of one controller that ask for the same, and have come equally far with the scheduler.
pub(crate) struct Pending {
    /// The first of them by name.
    pub pod: Arc<Pod>,
    pub info: PodInfo,
    pub pods: usize,
}

impl Pending {
    /// Whether the same nodes suit both, whatever runs on them.
    pub fn has_wishes_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info.constraints, &other.info.constraints)
    }

    /// Whether a waiting pod is one of these.
    pub fn includes(&self, pod: &Pod, info: &PodInfo) -> bool {
        group_of(&self.pod, &self.info) == group_of(pod, info)
    }
}

fn group_of<'a>(pod: &'a Pod, info: &'a PodInfo) -> impl Hash + Eq + 'a {
    let progress = (&pod.status.nominated_node_name, pod.scheduling_failure().is_some());
    (&pod.metadata.namespace, info.controller.as_ref().ok_or(&pod.metadata.name), info.likeness(), progress)
}

impl Snapshot {
    pub(crate) fn nominees(&self) -> impl Iterator<Item = &Pod> {
        self.backlog.nominees.values().map(|pod| &**pod)
    }

    /// Those with the same wishes stand together.
    pub(crate) fn pending(&self) -> &[Pending] {
        self.backlog.groups.get_or_init(|| {
            let pods = self.waiting.values();
            let pods = pods.filter_map(|pod| Some((pod, self.pods.get(&pod.metadata.namespace, &pod.metadata.name)?)));
            let groups = classes(pods, |(pod, info)| group_of(pod, info)).into_iter().filter_map(|pods| {
                let &(pod, info) = pods.first()?;
                Some(Pending { pod: pod.clone(), info: info.clone(), pods: pods.len() })
            });
            classes(groups, |group| Arc::as_ptr(&group.info.constraints)).into_iter().concat()
        })
    }
}

impl Index {
    pub(super) fn set_waiting(&mut self, namespace: &str, name: &str, pod: Option<Arc<Pod>>) {
        let Snapshot { waiting, backlog, .. } = &mut self.snapshot;
        if waiting.set(namespace, name, pod.clone()).is_some() || pod.is_some() {
            backlog.groups = Arc::default();
            backlog.nominees.set(namespace, name, pod.filter(|pod| !pod.status.nominated_node_name.is_empty()));
        }
    }
}
