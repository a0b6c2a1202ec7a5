use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::{Cluster, cluster_request};

const TEMPLATES: &str = "/apis/v1/namespaces/default/compute_templates";

/// Each container's name, with how often it has the variable.
fn cluster_name_counts(pod: &Value) -> Vec<(&str, usize)> {
    let containers = pod["spec"]["containers"].as_array().unwrap().iter();
    let count =
        |env: &Value| env.as_array().unwrap().iter().filter(|entry| entry["name"] == "RAY_CLUSTER_NAME").count();
    containers.map(|container| (container["name"].as_str().unwrap(), count(&container["env"]))).collect()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_real_scheduler_binds_a_ray_cluster_where_its_template_says() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let selector = json!({ "kubernetes.io/hostname": "ray-test-worker2" });
    let template = json!({ "name": "default-template", "namespace": "default", "cpu": "2", "memory": "2", "nodeSelector": selector });
    assert_eq!(server.post(TEMPLATES, &template).await.ok()["nodeSelector"], selector);

    let mut request = cluster_request("default", "test-cluster", "default-template");
    request["clusterSpec"]["enableInTreeAutoscaling"] = true.into();
    server.post("/apis/v1/namespaces/default/clusters", &request).await.ok();
    cluster.bound_pods("ray.io/cluster=test-cluster", 2).await;

    let grow = ["replicas", "maxReplicas"]
        .map(|field| json!({ "op": "replace", "path": format!("/spec/workerGroupSpecs/0/{field}"), "value": 2 }));
    cluster
        .kubectl(&["patch", "raycluster", "test-cluster", "--type", "json", "-p", &json!(grow).to_string()], "")
        .await;
    for pod in cluster.bound_pods("ray.io/cluster=test-cluster", 3).await {
        assert_eq!(pod["spec"]["nodeName"], "ray-test-worker2");
        match pod["metadata"]["labels"]["ray.io/node-type"].as_str() {
            Some("head") => assert_eq!(cluster_name_counts(&pod), [("ray-head", 1), ("autoscaler", 1)]),
            _ => assert_eq!(cluster_name_counts(&pod), [("ray-worker", 1)]),
        }
    }

    server.post(TEMPLATES, &template).await.fails(409, &["Template default-template already exists"]);
    server.delete(&format!("{TEMPLATES}/default-template")).await.ok();
    server.get(&format!("{TEMPLATES}/default-template")).await.fails(404, &["default-template"]);
    let history = server.get("/api/v1/namespaces/default/history").await.ok();
    let entries = history["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| json!([entry["action"], entry["kind"], entry["outcome"]]));
    assert_eq!(
        entries.collect::<Value>(),
        json!([
            ["delete", "Template", "succeeded"],
            ["create", "Template", "failed"],
            ["create", "RayCluster", "succeeded"],
            ["create", "Template", "succeeded"],
        ])
    );
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_conflict_or_a_mistake_writes_nothing_and_a_lack_of_room_only_warns() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let create = async |namespace: &str, name: &str, template: &str| {
        server
            .post(&format!("/apis/v1/namespaces/{namespace}/clusters"), &cluster_request(namespace, name, template))
            .await
    };
    create("team-vision", "clash", "high-memory").await.fails(400, &["template high-memory", "namespace team-vision"]);
    create("default", "typo", "smal").await.fails(400, &["no template smal"]);
    create("default", "Bad Name", "small").await.fails(400, &["name: Use lowercase"]);
    create("nowhere", "lost", "small").await.fails(404, &["Namespace nowhere"]);

    // A policy counts from the moment that it is stored, whatever the watches have seen.
    cluster
        .kubectl(&["annotate", "namespace", "team-data", "controller.devfile.io/node-selector={\"a\":\"b\",}"], "")
        .await;
    create("team-data", "blocked", "small").await.fails(400, &["malformed", "trailing comma"]);
    assert_eq!(cluster.get("rayclusters -A").await["items"], json!([]));

    cluster.kubectl(&["create", "configmap", "settings"], "").await;
    server.delete(&format!("{TEMPLATES}/settings")).await.fails(404, &["Template settings"]);

    server.post(TEMPLATES, &json!({ "name": "giant", "namespace": "default", "cpu": 999, "memory": 1 })).await.ok();
    let reply = create("default", "giant", "giant").await;
    assert!(reply.headers["warning"].to_str().unwrap().contains("unschedulable"), "{reply:?}");
    reply.ok();
}
