//! What the forms' manifests have in common.

use berth_k8s::kueue::REQUIRED_TOPOLOGY;
use berth_model::launch::{Queued, Runtime, Variable};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{hardware::Fitting, supplies::Supplies};
use crate::{json::omit_empty, kinds::QUEUE_LABEL, render::TEMPLATE_ANNOTATION, template::layer::CLAIM};

pub(super) const SHARED_MEMORY: &str = "shared-memory";

/// A pod template with one container.
pub(super) struct PodTemplate<'a> {
    pub container: &'a str,
    pub image: &'a str,
    pub fitting: &'a Fitting,
    pub runtime: &'a Runtime,
    pub supplies: &'a Supplies<'a>,
    pub topology: Option<&'a str>,
}

impl PodTemplate<'_> {
    pub fn to_json(&self) -> Value {
        let (Fitting { template, own, claim, .. }, (volumes, mounts)) = (self.fitting, storage(self.runtime));
        let resources = omit_empty(json!({
            "requests": own.resources,
            "limits": template.is_empty().then_some(&own.resources),
            "claims": claim.as_ref().map(|_| json!([{ "name": CLAIM }])),
        }));
        let container = omit_empty(json!({
            "name": self.container,
            "image": self.image,
            "env": self.runtime.env.iter().map(|(name, value)| self.variable(name, value)).collect::<Value>(),
            "resources": resources,
            "volumeMounts": mounts,
        }));
        let terms = json!({ "nodeSelectorTerms": [{ "matchExpressions": own.node_affinity.0 }] });
        let affinity = json!({ "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": terms } });
        let claims = json!([{ "name": CLAIM, "resourceClaimTemplateName": own.claim_template }]);
        let annotations = omit_empty(json!({ TEMPLATE_ANNOTATION: template, REQUIRED_TOPOLOGY: self.topology }));
        json!({
            "metadata": omit_empty(json!({ "annotations": annotations })),
            "spec": omit_empty(json!({
                "serviceAccountName": self.runtime.service_account,
                "imagePullSecrets": self.supplies.registry_login.as_ref().map(|name| json!([{ "name": name }])),
                "containers": [container],
                "volumes": volumes,
                "nodeSelector": own.node_selector,
                "affinity": (!own.node_affinity.0.is_empty()).then_some(affinity),
                "tolerations": own.tolerations,
                "resourceClaims": claim.as_ref().map(|_| claims),
            })),
        })
    }

    fn variable(&self, name: &str, variable: &Variable) -> Value {
        match variable {
            Variable::Plain(value) => json!({ "name": name, "value": value }),
            Variable::Secret(_) => from_secret(name, self.supplies.variables.as_deref().unwrap_or_default(), name),
            Variable::FromSecret { name: secret, key } => from_secret(name, secret, key),
        }
    }
}

pub(super) fn from_secret(variable: &str, secret: &str, key: &str) -> Value {
    json!({ "name": variable, "valueFrom": { "secretKeyRef": { "name": secret, "key": key } } })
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
