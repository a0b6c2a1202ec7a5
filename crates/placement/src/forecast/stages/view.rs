//! The cluster that a workload's pods would meet.

use std::{borrow::Cow, collections::HashSet, iter::once};

use berth_k8s::{Object, PersistentVolumeClaim};
use itertools::Itertools;

use super::admit_pod;
use crate::{pod_set::PodSet, snapshot::Snapshot};

/// Its present pods give way, its controller's claims are there, and pods that have preempted hold the room that they
/// cleared.
pub(in crate::forecast) fn view<'a>(today: &'a Snapshot, sets: &[PodSet]) -> Cow<'a, Snapshot> {
    let Some(first) = sets.first() else { return Cow::Borrowed(today) };
    let own = &first.pod.metadata;
    let nominees = today.nominees().collect_vec();
    if nominees.is_empty() && sets.iter().all(|set| set.replaces.is_empty() && set.claims.is_empty()) {
        return Cow::Borrowed(today);
    }
    let priority = sets.iter().map(|set| admit_pod(set, today).0.footprint.priority).min();
    let replaced: HashSet<_> = sets.iter().flat_map(|set| &set.replaces).collect();
    let kept: HashSet<_> = sets.iter().flat_map(|set| &set.keeps).collect();
    Cow::Owned(today.changed(|index| {
        for name in &replaced {
            if kept.contains(name) { index.pin(&own.namespace, name) } else { index.evict(&own.namespace, name) }
        }
        for claim in sets.iter().flat_map(|set| &set.claims) {
            if today.get::<PersistentVolumeClaim>(&own.namespace, &claim.metadata.name).is_none() {
                let mut claim = PersistentVolumeClaim { is_new: true, ..claim.clone() };
                claim.metadata.namespace.clone_from(&own.namespace);
                index.apply(Object::PersistentVolumeClaim(claim.into()));
            }
        }
        for pod in nominees.into_iter().filter(|pod| Some(pod.spec.priority.unwrap_or_default()) >= priority) {
            let name = &pod.metadata.name;
            let is_own = pod.metadata.namespace == own.namespace && (*name == own.name || replaced.contains(name));
            if let Some(node) = today.nodes.find(&pod.status.nominated_node_name).filter(|_| !is_own) {
                index.land(name, pod, once(node));
            }
        }
    }))
}
