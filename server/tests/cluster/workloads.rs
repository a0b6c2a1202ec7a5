//! Workloads that exist, at their routes: drift, re-applying and running again.

use berth_sandbox::Contents;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Cluster, Server, eventually, send};

const NAMESPACE: &str = "/api/v1/namespaces/default";

async fn move_to(server: &Server, pool: &str) {
    let policy = json!({ "nodeSelector": { "pool": pool } });
    send(server.request(Method::PUT, &format!("{NAMESPACE}/policy")).json(&policy)).await.ok();
}

fn template(restart: &str) -> Value {
    json!({ "metadata": { "labels": { "app": "shop" } }, "spec": { "restartPolicy": restart, "containers": [{ "name": "main", "image": "app" }] } })
}

async fn landed(server: &Server, path: &str, expected: Value) -> Value {
    eventually(&format!("{path} has landed as {expected}"), async || {
        Some(server.get(&format!("{path}/placement")).await.ok())
            .filter(|found| found["podSets"][0]["landed"] == expected)
    })
    .await
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_team_moves_to_a_new_pool_by_re_applying_what_runs_on_the_old_one() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    move_to(&server, "arm64").await;
    let spec =
        json!({ "replicas": 2, "selector": { "matchLabels": { "app": "shop" } }, "template": template("Always") });
    let deployment =
        json!({ "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": "shop" }, "spec": spec });
    let job = json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "count" }, "spec": { "template": template("Never") } });
    let pod =
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "bare" }, "spec": template("Never")["spec"] });
    let moving = [
        (deployment, "Deployment/shop", 2, "rolling", "update"),
        (job, "Job/count", 1, "anew", "replace"),
        (pod, "Pod/bare", 1, "anew", "replace"),
    ];
    for (manifest, name, pods, ..) in &moving {
        let path = format!("{NAMESPACE}/workloads/{name}");
        server.post(&format!("{NAMESPACE}/workloads?existing=refuse"), manifest).await.ok();
        let placement = landed(&server, &path, json!({ "arm64": pods })).await;
        assert_eq!(placement["forecast"]["podSets"][0]["pools"], json!(["arm64"]));
        assert_eq!(server.get(&format!("{path}/drift")).await.ok()["changes"], json!([]));
    }
    let on_old_pool =
        async || server.get("/api/v1/workloads-on?nodes=pool=arm64&namespace=default").await.ok()["items"].take();
    let first = &on_old_pool().await[0];
    assert_eq!(json!([first["kind"], first["name"], first["pods"]]), json!(["Deployment", "shop", 2]));

    move_to(&server, "high-memory").await;
    for (_, name, pods, restart, effect) in moving {
        let path = format!("{NAMESPACE}/workloads/{name}");
        let has_drifted = async || {
            Some(server.get(&format!("{path}/drift")).await.ok()).filter(|drift| drift["changes"] != json!([]))
        };
        let drift = eventually("it has drifted", has_drifted).await;
        let change = &drift["changes"][0];
        assert_eq!(
            [&change["before"], &change["after"], &drift["restart"]],
            ["pool=arm64", "pool=high-memory", restart]
        );

        let asked = server.post(&format!("{path}/reapply"), &Value::Null).await;
        assert_eq!((asked.status, &asked.body["detail"][0]["effect"]), (409, &json!(effect)), "{}", asked.body);
        landed(&server, &path, json!({ "arm64": pods })).await;
        server.post(&format!("{path}/reapply?existing={effect}"), &Value::Null).await.ok();
        landed(&server, &path, json!({ "high-memory": pods })).await;
        assert_eq!(server.get(&format!("{NAMESPACE}/history")).await.ok()["items"][0]["action"], effect);

        let again = server.post(&format!("{path}/run-again"), &Value::Null).await.ok();
        assert_eq!(again["items"][0]["effect"], "create");
        landed(&server, &format!("{path}-2"), json!({ "high-memory": pods })).await;
        server.post(&format!("{path}/run-again?name=Bad"), &Value::Null).await.fails(400, &["name: Use lowercase"]);
    }
    assert_eq!(on_old_pool().await, json!([]));
    server.get("/api/v1/workloads-on?nodes=arm64").await.fails(400, &["nodes: Name the nodes by a label"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn what_re_applying_gave_goes_with_a_later_submission() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let set_policy = async |policy: Value| {
        send(server.request(Method::PUT, &format!("{NAMESPACE}/policy")).json(&policy)).await.ok()
    };
    for name in ["submitted", "foreign"] {
        let spec = json!({ "selector": { "matchLabels": { "app": "shop" } }, "template": template("Always") });
        let manifest =
            json!({ "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": name }, "spec": spec });
        let submit = async || server.post(&format!("{NAMESPACE}/workloads"), &manifest).await.ok();
        let pod = async || cluster.get(&format!("deployment {name}")).await["spec"]["template"]["spec"].take();
        if name == "submitted" {
            submit().await;
        } else {
            cluster.kubectl(&["create", "-f", "-"], &manifest.to_string()).await;
        }
        let tolerations = json!([{ "key": "spot", "operator": "Exists" }]);
        set_policy(json!({ "nodeSelector": { "pool": "arm64" }, "tolerations": tolerations })).await;
        let reapply = format!("{NAMESPACE}/workloads/Deployment/{name}/reapply?existing=update");
        let has_landed = async || (server.post(&reapply, &Value::Null).await.status == 200).then_some(());
        eventually("it is re-applied between two writes of its controller", has_landed).await;
        let given = pod().await;
        assert_eq!((&given["nodeSelector"]["pool"], &given["tolerations"]), (&json!("arm64"), &tolerations));

        set_policy(json!({})).await;
        submit().await;
        let left = pod().await;
        assert_eq!((&left["nodeSelector"]["pool"], &left["tolerations"]), (&Value::Null, &Value::Null), "{name}");
        assert_eq!(left["containers"][0]["image"], "app");
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_queued_job_credits_its_flavor_and_its_copy_is_queued_without_it() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let mut template = template("Never");
    template["spec"]["containers"][0]["resources"] = json!({ "requests": { "cpu": "16" } });
    let metadata = json!({ "name": "study", "labels": { "kueue.x-k8s.io/queue-name": "research" } });
    let job = json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": { "suspend": true, "template": template } });
    let workloads = "/api/v1/namespaces/team-research/workloads";
    server.post(workloads, &job).await.ok();

    let path = format!("{workloads}/Job/study");
    let sources = landed(&server, &path, json!({ "general": 1 })).await["podSets"][0]["sources"].take();
    let pool = sources.as_array().unwrap().iter().find(|row| row["value"] == "pool=general").unwrap();
    assert_eq!(pool["from"]["atAdmission"], "flavor");
    assert_eq!(server.get(&path).await.ok()["queue"]["state"], "admitted");

    // The first flavor has no quota left, and a copy that kept its selector could take no other.
    server.post(&format!("{path}/run-again"), &Value::Null).await.ok();
    landed(&server, &format!("{path}-2"), json!({ "l4-spot": 1 })).await;
}
