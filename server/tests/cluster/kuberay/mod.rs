//! KubeRay's v1 API.

mod ray_head;
mod submissions;
mod workloads;

use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::Cluster;

/// A cluster that knows Ray's kinds and has no operator, so that only the test writes a status.
async fn cluster_without_operator() -> Cluster {
    let cluster = Cluster::start(Contents::Bare).await;
    for kind in ["RayCluster", "RayJob", "RayService"] {
        let plural = format!("{}s", kind.to_lowercase());
        let schema = json!({ "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } });
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": { "name": format!("{plural}.ray.io") },
            "spec": {
                "group": "ray.io", "scope": "Namespaced", "names": { "kind": kind, "plural": plural },
                "versions": [{ "name": "v1", "served": true, "storage": true, "schema": schema }],
            },
        });
        create(&cluster, &definition).await;
    }
    cluster.kubectl(&["wait", "--for", "condition=Established", "crd", "--all"], "").await;
    cluster
}

async fn create(cluster: &Cluster, object: &Value) {
    cluster.kubectl(&["create", "-f", "-"], &object.to_string()).await;
}

/// An object with KubeRay's label, this status, and no spec at all.
fn managed(kind: &str, name: &str, status: Value) -> Value {
    let labels = json!({ "app.kubernetes.io/managed-by": "kuberay-apiserver", "ray.io/cluster-name": name });
    json!({ "apiVersion": "ray.io/v1", "kind": kind, "metadata": { "name": name, "labels": labels }, "status": status })
}
