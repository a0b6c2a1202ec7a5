//! The pods that look for a node once the nodes have changed.

use std::{cmp::Reverse, sync::Arc};

use berth_model::{
    resources::{self, CPU},
    workload::PodPhase,
};
use itertools::Itertools;

use super::changes::Changes;
use crate::{
    classes::classes,
    snapshot::{PodInfo, Snapshot},
};

/// Why a pod looks for a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Need {
    Removed,
    Pending,
    Cordoned,
}

/// Pods that are alike, and have one controller or else the same labels.
pub(super) struct Seekers<'a> {
    pub need: Need,
    pub namespace: &'a str,
    /// By name. There is at least one.
    pub pods: Vec<(&'a str, &'a PodInfo)>,
}

impl<'a> Seekers<'a> {
    pub fn first(&self) -> (&'a str, &'a PodInfo) {
        self.pods[0]
    }

    pub fn is_lost(&self) -> bool {
        self.need != Need::Pending && self.first().1.controller.is_none()
    }
}

/// In their turns, which go by priority and then by size. Those that ask for the same share one. Those of cordoned nodes
/// come late, since they run on for now, and last come those that someone has to start again.
pub(super) fn turns<'a>(today: &'a Snapshot, changes: &Changes) -> Vec<Vec<Seekers<'a>>> {
    let need = |pod: &PodInfo| match pod.seat() {
        _ if pod.is_daemon || pod.phase == PodPhase::Terminating => None,
        Some(node) if changes.removed.contains(node) => Some(Need::Removed),
        Some(node) => changes.cordoned.contains(node).then_some(Need::Cordoned),
        None => (pod.phase == PodPhase::Pending && pod.constraints.gates.is_empty()).then_some(Need::Pending),
    };
    let groups = today.pods.namespaces().flat_map(|namespace| {
        let pods = today.pods.within(namespace).filter_map(|(name, pod)| Some((need(pod)?, (name, pod))));
        let groups = classes(pods, |(need, (_, pod))| {
            (*need, pod.controller.as_ref().map(Arc::as_ptr).ok_or(Arc::as_ptr(&pod.labels)), pod.likeness())
        });
        groups.into_iter().map(move |pods| Seekers {
            need: pods[0].0,
            namespace,
            pods: pods.into_iter().map(|(_, pod)| pod).collect(),
        })
    });
    let turns = classes(groups, |group| (group.need, group.is_lost(), group.first().1.likeness()));
    let rank = |group: &Seekers| {
        let footprint = &group.first().1.footprint;
        let gpus = footprint.requests.iter().find(|(name, _)| resources::is_accelerator(name)).map(|(_, gpus)| *gpus);
        let size = Reverse((gpus, footprint.request(CPU)));
        (group.is_lost(), group.need == Need::Cordoned, Reverse(footprint.priority), group.need, size)
    };
    turns.into_iter().sorted_by_cached_key(|turn| rank(&turn[0])).collect()
}
