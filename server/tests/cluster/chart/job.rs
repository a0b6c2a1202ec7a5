//! All that Berth does for an admin, and by itself.

use serde_json::{Value, json};

use super::Pod;
use crate::support::{Cluster, eventually};

/// Makes a namespace, a rule and an admission check that are all called `team`.
pub async fn do_all(cluster: &Cluster, pod: &Pod, team: &str, user: &str) {
    cluster.run(&format!("create namespace {team}")).await;
    let api = |path: &str| format!("/api/v1/namespaces/{team}/{path}");
    let is_known = async || (pod.get(&api("templates")).await.status == 200).then_some(());
    eventually("the admin may use the namespace", is_known).await;

    pod.post(&api("templates"), &json!({ "name": "small", "resources": { "cpu": "1", "memory": "1Gi" } })).await.ok();
    pod.put(&api("policy"), &json!({ "nodeSelector": { "pool": "general" } })).await.ok();
    let selector = json!({ "matchLabels": { "kubernetes.io/metadata.name": team } });
    let rule = json!({ "namespaceSelector": selector, "updates": { "labels": { "team": team } } });
    pod.put(&format!("/api/v1/rules/{team}"), &rule).await.ok();

    let job = json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "train" },
        "spec": { "template": {
            "metadata": { "annotations": { "berth.dev/template": "small" } },
            "spec": { "restartPolicy": "Never", "containers": [{ "name": "main", "image": "train" }] },
        }},
    });
    let forecast = pod.post(&api("forecasts"), &job).await.ok();
    assert_eq!((&forecast["verdict"], &forecast["warnings"]), (&json!("fits"), &json!([])), "{forecast}");
    pod.post(&api("workloads"), &job).await.ok();
    let placed = &cluster.bound_pods(&format!("team={team}"), 1).await[0]["spec"];
    assert_eq!(placed["nodeSelector"]["pool"], "general");
    assert_eq!(placed["containers"][0]["resources"]["limits"]["memory"], "1Gi");

    let history = pod.get(&api("history")).await.ok();
    let entries = history["items"].as_array().unwrap();
    assert!(entries.len() == 3 && entries.iter().all(|entry| entry["user"] == user), "{history}");
    let picker = pod.get(&format!("/ns/{team}/namespaces")).await.ok();
    assert!(picker.as_str().unwrap().contains(">kube-public</a>"), "{picker}");

    the_controllers_answer(cluster, team).await;
    let report = pod.doctor().await;
    let is_green = report["checks"].as_array().unwrap().iter().all(|check| check["status"] == "ok");
    assert!(is_green && report["healthy"] == true, "{report:#}");
    assert!(!pod.log().to_lowercase().contains("forbidden"), "{}", pod.log());
}

async fn the_controllers_answer(cluster: &Cluster, name: &str) {
    let check = json!({
        "apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "AdmissionCheck", "metadata": { "name": name },
        "spec": {
            "controllerName": "berth.dev/placement",
            "parameters": { "apiGroup": "berth.dev", "kind": "PlacementRule", "name": name },
        },
    });
    cluster.kubectl(&["create", "-f", "-"], &check.to_string()).await;
    for kind in ["placementrule", "admissioncheck"] {
        let is_true = |object: Value| (object["status"]["conditions"][0]["status"] == "True").then_some(());
        eventually(&format!("the {kind} has a status"), async || is_true(cluster.get(&format!("{kind} {name}")).await))
            .await;
    }
}
