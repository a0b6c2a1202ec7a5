//! Clusters, jobs and services.

use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};

use super::{cluster_without_operator, create, managed};
use crate::support::{cluster_request, send};

const DEFAULT: &str = "/apis/v1/namespaces/default";

fn event(kind: &str, name: &str, reason: &str) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Event", "metadata": { "name": format!("{}.1", reason.to_lowercase()) },
        "involvedObject": { "kind": kind, "name": name, "namespace": "default" },
        "reason": reason, "message": "It happened", "type": "Normal", "count": 3,
        "firstTimestamp": "2026-01-01T00:00:00Z", "lastTimestamp": "2026-01-02T00:00:00Z",
    })
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect_vec()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn stored_objects_are_read_with_their_events_and_endpoints_a_page_at_a_time() {
    let cluster = cluster_without_operator().await;
    let ready = json!({ "state": "ready", "endpoints": { "dashboard": "8265" } });
    let active = json!({ "activeServiceStatus": { "rayClusterName": "a", "rayClusterStatus": ready } });
    let objects = [
        managed("RayCluster", "a", ready),
        managed("RayCluster", "b", json!({})),
        managed("RayService", "a", active),
        managed("RayService", "b", json!({})),
        json!({ "apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": { "name": "foreign" } }),
        event("RayCluster", "a", "Created"),
        event("RayService", "a", "Serving"),
    ];
    create(&cluster, &json!({ "apiVersion": "v1", "kind": "List", "items": objects })).await;
    let server = cluster.serve().await;

    let one = server.get(&format!("{DEFAULT}/clusters/a")).await.ok();
    assert_eq!((&one["clusterState"], &one["serviceEndpoint"]), (&json!("ready"), &json!({ "dashboard": "8265" })));
    let expected = json!([{
        "id": "created.1", "name": "a-created.1", "createdAt": one["events"][0]["createdAt"].as_str().unwrap(),
        "firstTimestamp": "2026-01-01T00:00:00Z", "lastTimestamp": "2026-01-02T00:00:00Z",
        "reason": "Created", "message": "It happened", "type": "Normal", "count": 3,
    }]);
    assert_eq!(one["events"], expected);
    let all = server.get("/apis/v1/clusters").await.ok();
    assert_eq!(each(&all["clusters"], "events"), [&expected, &Value::Null]);

    let first = server.get("/apis/v1/services?pageSize=1").await.ok();
    assert_eq!(each(&first["services"], "name"), ["a"]);
    let status = &first["services"][0]["rayServiceStatus"];
    assert_eq!(each(&status["rayServiceEvents"], "reason"), ["Serving", "Created"]);
    assert_eq!(status["serviceEndpoint"], one["serviceEndpoint"]);
    let token = first["nextPageToken"].as_str().unwrap();
    let last = server.get(&format!("/apis/v1/services?page_size=1&page_token={token}")).await.ok();
    assert_eq!((each(&last["services"], "name"), last.get("nextPageToken")), (vec![&json!("b")], None));
    assert_eq!(server.get("/apis/v1/jobs").await.ok(), json!({}));
    server.get("/apis/v1/jobs?limit=few").await.fails(400, &["limit", "few"]);
    server.get("/apis/v1/jobs?continue=stale").await.fails(500, &["continue"]);

    server.get(&format!("{DEFAULT}/clusters/foreign")).await.fails(404, &["managed-by"]);
    server.delete(&format!("{DEFAULT}/clusters/foreign")).await.fails(404, &["managed-by"]);
    cluster.get("raycluster foreign").await;
    send(server.request(Method::PUT, &format!("{DEFAULT}/clusters/a"))).await.fails(501, &["method"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_put_replaces_a_service_whole_and_goes_through_the_layers_like_a_create() {
    let cluster = cluster_without_operator().await;
    cluster
        .kubectl(
            &[
                "annotate",
                "namespace",
                "default",
                &format!(r#"{}={{"team":"a"}}"#, berth_workloads::policy::NODE_SELECTOR),
            ],
            "",
        )
        .await;
    let server = cluster.serve().await;
    for (name, gpu, selector) in
        [("gpu", 1, json!({ "pool": "gpu" })), ("cpu", 0, json!({})), ("other", 0, json!({ "team": "b" }))]
    {
        let template = json!({ "name": name, "namespace": "default", "cpu": 1, "memory": 1, "gpu": gpu, "nodeSelector": selector });
        server.post(&format!("{DEFAULT}/compute_templates"), &template).await.ok();
    }
    let service = |name, template| {
        let mut request = cluster_request("default", name, template);
        request["serveConfigV2"] = json!("applications: []");
        request
    };
    let put = async |name: &str, body: Value| {
        send(server.request(Method::PUT, &format!("{DEFAULT}/services/{name}")).json(&body)).await
    };

    let mut first = service("echo", "gpu");
    first["clusterSpec"]["headGroupSpec"]["labels"] = json!({ "stage": "trial" });
    let created = server.post(&format!("{DEFAULT}/services"), &first).await;
    let warning = created.headers.get("warning").and_then(|warning| warning.to_str().ok());
    assert!(warning.is_some_and(|warning| warning.contains("unschedulable")), "{created:?}");
    created.ok();
    server.post(&format!("{DEFAULT}/services"), &first).await.fails(500, &["RayService echo already exists"]);
    cluster
        .kubectl(
            &[
                "patch",
                "rayservice",
                "echo",
                "--type=merge",
                "-p",
                r#"{"metadata":{"finalizers":["example.com/keep"]}}"#,
            ],
            "",
        )
        .await;

    put("echo", service("echo", "other")).await.fails(400, &["template other", "namespace default"]);
    put("echo", service("absent", "cpu")).await.fails(400, &["name", "as in the path"]);
    put("absent", service("absent", "cpu")).await.fails(404, &["RayService absent"]);
    let replaced = put("echo", service("echo", "cpu")).await.ok();
    assert_eq!(server.get(&format!("{DEFAULT}/services/echo")).await.ok(), replaced);

    let stored = cluster.get("rayservice echo").await;
    let head = &stored["spec"]["rayClusterConfig"]["headGroupSpec"]["template"];
    assert_eq!(head["spec"]["nodeSelector"], json!({ "kubernetes.io/os": "linux", "team": "a" }));
    assert_eq!(head["spec"]["containers"][0]["resources"]["limits"], json!({ "cpu": "1", "memory": "1Gi" }));
    assert_eq!(head["metadata"]["labels"]["stage"], Value::Null);
    assert_eq!(stored["metadata"]["finalizers"], json!(["example.com/keep"]));
    let latest = &server.get("/api/v1/namespaces/default/history").await.ok()["items"][0];
    assert_eq!([&latest["action"], &latest["kind"], &latest["outcome"]], ["update", "RayService", "succeeded"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_toleration_sent_without_an_effect_opens_no_tainted_node_and_a_stored_one_still_does() {
    let cluster = cluster_without_operator().await;
    let tolerations = json!([{ "key": "gpu", "operator": "Exists" }]);
    let labels = json!({ "ray.io/config-type": "compute-template" });
    let data = json!({ "cpu": "1", "memory": "1", "tolerations": tolerations.to_string() });
    let metadata = json!({ "name": "stored", "labels": labels });
    create(&cluster, &json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data })).await;
    let server = cluster.serve().await;
    let sent = json!({ "name": "sent", "namespace": "default", "cpu": 1, "memory": 1, "tolerations": tolerations });
    server.post(&format!("{DEFAULT}/compute_templates"), &sent).await.ok();

    for (name, effect) in [("sent", json!("PreferNoSchedule")), ("stored", Value::Null)] {
        server.post(&format!("{DEFAULT}/clusters"), &cluster_request("default", name, name)).await.ok();
        let head = cluster.get(&format!("raycluster {name}")).await["spec"]["headGroupSpec"].take();
        let given = &head["template"]["spec"]["tolerations"];
        assert_eq!((each(given, "key"), each(given, "effect")), (vec![&json!("gpu")], vec![&effect]), "{name}");
    }
}
