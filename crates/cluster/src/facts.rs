//! Finding out how the API server is configured, where no object says so.

use std::time::Duration;

use berth_k8s::{Catalog, ClusterFacts, Kind, Object};

use serde_json::json;
use tokio::time::timeout;

use crate::{Api, Mode, Scope};

/// Every cluster has it, and it cannot be deleted.
pub(crate) const SYSTEM_NAMESPACE: &str = "kube-system";
const UID_PATIENCE: Duration = Duration::from_secs(2);
/// A device that no node has.
const PROBE_RESOURCE: &str = "berth.dev/probe";

/// What Berth is told about a cluster, and a snapshot carries.
#[derive(Clone, Debug, Default)]
pub struct Stated {
    /// What these leave open, the API server is asked.
    pub facts: ClusterFacts,
    /// The namespace whose templates are offered to others.
    pub catalog: Option<String>,
    /// kube-scheduler's configuration, which no API serves.
    pub scheduler: Option<Object>,
}

impl Stated {
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        let facts = Object::ClusterFacts(self.facts.clone().into());
        [facts].into_iter().chain(self.catalog.as_deref().map(Catalog::at)).chain(self.scheduler.clone())
    }
}

impl Api {
    /// What tells this cluster from any other, whatever it is called. `None` unless it says so at once.
    pub async fn uid(&self) -> Option<String> {
        let namespace = timeout(UID_PATIENCE, self.get(Kind::Namespace.resource(), Scope::Cluster, SYSTEM_NAMESPACE));
        Some(namespace.await.ok()?.ok()?["metadata"]["uid"].as_str()?.to_owned())
    }

    /// What the caller has said, and for the rest what the API server shows.
    pub async fn facts(&self, stated: &ClusterFacts) -> ClusterFacts {
        let mut facts = stated.or(&self.ping().await.unwrap_or_default());
        for namespace in [self.default_namespace(), "default"] {
            if facts.extended_resource_toleration.is_none() {
                facts = facts.or(&self.facts_in(namespace).await.unwrap_or_default());
            }
        }
        facts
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
        Some(ClusterFacts::new(Some(tolerations.any(|toleration| toleration["key"] == PROBE_RESOURCE)), None))
    }
}
