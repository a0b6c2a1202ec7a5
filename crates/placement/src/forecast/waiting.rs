//! The pods that wait for a node, by cause.

use std::{cmp::Reverse, sync::Arc};

use berth_k8s::Pod;
use berth_model::{
    forecast::{Filter, PoolOutcome, ScaleUp, Verdict},
    overview::{WaitCause, WaitingPods},
    words,
};
use itertools::Itertools;

use super::{SetOutlook, Terms, forecast_on};
use crate::{
    classes::classes,
    pod_set::PodSet,
    snapshot::{Pending, PodInfo, Snapshot},
};

/// A pod that exists has had its place in the scheduler's queue, and only why it waits is asked.
const TERMS: Terms = Terms { yields: false, lands: false, ..Terms::REAL };

/// From the pod's own wishes, to what the nodes demand, to what runs on them.
/// The first that leaves no node is the cause.
const HURDLES: [(WaitCause, &[Filter]); 6] = [
    (WaitCause::NoSuchNode, &[Filter::NodeName, Filter::NodeAffinity, Filter::NodeDeclaredFeatures]),
    // A cordoned node has a taint too, which is not what reserves it.
    (WaitCause::Cordoned, &[Filter::NodeUnschedulable]),
    (WaitCause::Reserved, &[Filter::TaintToleration]),
    (
        WaitCause::Volume,
        &[Filter::VolumeRestrictions, Filter::NodeVolumeLimits, Filter::VolumeBinding, Filter::VolumeZone],
    ),
    (WaitCause::Devices, &[Filter::DynamicResources]),
    (WaitCause::TooLarge, &[Filter::NodeResourcesFit]),
];

/// Every pod that waits, the commonest first. Pods that must fare alike take one forecast, whoever they belong to.
pub fn waiting(snapshot: &Snapshot) -> Vec<(WaitCause, WaitingPods)> {
    let by_name = snapshot.pending().iter().sorted_by_key(|it| (&it.pod.metadata.namespace, &it.pod.metadata.name));
    let alike = classes(by_name, |&Pending { pod, info, .. }| {
        let namespace = &pod.metadata.namespace;
        let home = (!info.is_interchangeable(namespace, snapshot)).then_some((namespace, Arc::as_ptr(&info.labels)));
        let own = (&pod.spec.preemption_policy, &pod.spec.scheduling_group.pod_group_name);
        (info.likeness(), home, own, &pod.status.nominated_node_name, pod.scheduling_failure().is_some())
    });
    let alike = alike.into_iter().sorted_by_key(|class| Reverse(class.iter().map(|group| group.pods).sum::<usize>()));
    let mut found = Vec::new();
    for class in alike {
        let mut shared = None;
        // A namespace's pods without a controller are told of together.
        for row in classes(class, |&Pending { pod, info, .. }| (&pod.metadata.namespace, &info.controller)) {
            let Some(Pending { pod, info, .. }) = row.first() else { continue };
            let (cause, reason) = shared.take().unwrap_or_else(|| diagnose(pod, info, snapshot));
            // Only then does the reason speak of the pod itself.
            shared = (cause != WaitCause::Unknown).then(|| (cause, reason.clone()));
            let (namespace, pod) = (pod.metadata.namespace.clone(), pod.metadata.name.clone());
            let (controller, pods) = (info.controller_name(), row.iter().map(|group| group.pods).sum());
            found.push((cause, WaitingPods { namespace, controller, pod, pods, reason, room: None }));
        }
    }
    found
}

/// What [`waiting`] would say of one pod. `None` if it does not wait, or has a node to go to.
pub fn why_waiting(namespace: &str, pod: &str, snapshot: &Snapshot) -> Option<String> {
    diagnose(snapshot.waiting.get(namespace, pod)?, snapshot.pods.get(namespace, pod)?, snapshot).1
}

/// Some of a namespace's pods that wait, by name, in sets that are alike. One that has preempted has its room.
pub fn waiting_sets(namespace: &str, is_wanted: impl Fn(&str) -> bool, snapshot: &Snapshot) -> Vec<PodSet> {
    let own = snapshot.pending().iter().filter(|Pending { pod, .. }| {
        pod.metadata.namespace == namespace
            && pod.status.nominated_node_name.is_empty()
            && is_wanted(&pod.metadata.name)
    });
    let alike = classes(own.sorted_by_key(|&group| &group.pod.metadata.name), |group| group.info.likeness());
    let sets = alike.into_iter().filter_map(|groups| {
        let (first, pods) = (&groups.first()?.pod, groups.iter().map(|group| group.pods).sum::<usize>());
        Some(PodSet::stored(&first.metadata.name, pods as u32, Pod::clone(first)))
    });
    sets.collect()
}

fn diagnose(pod: &Pod, PodInfo { constraints, .. }: &PodInfo, snapshot: &Snapshot) -> (WaitCause, Option<String>) {
    if !constraints.gates.is_empty() {
        return (WaitCause::Gated, Some(format!("its scheduling gates are {}.", words::list(&constraints.gates, 3))));
    }
    if snapshot.profile(&pod.spec).is_none() {
        return (WaitCause::OtherScheduler, Some(format!("it names the scheduler {}.", constraints.scheduler)));
    }
    let set = PodSet::stored(&pod.metadata.name, 1, pod.clone());
    let mut outlook = forecast_on(TERMS, snapshot, &[set]);
    match outlook.sets.pop() {
        Some(set) if set.verdict == Verdict::Scales => {
            (WaitCause::NewNodes, Some(format!("one pod starts once {}.", ScaleUp::describe(&outlook.scale_up))))
        }
        Some(set) if set.verdict == Verdict::Preempts => {
            (WaitCause::Placeable, Some("it starts once pods of a lower priority are evicted.".to_owned()))
        }
        Some(set) if outlook.verdict == Verdict::Unknown => {
            (WaitCause::Unknown, set.reason.or_else(|| outlook.errors.pop().map(|error| error.message)))
        }
        Some(set) if set.verdict != Verdict::Fits => (cause(&set, snapshot), set.reason),
        _ => (WaitCause::Placeable, None),
    }
}

fn cause(set: &SetOutlook, snapshot: &Snapshot) -> WaitCause {
    let mut left = snapshot.nodes.all().clone();
    let hurdle = HURDLES.into_iter().find(|(_, filters)| {
        set.refused.iter().filter(|one| filters.contains(&one.cause.filter())).for_each(|one| left -= &one.nodes);
        left.is_empty()
    });
    match hurdle.map_or(WaitCause::Neighbours, |(cause, _)| cause) {
        cause @ (WaitCause::Volume | WaitCause::Neighbours) => cause,
        _ if set.verdict == Verdict::Waits => WaitCause::NoRoom,
        _ if set.pools.iter().any(|pool| pool.outcome == PoolOutcome::TooSmall) => WaitCause::TooLarge,
        cause => cause,
    }
}
