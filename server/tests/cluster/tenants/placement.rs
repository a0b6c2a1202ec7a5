use reqwest::Method;
use serde_json::{Value, json};

use super::Tenancy;
use crate::support::eventually;

fn pod(name: &str, namespace: &str, class: &str) -> Value {
    let container = json!({ "name": "main", "image": "none", "resources": { "requests": { "cpu": 60 } } });
    let spec = json!({ "containers": [container], "priorityClassName": class, "nodeSelector": { "kubernetes.io/hostname": "high-memory-2" } });
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "namespace": namespace, "labels": { "app": name } }, "spec": spec })
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_victim_is_named_only_to_who_may_list_it_and_a_script_preempts_without_a_flag() {
    let tenancy = Tenancy::start().await;
    tenancy.cluster.run("create priorityclass urgent --value=1000000").await;
    tenancy.cluster.kubectl(&["apply", "-f", "-"], &pod("theirs", "kube-public", "").to_string()).await;
    tenancy.cluster.bound_pods("app=theirs", 1).await;
    let token = tenancy.member("default", "berth-user").await;
    let post = async |route: &str| {
        let path = format!("/api/v1/namespaces/default/{route}");
        tenancy.ask(&token, Method::POST, &path, &pod("ours", "default", "urgent")).await.body
    };
    let hidden =
        eventually("it preempts", async || Some(post("forecasts").await).filter(|it| it["verdict"] == "preempts"))
            .await;
    assert!(hidden["hiddenVictims"] == 1 && !hidden.to_string().contains("theirs"), "{hidden}");

    tenancy
        .cluster
        .run("create rolebinding peek -n kube-public --clusterrole berth-viewer --serviceaccount default:berth-user")
        .await;
    let named = eventually("it is named", async || post("forecasts").await.get("victims").cloned()).await;
    assert_eq!(
        named,
        json!([{ "namespace": "kube-public", "kind": "Pod", "name": "theirs", "node": "high-memory-2" }])
    );

    post("workloads").await;
    tenancy.cluster.bound_pods("app=ours", 1).await;
    assert_eq!(tenancy.cluster.get("pods -n kube-public").await["items"], json!([]));
    let history =
        tenancy.ask(&token, Method::GET, "/api/v1/namespaces/default/history", &Value::Null).await.ok().to_string();
    assert!(history.contains("ours") && !history.contains("theirs"), "{history}");
}
