//! What Berth writes, judged by a real API server that has the upstream projects' own schemas.
//!
//! The schemas are not part of this repository, so `cargo test` leaves this program out. `.ci/shared-checks` runs it.
#![cfg(test)]

mod karpenter;
mod kueue;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use berth_sandbox::Contents;
use serde_json::json;
use support::{Cluster, berth, cluster_request, run};
use tokio::process::Command;

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("BERTH_SHARED").expect("BERTH_SHARED names the folder of upstream material")).join(path)
}

async fn cluster_with(projects: &[&str]) -> Cluster {
    let crds = shared("crds").display().to_string();
    let cluster = Cluster::start(Contents::Bare).await;
    cluster.kubectl(&["apply", "-f", "-"], &run(berth().arg("crds"), "").await.stdout).await;
    for project in projects {
        cluster.kubectl(&["apply", "--server-side", "-f", &format!("{crds}/{project}")], "").await;
    }
    cluster.kubectl(&["wait", "--for", "condition=Established", "crd", "--all"], "").await;
    cluster
}

/// Sends each request of a recording, and compares the reply and the stored objects with KubeRay's.
async fn replay(recording: &str) {
    let cluster = cluster_with(&["kuberay"]).await;
    let server = cluster.serve().await;
    let mut command = Command::new("python3");
    command.args([shared("tools/replay_exchanges.py"), shared("kuberay").join(recording)]).arg(&server.url);
    let output = run(command.arg("--kubeconfig").arg(cluster.sandbox.kubeconfig()), "").await;
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    print!("{recording}: {}", output.stdout);
}

#[tokio::test]
async fn exchanges_recorded_from_the_kuberay_api_server_replay_alike() {
    replay("exchanges.jsonl").await;
}

#[tokio::test]
async fn exchanges_recorded_with_node_selectors_replay_alike() {
    replay("exchanges-node-selector.jsonl").await;
}

#[tokio::test]
async fn kuberays_schema_accepts_a_cluster_and_prunes_none_of_its_placement() {
    let cluster = cluster_with(&["kuberay"]).await;
    let server = cluster.serve().await;
    let tolerations = json!([{ "key": "gpu", "operator": "Exists", "effect": "NoSchedule" }]);
    let template = json!({
        "name": "gpu", "namespace": "default", "cpu": 2, "memory": 2, "gpu": 1,
        "nodeSelector": { "pool": "gpu" }, "tolerations": tolerations,
    });
    server.post("/apis/v1/namespaces/default/compute_templates", &template).await.ok();
    server.post("/apis/v1/namespaces/default/clusters", &cluster_request("default", "train", "gpu")).await.ok();

    let stored = cluster.get("raycluster train").await;
    for group in [&stored["spec"]["headGroupSpec"], &stored["spec"]["workerGroupSpecs"][0]] {
        let pod = &group["template"]["spec"];
        assert_eq!(pod["nodeSelector"], json!({ "kubernetes.io/os": "linux", "pool": "gpu" }));
        assert_eq!(pod["tolerations"], tolerations);
        assert_eq!(
            pod["containers"][0]["resources"]["limits"],
            json!({ "cpu": "2", "memory": "2Gi", "nvidia.com/gpu": "1" })
        );
    }
}

#[tokio::test]
async fn the_real_schemas_accept_a_workspace_a_ray_job_and_a_submariner_of_a_few_lines() {
    let cluster = cluster_with(&["devworkspace", "submariner", "kuberay"]).await;
    cluster.kubectl(&["create", "namespace", "submariner-operator"], "").await;
    let server = cluster.serve().await;
    let template = json!({ "name": "gpu", "namespace": "default", "cpu": 2, "memory": 2, "gpu": 1 });
    server.post("/apis/v1/namespaces/default/compute_templates", &template).await.ok();

    let components = json!([{ "name": "tools", "container": { "image": "tools" } }]);
    let head = json!({ "template": { "spec": { "containers": [{ "name": "ray", "image": "ray", "resources": { "requests": { "cpu": 0.5 } } }] } } });
    let manifests = [
        (
            "workspace.devfile.io/v1alpha2",
            "DevWorkspace",
            "&template=gpu",
            json!({ "started": true, "template": { "components": components } }),
        ),
        ("ray.io/v1", "RayJob", "", json!({ "entrypoint": "true", "rayClusterSpec": { "headGroupSpec": head } })),
        (
            "submariner.io/v1alpha1",
            "Submariner",
            "",
            json!({ "clusterID": "east", "brokerK8sApiServer": "broker", "brokerK8sRemoteNamespace": "shared" }),
        ),
    ];
    for (version, kind, query, spec) in manifests {
        let manifest =
            json!({ "apiVersion": version, "kind": kind, "metadata": { "name": "few-lines" }, "spec": spec });
        server.post(&format!("/api/v1/namespaces/default/workloads?force=true{query}"), &manifest).await.ok();
        let stored = cluster.get(&format!("{kind} -A")).await["items"][0]["spec"].to_string();
        assert!(stored.contains(r#""kubernetes.io/os":"linux""#), "{stored}");
    }
}

#[tokio::test]
async fn kuberays_schema_accepts_the_fields_that_no_recording_has() {
    let cluster = cluster_with(&["kuberay"]).await;
    let server = cluster.serve().await;
    let template = json!({ "name": "small", "namespace": "default", "cpu": 1, "memory": 1 });
    server.post("/apis/v1/namespaces/default/compute_templates", &template).await.ok();
    let volumes = json!([
        { "name": "host", "mountPath": "/host", "volumeType": 1, "source": "/etc/hosts", "hostPathType": 1, "mountPropagationMode": 1 },
        { "name": "work", "mountPath": "/work", "volumeType": 2, "storage": "5Gi", "storageClassName": "fast", "accessMode": 2 },
        { "name": "keys", "mountPath": "/keys", "volumeType": 4, "source": "keys", "items": { "one": "one.pem" } },
        { "name": "temp", "mountPath": "/temp", "volumeType": 5, "storage": "100Mi" },
    ]);
    let job = json!({ "entrypoint": "true", "entrypointNumGpus": 0.25, "entrypointResources": "{}", "activeDeadlineSeconds": 60 });
    let service =
        json!({ "serveConfigV2": "{}", "serviceUnhealthySecondThreshold": 9, "deploymentUnhealthySecondThreshold": 8 });
    for (collection, fields) in [("jobs", job), ("services", service)] {
        let fields = fields.as_object().unwrap();
        let mut request = cluster_request("default", "full", "small");
        request.as_object_mut().unwrap().extend(fields.clone());
        request["clusterSpec"]["headGroupSpec"]["volumes"] = volumes.clone();
        let reply = server.post(&format!("/apis/v1/namespaces/default/{collection}"), &request).await.ok();
        fields.iter().for_each(|(field, value)| assert_eq!(reply[field], *value, "{field}"));
        assert_eq!(reply["clusterSpec"]["headGroupSpec"]["volumes"], volumes);
        assert_eq!(reply.get("jobSubmitter"), None);
    }
}
