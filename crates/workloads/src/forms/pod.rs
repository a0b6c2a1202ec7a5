//! What the forms' manifests have in common.

use berth_k8s::kueue::REQUIRED_TOPOLOGY;
use berth_model::{
    launch::{Queued, Runtime},
    resources::Resources,
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{json::omit_empty, kinds::QUEUE_LABEL, render::TEMPLATE_ANNOTATION};

const SHARED_MEMORY: &str = "shared-memory";

/// A pod template with one container.
pub(super) struct PodTemplate<'a> {
    pub container: &'a str,
    pub image: &'a str,
    pub command: Option<[&'a str; 3]>,
    pub restart_policy: Option<&'a str>,
    pub template: &'a str,
    pub requests: &'a Resources,
    pub runtime: &'a Runtime,
    pub topology: Option<&'a str>,
}

impl PodTemplate<'_> {
    pub fn to_json(&self) -> Value {
        let (volumes, mounts) = storage(self.runtime);
        let env = self.runtime.env.iter().map(|(name, value)| json!({ "name": name, "value": value }));
        let container = omit_empty(json!({
            "name": self.container,
            "image": self.image,
            "command": self.command,
            "env": env.collect::<Value>(),
            "resources": (!self.requests.is_empty()).then(|| json!({ "requests": self.requests })),
            "volumeMounts": mounts,
        }));
        let annotations = omit_empty(json!({ TEMPLATE_ANNOTATION: self.template, REQUIRED_TOPOLOGY: self.topology }));
        json!({
            "metadata": { "annotations": annotations },
            "spec": omit_empty(json!({
                "restartPolicy": self.restart_policy,
                "serviceAccountName": self.runtime.service_account,
                "containers": [container],
                "volumes": volumes,
            })),
        })
    }
}

/// The metadata of a workload that may wait in a queue.
pub(super) fn metadata(name: &str, queued: &Queued) -> Value {
    omit_empty(json!({ "name": name, "labels": labels(queued.queue.as_deref()) }))
}

pub(super) fn labels(queue: Option<&str>) -> Option<Value> {
    queue.map(|queue| json!({ QUEUE_LABEL: queue }))
}

/// The volumes and their mounts. A claim that is mounted twice is one volume.
fn storage(runtime: &Runtime) -> (Vec<Value>, Vec<Value>) {
    let (mut volumes, mut mounts) = (Vec::new(), Vec::new());
    for (claim, number) in runtime.mounts.iter().map(|mount| &mount.claim).unique().zip(1_usize..) {
        let name = format!("claim-{number}");
        volumes.push(json!({ "name": name, "persistentVolumeClaim": { "claimName": claim } }));
        let own = runtime.mounts.iter().filter(|mount| mount.claim == *claim);
        mounts.extend(own.map(|mount| json!({ "name": name, "mountPath": mount.path })));
    }
    if let Some(size) = runtime.shared_memory {
        volumes.push(json!({ "name": SHARED_MEMORY, "emptyDir": { "medium": "Memory", "sizeLimit": size } }));
        mounts.push(json!({ "name": SHARED_MEMORY, "mountPath": Runtime::SHARED_MEMORY_PATH }));
    }
    (volumes, mounts)
}
