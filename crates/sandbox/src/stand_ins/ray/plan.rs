//! What to create and delete, and what to report, given a spec and the pods that exist.

use k8s_openapi::api::core::v1::Pod;
use kube::ResourceExt;
use serde_json::{Value, json};

use super::{
    pods::{self, Role},
    spec::{ClusterSpec, WorkerGroup},
};

/// The most pods of a group that one plan creates. Their creation triggers the next plan.
const BATCH: usize = 50;

pub struct Plan {
    pub create: Vec<Pod>,
    pub delete: Vec<String>,
}

impl Plan {
    pub fn new(cluster: &str, spec: &ClusterSpec, pods: &[Pod]) -> Self {
        let mut create = Vec::new();
        let mut keep = Vec::new();
        if !spec.is_suspended() {
            // A new head waits until the old one is gone.
            if pods.iter().all(|pod| Role::of(pod) != Some(Role::Head)) {
                create.push(pods::head(cluster, spec));
            }
            keep.extend(alive(pods, Role::Head).take(1));
            for group in spec.worker_groups() {
                let workers = workers_to_keep(group, pods);
                let missing = group.desired_pods().saturating_sub(workers.len());
                create.extend((0..missing.min(BATCH)).map(|_| pods::worker(cluster, group)));
                keep.extend(workers);
            }
        }
        let is_kept = |pod: &Pod| keep.iter().any(|kept| kept.metadata.name == pod.metadata.name);
        let delete = pods.iter().filter(|pod| !is_terminating(pod) && !is_kept(pod)).map(Pod::name_any).collect();
        Self { create, delete }
    }
}

/// A merge patch for the cluster's status. As with KubeRay, a state stays until the next one is reached.
pub fn status(spec: &ClusterSpec, pods: &[Pod]) -> Value {
    let running = pods.iter().filter(|pod| is_running(pod) && !is_terminating(pod));
    let (heads, workers): (Vec<_>, Vec<_>) = running.partition(|pod| Role::of(pod) == Some(Role::Head));
    let mut status = json!({
        "desiredWorkerReplicas": spec.desired_workers(),
        "availableWorkerReplicas": workers.len(),
        "readyWorkerReplicas": workers.len(),
    });
    if spec.is_suspended() {
        if pods.is_empty() {
            status["state"] = "suspended".into();
        }
    } else if heads.len() == 1 && workers.len() == spec.desired_workers() {
        status["state"] = "ready".into();
    }
    status
}

/// Running workers before waiting ones, and old before new.
fn workers_to_keep<'a>(group: &'a WorkerGroup, pods: &'a [Pod]) -> Vec<&'a Pod> {
    let mut workers: Vec<_> = alive(pods, Role::Worker { group: &group.group_name })
        .filter(|pod| !group.workers_to_delete().contains(&pod.name_any()))
        .collect();
    workers.sort_by_key(|pod| (!is_running(pod), pod.creation_timestamp()));
    workers.truncate(group.desired_pods());
    workers
}

fn alive<'a>(pods: &'a [Pod], role: Role<'a>) -> impl Iterator<Item = &'a Pod> {
    pods.iter().filter(move |pod| {
        Role::of(pod) == Some(role) && !is_terminating(pod) && !matches!(phase(pod), Some("Succeeded" | "Failed"))
    })
}

fn phase(pod: &Pod) -> Option<&str> {
    pod.status.as_ref()?.phase.as_deref()
}

fn is_running(pod: &Pod) -> bool {
    phase(pod) == Some("Running")
}

fn is_terminating(pod: &Pod) -> bool {
    pod.metadata.deletion_timestamp.is_some()
}
