//! One word for how a stored workload is doing.

use berth_model::{
    launch::Intent,
    workload::{PodPhase, Restart, WorkloadState},
};
use berth_placement::snapshot::{PodInfo, Snapshot};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    intent,
    json::items,
    kinds::{ADMISSION_GATE, KindSpec, Slot},
};

/// An annotation while Berth has stopped a workload. It holds the counts that Berth set to zero, by their JSON pointers.
pub(crate) const STOPPED: &str = "berth.dev/stopped";

const DEADLINE_EXCEEDED: &str = "DeadlineExceeded";
const OUT_OF_TIME: &str = "Its time limit ran out.";

pub(crate) fn is_stopped_by_berth(stored: &Value) -> bool {
    stored["metadata"]["annotations"].get(STOPPED).is_some()
}

/// `slots` are those of `stored`.
pub fn state(kind: &KindSpec, stored: &Value, slots: &[Slot], snapshot: &Snapshot, now: Timestamp) -> WorkloadState {
    if let Some(state) = final_state(kind, stored) {
        return state;
    }
    let queueing = kind.queueing(stored).filter(|queueing| queueing.queue(stored).is_some());
    if queueing.and_then(|queueing| queueing.hold).is_some_and(|hold| hold.is_on(stored)) {
        return if is_stopped_by_berth(stored) { WorkloadState::Stopped } else { WorkloadState::Queued };
    }
    let namespace = stored["metadata"]["namespace"].as_str().unwrap_or_default();
    let slots = slots.iter().filter(|slot| slot.role.runs()).collect_vec();
    let pods = slots.iter().flat_map(|slot| slot.pods(stored, namespace, snapshot)).collect_vec();
    let wanted = slots.iter().map(|slot| slot.count as usize).sum();
    let is_off =
        slots.iter().all(|slot| slot.per_node.is_none() && (slot.is_suspended || slot.may_idle || slot.count == 0));
    match of_live_pods(namespace, &pods, wanted, snapshot, now) {
        Some(state) => state,
        None if is_off => WorkloadState::Stopped,
        None if kind.restart(stored) == Some(Restart::NextRun) => WorkloadState::Queued,
        None => WorkloadState::Pending,
    }
}

/// `None` unless it has failed. Its controller's own words may quote its logs, so they are left out.
pub(crate) fn failure(kind: &KindSpec, stored: &Value) -> Option<&'static str> {
    let why = if is_out_of_time(stored) { OUT_OF_TIME } else { "" };
    (final_state(kind, stored)? == WorkloadState::Failed).then_some(why)
}

/// The same for a Job that another workload has made, such as a CronJob.
pub fn failure_of_made_job(namespace: &str, name: &str, snapshot: &Snapshot) -> Option<&'static str> {
    let job = snapshot.get::<berth_k8s::Job>(namespace, name).filter(|job| job.metadata.controller().is_some())?;
    Some(if job.failure()? == DEADLINE_EXCEEDED { OUT_OF_TIME } else { "" })
}

fn final_state(kind: &KindSpec, stored: &Value) -> Option<WorkloadState> {
    let failed = kind.ending(stored)?.failed;
    Some(match intent::of(stored) {
        Some(Intent::Notebook) if is_out_of_time(stored) || !failed => WorkloadState::Stopped,
        _ if failed => WorkloadState::Failed,
        _ => WorkloadState::Finished,
    })
}

fn is_out_of_time(stored: &Value) -> bool {
    let status = &stored["status"];
    items(&status["conditions"]).iter().chain([status]).any(|it| it["reason"] == DEADLINE_EXCEEDED)
}

/// For a workload of a kind that Berth does not know, whose pods are all that it can go by.
pub fn state_of_pods(namespace: &str, pods: &[(&str, &PodInfo)], snapshot: &Snapshot, now: Timestamp) -> WorkloadState {
    let has = |phase| pods.iter().any(|(_, pod)| pod.phase == phase);
    match of_live_pods(namespace, pods, 0, snapshot, now) {
        Some(state) => state,
        None if has(PodPhase::Failed) => WorkloadState::Failed,
        None if has(PodPhase::Succeeded) => WorkloadState::Finished,
        None => WorkloadState::Stopped,
    }
}

/// `None` if every pod has ended or is being deleted.
fn of_live_pods(
    namespace: &str,
    pods: &[(&str, &PodInfo)],
    wanted: usize,
    snapshot: &Snapshot,
    now: Timestamp,
) -> Option<WorkloadState> {
    let is_live = |phase| matches!(phase, PodPhase::Pending | PodPhase::Running | PodPhase::Unknown);
    let (names, live): (Vec<_>, Vec<&PodInfo>) = pods.iter().copied().filter(|(_, pod)| is_live(pod.phase)).unzip();
    live.first()?;
    let is_gated = |name: &&str| {
        let mut gates = snapshot.waiting.get(namespace, name).into_iter().flat_map(|pod| &pod.spec.scheduling_gates);
        gates.any(|gate| gate.name == ADMISSION_GATE)
    };
    let succeeded = pods.iter().filter(|(_, pod)| pod.phase == PodPhase::Succeeded).count();
    Some(if names.iter().all(is_gated) {
        WorkloadState::Queued
    } else if live.iter().any(|pod| pod.is_crashing(now)) {
        WorkloadState::Crashing
    } else if live.len() + succeeded < wanted || live.iter().any(|pod| pod.node_name(&snapshot.nodes).is_none()) {
        WorkloadState::Pending
    } else if live.iter().any(|pod| pod.phase != PodPhase::Running || !pod.is_ready) {
        WorkloadState::Starting
    } else {
        WorkloadState::Running
    })
}
