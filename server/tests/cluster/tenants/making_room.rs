//! A plan to make room, carried out on the real scheduler.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::process::Command;

use super::Tenancy;
use crate::support::{berth, eventually, run};

fn node(name: &str) -> Value {
    let size = json!({ "cpu": "8", "memory": "8Gi", "pods": "110", "example.com/gpu": "8" });
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": { "name": name, "labels": { "pool": "room" } },
        "status": { "capacity": size, "allocatable": size, "conditions": [{ "type": "Ready", "status": "True" }] },
    })
}

fn pods(name: &str, gpus: u32) -> Value {
    let container = json!({ "name": "main", "image": "app", "resources": { "limits": { "example.com/gpu": gpus } } });
    json!({ "metadata": { "labels": { "app": name } }, "spec": { "nodeSelector": { "pool": "room" }, "containers": [container] } })
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_admin_runs_the_commands_and_the_job_is_bound_while_a_tenant_learns_no_name() {
    let tenancy = Tenancy::start().await;
    let (cluster, token) = (&tenancy.cluster, tenancy.member("default", "berth-user").await);
    let create = async |object: Value| cluster.kubectl(&["create", "-f", "-"], &object.to_string()).await;
    cluster.run("create namespace others").await;
    // One at a time, so that each node gets one.
    for (number, name) in ["ada", "bob", "eve"].into_iter().enumerate() {
        create(node(&format!("room-{number}"))).await;
        let mut template = pods(name, 1);
        let preference = json!({ "matchFields": [{ "key": "metadata.name", "operator": "In", "values": [format!("room-{number}")] }] });
        template["spec"]["affinity"]["nodeAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"] =
            json!([{ "weight": 100, "preference": preference }]);
        let spec = json!({ "selector": { "matchLabels": { "app": name } }, "template": template });
        let metadata = json!({ "name": name, "namespace": "others" });
        create(json!({ "apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": metadata, "spec": spec })).await;
        cluster.bound_pods(&format!("app={name}"), 1).await;
    }
    let mut template = pods("big", 8);
    template["spec"]["restartPolicy"] = "Never".into();
    let spec = json!({ "parallelism": 2, "template": template });
    create(json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "big" }, "spec": spec })).await;

    let kubeconfig = cluster.sandbox.kubeconfig();
    let why = eventually("there is a plan for both pods", async || {
        let said = run(berth().env("KUBECONFIG", &kubeconfig).args(["why", "job/big", "-o", "json"]), "").await;
        serde_json::from_str::<Value>(&said.stdout).ok().filter(|why| why["makeRoom"][1].is_object())
    });
    let why = why.await;
    for (route, told) in [("workloads/Job/big/why", r#""canMakeRoom":true"#), ("overview", "An admin could make room")]
    {
        let path = format!("/api/v1/namespaces/default/{route}");
        let ask = async || tenancy.ask(&token, Method::GET, &path, &Value::Null).await.body.to_string();
        let reply = eventually("the tenant is told", async || Some(ask().await).filter(|it| it.contains(told))).await;
        assert!(!reply.contains("others") && !reply.contains("ada-0"), "{reply}");
    }

    let script: Vec<_> =
        why["makeRoomCommands"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let ran = run(Command::new("sh").env("KUBECONFIG", &kubeconfig).args(["-ec", &script.join("\n")]), "").await;
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    cluster.bound_pods("app=big", 2).await;
    for moved in why["makeRoom"].as_array().unwrap() {
        let pod = cluster.get(&format!("pod -n others {}", moved["name"].as_str().unwrap())).await;
        assert_eq!(pod["spec"]["nodeName"], moved["to"]);
    }
}
