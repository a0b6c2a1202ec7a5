//! Clusters whose workloads have times. Each time is in minutes from [`now`], and each node has eight GPUs.

use berth_k8s::Kind;
use berth_model::forecast::Forecast;
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    render::{Options, Treatment},
};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub const GPU: &str = "nvidia.com/gpu";
pub const KUEUE: &str = "kueue.x-k8s.io/v1beta2";

pub fn now() -> Timestamp {
    "2027-03-01T12:00:00Z".parse().unwrap()
}

pub fn at(minutes: i64) -> Timestamp {
    now() + SignedDuration::from_mins(minutes)
}

pub fn merged(mut object: Value, patch: Value) -> Value {
    json_patch::merge(&mut object, &patch);
    object
}

pub fn node(name: &str) -> Value {
    let labels =
        json!({"kubernetes.io/hostname": name, "pool": "gpu", "nvidia.com/gpu.product": "NVIDIA-H100-80GB-HBM3"});
    let size = json!({"cpu": 64, "memory": "512Gi", "pods": 110, GPU: 8});
    json!({"kind": "Node", "metadata": {"name": name, "labels": labels}, "status": {"allocatable": size}})
}

pub fn pod_spec(gpus: u32) -> Value {
    let container =
        json!({"name": "main", "image": "i", "resources": {"limits": {"cpu": 1, "memory": "2Gi", GPU: gpus}}});
    json!({"restartPolicy": "Never", "containers": [container]})
}

/// `name` may start with a namespace and a slash.
pub fn meta(name: &str) -> Value {
    let (namespace, name) = name.split_once('/').unwrap_or(("team", name));
    json!({"name": name, "namespace": namespace})
}

pub fn owned_by(kind: &str, owner: &str) -> Value {
    let api_version = if kind.starts_with("Ray") { "ray.io/v1" } else { "batch/v1" };
    json!([{"apiVersion": api_version, "kind": kind, "name": meta(owner)["name"], "controller": true}])
}

/// One that is on no node waits.
pub fn pod(job: &str, index: usize, node: &str, gpus: u32, since: i64) -> Value {
    let own = json!({"ownerReferences": owned_by("Job", job), "creationTimestamp": at(since)});
    json!({
        "kind": "Pod",
        "metadata": merged(meta(&format!("{job}-{index}")), own),
        "spec": merged(pod_spec(gpus), json!({"nodeName": node})),
        "status": if node.is_empty() { json!({"phase": "Pending"}) } else { json!({"phase": "Running", "startTime": at(since)}) },
    })
}

/// A Job that has a pod on each of `nodes`, and was made and started `since` then.
pub fn job(name: &str, nodes: &[&str], gpus: u32, since: i64, until: Option<i64>) -> Vec<Value> {
    let stored = json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": merged(meta(name), json!({"creationTimestamp": at(since)})),
        "spec": {"activeDeadlineSeconds": until.map(|until| (until - since) * 60)}, "status": {"startTime": at(since)},
    });
    nodes.iter().enumerate().map(|(index, node)| pod(name, index, node, gpus, since)).chain([stored]).collect()
}

/// Kueue's Workload for a Job of one pod, in the queue `main`.
pub fn workload(job: &str, gpus: u32, since: i64, minutes: Option<i64>) -> Value {
    let own = json!({"ownerReferences": owned_by("Job", job), "creationTimestamp": at(since)});
    let set = json!({"name": "main", "count": 1, "template": {"spec": pod_spec(gpus)}});
    let spec = json!({"queueName": "main", "podSets": [set], "maximumExecutionTimeSeconds": minutes.map(|it| it * 60)});
    json!({"apiVersion": KUEUE, "kind": "Workload", "metadata": merged(meta(job), own), "spec": spec})
}

pub fn manifest(name: &str, pods: u32, gpus: u32) -> Value {
    let spec = json!({"parallelism": pods, "completions": pods, "template": {"spec": pod_spec(gpus)}});
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": spec})
}

/// With the namespaces `team` and `other`.
pub fn snapshot(objects: &[Vec<Value>]) -> Snapshot {
    let namespaces =
        ["team", "other"].map(|name| json!({"kind": "Namespace", "metadata": {"name": name, "uid": name}}));
    let all = objects.iter().flatten().cloned().chain(namespaces);
    all.map(|object| Kind::of(&object).unwrap().read(object).unwrap()).collect::<Snapshot>().at(now())
}

/// That of the last of a file's workloads, with nothing revealed.
pub fn forecast(manifests: &[Value], snapshot: &Snapshot) -> Forecast {
    let options = Options { treatment: Treatment::AsIs, ..Options::new("team") };
    Batch::render(&manifests.iter().join("\n---\n"), &options, snapshot)
        .unwrap()
        .forecasts(Detail::Names)
        .pop()
        .unwrap()
}
