//! The pods that wait for a node, by cause.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use berth_k8s::Pod;
use berth_model::{
    forecast::{Filter, PoolOutcome, ScaleUp, Verdict},
    overview::{WaitCause, Waiting, WaitingPods},
    words,
};
use itertools::Itertools;

use super::{SetOutlook, forecast};
use crate::{
    pod_set::PodSet,
    snapshot::{PodInfo, Snapshot},
};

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

/// Forecasts one pod for each distinct spec, the commonest first and at most `most`. Also counts the pods left out.
pub fn waiting(snapshot: &Snapshot, is_shown: impl Fn(&str) -> bool, most: usize) -> (Vec<Waiting>, usize) {
    let namespaces = snapshot.waiting.namespaces().filter(|namespace| is_shown(namespace));
    let pods = namespaces.flat_map(|namespace| snapshot.waiting.within(namespace));
    let mut alike: HashMap<_, Vec<(&Pod, &PodInfo)>> = HashMap::new();
    for (name, pod) in pods {
        if let Some(info) = snapshot.pods.get(&pod.metadata.namespace, name) {
            alike.entry((&pod.metadata.namespace, info.likeness())).or_default().push((pod, info));
        }
    }
    let mut specs = alike
        .values()
        .filter_map(|pods| Some((*pods.first()?, pods)))
        .sorted_by_key(|((first, _), pods)| (Reverse(pods.len()), &first.metadata.namespace, &first.metadata.name));

    let mut by_cause: BTreeMap<WaitCause, Vec<WaitingPods>> = BTreeMap::new();
    for ((first, info), pods) in specs.by_ref().take(most) {
        let (cause, reason) = diagnose(first, info, snapshot);
        // A controller's pods share the start of their names, and so stand together.
        let owned = pods.iter().dedup_by_with_count(|(_, a), (_, b)| a.controller == b.controller);
        by_cause.entry(cause).or_default().extend(owned.map(|(pods, (pod, info))| WaitingPods {
            namespace: pod.metadata.namespace.clone(),
            controller: info.controller_name(),
            pod: pod.metadata.name.clone(),
            pods,
            reason: reason.clone(),
            room: None,
        }));
    }
    let causes = by_cause.into_iter().map(|(cause, groups)| Waiting {
        cause,
        pods: groups.iter().map(|group| group.pods).sum(),
        groups: groups.into_iter().collect(),
    });
    (causes.collect(), specs.map(|(_, pods)| pods.len()).sum())
}

/// What [`waiting`] would say of one pod. `None` if it does not wait, or has a node to go to.
pub fn why_waiting(namespace: &str, pod: &str, snapshot: &Snapshot) -> Option<String> {
    diagnose(snapshot.waiting.get(namespace, pod)?, snapshot.pods.get(namespace, pod)?, snapshot).1
}

fn diagnose(pod: &Pod, PodInfo { constraints, .. }: &PodInfo, snapshot: &Snapshot) -> (WaitCause, Option<String>) {
    if !constraints.gates.is_empty() {
        return (WaitCause::Gated, Some(format!("its scheduling gates are {}.", words::list(&constraints.gates, 3))));
    }
    if snapshot.profile(&pod.spec).is_none() {
        return (WaitCause::OtherScheduler, Some(format!("it names the scheduler {}.", constraints.scheduler)));
    }
    let set = PodSet::stored(&pod.metadata.name, 1, pod.clone());
    let mut outlook = forecast(snapshot, &[set]);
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
