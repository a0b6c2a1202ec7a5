//! One simulated kubelet for all nodes: it reports bound pods as Running, and finishes their deletion.

use std::sync::Arc;

use futures::StreamExt;
use k8s_openapi::{
    api::core::v1::{Container, Pod, PodSpec},
    apimachinery::pkg::apis::meta::v1::Time,
    jiff::Timestamp,
};
use kube::{
    Api, Client, ResourceExt,
    api::{DeleteParams, Patch, PatchParams, Preconditions},
    runtime::{Controller, controller::Action, watcher},
};
use serde_json::{Value, json};

pub async fn run(client: Client) {
    Controller::new(Api::<Pod>::all(client.clone()), watcher::Config::default().fields("spec.nodeName!="))
        .run(reconcile, super::retry, Arc::new(client))
        .for_each(|_| async {})
        .await;
}

async fn reconcile(pod: Arc<Pod>, client: Arc<Client>) -> kube::Result<Action> {
    let pods = Api::<Pod>::namespaced(Client::clone(&client), &pod.namespace().unwrap_or_default());
    let is_pending = pod.status.as_ref().and_then(|status| status.phase.as_deref()) == Some("Pending");
    // `pod` may be stale. The conditions on both writes spare a namesake, and a status set by someone else.
    if pod.metadata.deletion_timestamp.is_some() {
        let this_pod = Preconditions { uid: pod.uid(), resource_version: None };
        pods.delete(&pod.name_any(), &DeleteParams::default().grace_period(0).preconditions(this_pod)).await?;
    } else if is_pending && let Some(spec) = &pod.spec {
        let patch = json!({"metadata": {"resourceVersion": pod.resource_version()}, "status": running(spec)});
        pods.patch_status(&pod.name_any(), &PatchParams::default(), &Patch::Strategic(patch)).await?;
    }
    Ok(Action::await_change())
}

fn running(spec: &PodSpec) -> Value {
    let now = Time(Timestamp::now());
    let status = |container: &Container, keeps_running: bool| {
        let state = if keeps_running {
            json!({"running": {"startedAt": now}})
        } else {
            json!({"terminated": {"exitCode": 0, "reason": "Completed", "startedAt": now, "finishedAt": now}})
        };
        json!({
            "name": container.name, "image": container.image, "ready": true, "started": keeps_running, "state": state,
        })
    };
    let is_sidecar = |container: &Container| container.restart_policy.as_deref() == Some("Always");
    let containers: Vec<_> = spec.containers.iter().map(|container| status(container, true)).collect();
    let init: Vec<_> = spec.init_containers.iter().flatten().map(|init| status(init, is_sidecar(init))).collect();
    let conditions = ["Initialized", "ContainersReady", "Ready"]
        .map(|kind| json!({"type": kind, "status": "True", "reason": "Simulated", "lastTransitionTime": now}));
    json!({
        "phase": "Running",
        "startTime": now,
        "conditions": conditions,
        "containerStatuses": containers,
        "initContainerStatuses": init,
    })
}
