//! Finding out how the API server is configured, where no object says so.

use berth_k8s::{Catalog, ClusterFacts, Kind, Object};

use serde_json::json;

use crate::{Api, Mode};

/// A device that no node has.
const PROBE_RESOURCE: &str = "berth.dev/probe";

/// What Berth is told about a cluster, and a snapshot carries.
#[derive(Clone, Debug, Default)]
pub struct Stated {
    /// Whether that admission plugin runs. Without a word on it, a dry run finds out.
    pub extended_resource_toleration: Option<bool>,
    /// The namespace whose templates are offered to others.
    pub catalog: Option<String>,
    /// kube-scheduler's configuration, which no API serves.
    pub scheduler: Option<Object>,
}

impl Stated {
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        let facts =
            self.extended_resource_toleration.map(|is_on| Object::ClusterFacts(ClusterFacts::new(is_on).into()));
        facts.into_iter().chain(self.catalog.as_deref().map(Catalog::at)).chain(self.scheduler.clone())
    }
}

impl Api {
    /// What the caller has said, or else what a dry run shows. `None` if no dry run was accepted.
    pub async fn facts(&self, extended_resource_toleration: Option<bool>) -> Option<ClusterFacts> {
        if let Some(is_on) = extended_resource_toleration {
            return Some(ClusterFacts::new(is_on));
        }
        for namespace in [self.default_namespace(), "default"] {
            if let Some(facts) = self.facts_in(namespace).await {
                return Some(facts);
            }
        }
        None
    }

    /// The pod is sized for the usual quotas and limit ranges, and meets the strictest Pod Security level.
    pub async fn facts_in(&self, namespace: &str) -> Option<ClusterFacts> {
        let pod = json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": { "generateName": "berth-dry-run-", "namespace": namespace },
            "spec": { "containers": [{
                "name": "probe",
                "image": "probe",
                "resources": { "limits": { "cpu": "100m", "memory": "128Mi", PROBE_RESOURCE: "1" } },
                "securityContext": {
                    "allowPrivilegeEscalation": false,
                    "capabilities": { "drop": ["ALL"] },
                    "runAsNonRoot": true,
                    "seccompProfile": { "type": "RuntimeDefault" },
                },
            }]},
        });
        let admitted = self.create(Kind::Pod.resource(), &pod, Mode::DryRun).await.ok()?;
        let mut tolerations = admitted["spec"]["tolerations"].as_array().into_iter().flatten();
        Some(ClusterFacts::new(tolerations.any(|toleration| toleration["key"] == PROBE_RESOURCE)))
    }
}
