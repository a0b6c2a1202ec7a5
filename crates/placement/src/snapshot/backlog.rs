//! The pods that wait for a node, in groups that are alike.

use std::{
    hash::Hash,
    sync::{Arc, OnceLock},
};

use berth_k8s::Pod;
use imbl::OrdMap;
use itertools::Itertools;

use super::{Index, Namespaced, PodInfo, Snapshot};
use crate::{classes::classes, effort};

#[derive(Clone, Default)]
pub(super) struct Backlog {
    /// Those that have preempted, and wait for their victims to go.
    nominees: Namespaced<Arc<Pod>>,
    by_namespace: OrdMap<Arc<str>, Groups>,
    all: Groups,
}

/// Copies of a snapshot share them until one of their pods changes.
type Groups = Arc<OnceLock<Vec<Pending>>>;

/// So many pods of a group.
pub(crate) type Rival<'a> = (usize, &'a Pending);

/// Pods of one controller that ask for the same, and have come equally far with the scheduler.
#[derive(Clone)]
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

    /// Whether any node that has no room for a pod of `other` has none for one of these.
    pub fn needs_no_less_than(&self, other: &Self) -> bool {
        let (own, others) = (&self.info.footprint, &other.info.footprint);
        others.ports.is_empty() && others.requests.iter().all(|(resource, amount)| own.request(resource) >= *amount)
    }

    /// Whether a waiting pod could stand in for one of these, whoever made it.
    pub fn is_like(&self, pod: &Pod, info: &PodInfo) -> bool {
        self.info.likeness() == info.likeness()
            && self.pod.metadata.namespace == pod.metadata.namespace
            && self.pod.status.nominated_node_name == pod.status.nominated_node_name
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
        self.backlog.all.get_or_init(|| {
            let groups = self.backlog.by_namespace.iter();
            let groups = groups.flat_map(|(namespace, groups)| groups.get_or_init(|| self.pending_in(namespace)));
            classes(groups.cloned(), |group| Arc::as_ptr(&group.info.constraints)).into_iter().concat()
        })
    }

    /// What `serve` has lately made of the same rivals in this snapshot, or else makes now.
    pub(crate) fn after(&self, rivals: &[Rival], serve: impl FnOnce() -> Self) -> Self {
        let key = rivals.iter().map(|(pods, group)| (*pods, Arc::as_ptr(&group.pod).addr())).collect();
        // One that shared this snapshot's sequels would keep itself alive.
        let sequel = self.sequels.get_or(key, || {
            let sequel = serve().renewed();
            // Once the budget has run out it is only half done, and must serve no other forecast.
            if effort::is_spent() { Err(Box::new(sequel)) } else { Ok(sequel) }
        });
        sequel.unwrap_or_else(|hasty| *hasty)
    }

    fn pending_in(&self, namespace: &str) -> Vec<Pending> {
        let pods =
            self.waiting.within(namespace).filter_map(|(name, pod)| Some((pod, self.pods.get(namespace, name)?)));
        let groups = classes(pods, |(pod, info)| group_of(pod, info)).into_iter().filter_map(|pods| {
            let &(pod, info) = pods.first()?;
            Some(Pending { pod: pod.clone(), info: info.clone(), pods: pods.len() })
        });
        groups.collect()
    }
}

impl Index {
    pub(super) fn set_waiting(&mut self, namespace: &str, name: &str, pod: Option<Arc<Pod>>) {
        let Snapshot { waiting, backlog, .. } = &mut self.snapshot;
        if waiting.set(namespace, name, pod.clone()).is_some() || pod.is_some() {
            match waiting.within(namespace).next() {
                Some(_) => backlog.by_namespace.insert(namespace.into(), Groups::default()),
                None => backlog.by_namespace.remove(namespace),
            };
            backlog.all = Groups::default();
            backlog.nominees.set(namespace, name, pod.filter(|pod| !pod.status.nominated_node_name.is_empty()));
        }
    }
}
