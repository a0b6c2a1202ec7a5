//! A cluster as it will be once a workload's pods have landed.

use std::iter::repeat_n;

use berth_k8s::Object;

use super::{Outlook, Prior, stages};
use crate::{pod_set::PodSet, snapshot::Snapshot};

/// A copy of the snapshot with the nodes that pools would add, and each pod on the node that the forecast gives it.
/// Pods without a place are left out.
pub fn occupied(today: &Snapshot, workload: &str, sets: &[PodSet]) -> Snapshot {
    settle(today, workload, sets).1
}

/// Also gives the forecast, whose landings here include those on new nodes.
pub(super) fn settle(today: &Snapshot, workload: &str, sets: &[PodSet]) -> (Outlook, Snapshot) {
    let mut assessment = stages::assess(today, sets);
    let plan = assessment.plan.take();
    let mut outlook = stages::decide(assessment, &Prior::default(), today);
    if let Some(plan) = &plan {
        for (index, set) in outlook.sets.iter_mut().enumerate() {
            set.landing = plan.packing.board.landing(index, u32::MAX);
        }
    }
    let snapshot = plan.as_ref().map_or(today, |plan| &plan.snapshot);
    let settled = snapshot.with(sets.iter().zip(&outlook.sets).flat_map(|(set, outlook)| {
        let (incoming, _) = stages::admit_pod(set, snapshot);
        let nodes = outlook.landing.iter().flat_map(|&(node, pods)| repeat_n(node, pods as usize));
        nodes.enumerate().map(move |(number, node)| {
            let mut pod = incoming.pod.clone();
            // No real pod has a slash in its name.
            pod.metadata.name = format!("{workload}/{}/{number}", set.name);
            pod.spec.node_name = snapshot.nodes.name(node).to_string();
            Object::Pod(pod.into())
        })
    }));
    (outlook, settled)
}
