use serde_json::json;

use super::{Hooked, TEAM, app, pod};
use crate::support::eventually;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_daemon_set_gets_no_pod_on_windows_even_after_its_owner_rewrites_it() {
    let hooked = Hooked::start().await;
    let cluster = &hooked.cluster;
    cluster.kubectl(&["label", "namespace", "submariner-operator", "berth.dev/webhook=enforce"], "").await;
    hooked.until_pods_get("submariner-operator", "kubernetes.io/os", json!("linux")).await;
    let as_operator =
        "-n submariner-operator --as system:serviceaccount:submariner-operator:x --as-group system:masters";
    let owner = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "owner" } });
    let uid = hooked.store(&format!("create {as_operator}"), &owner).await["metadata"]["uid"].take();
    let mut agent = app("DaemonSet", "agent", json!({ "tolerations": [{ "operator": "Exists" }] }));
    agent["metadata"]["ownerReferences"] =
        json!([{ "apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": uid, "controller": true }]);
    let linux = cluster.get("nodes -l kubernetes.io/os=linux").await["items"].as_array().unwrap().len();
    assert_ne!(cluster.get("nodes -l kubernetes.io/os=windows").await["items"], json!([]));

    let stays_on_linux = async |generation: u32| {
        let status = eventually("the controller has seen the DaemonSet", async || {
            let status = cluster.get("daemonset agent -n submariner-operator").await["status"].take();
            // `kubectl replace` fails if the controller writes the status at the same moment.
            let is_settled = status["numberAvailable"] == status["desiredNumberScheduled"];
            (status["observedGeneration"] == generation && is_settled).then_some(status)
        });
        assert_eq!(status.await["desiredNumberScheduled"], linux);
        let pods = cluster.bound_pods("app=agent", linux).await;
        assert!(pods.iter().all(|pod| !pod["spec"]["nodeName"].as_str().unwrap().starts_with("windows")));
    };
    hooked.store(&format!("create {as_operator}"), &agent).await;
    stays_on_linux(1).await;
    assert_eq!(hooked.store(&format!("replace {as_operator}"), &agent).await["metadata"]["generation"], 1);
    agent["spec"]["minReadySeconds"] = 1.into();
    hooked.store(&format!("replace {as_operator}"), &agent).await;
    stays_on_linux(2).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_lost_pod_is_replaced_after_a_policy_change_and_while_berth_is_down() {
    let mut hooked = Hooked::start().await;
    let web = app("Deployment", "web", json!({}));
    hooked.store("create -n team-platform", &web).await;
    assert_eq!(hooked.pool_of("web").await, "general");
    let lose_pod = async |hooked: &Hooked| {
        hooked.cluster.kubectl(&["delete", "pods", "-n", TEAM, "-l", "app=web", "--force"], "").await;
        assert_eq!(hooked.pool_of("web").await, "general");
    };

    hooked.set_pool("arm64").await;
    lose_pod(&hooked).await;
    hooked.store("replace -n team-platform", &web).await;
    lose_pod(&hooked).await;
    assert_eq!(hooked.cluster.get("replicasets -n team-platform").await["items"].as_array().unwrap().len(), 1);

    hooked.berth.kill().await.unwrap();
    lose_pod(&hooked).await;

    hooked.install("Fail").await;
    eventually("new pods are denied", async || {
        let output = hooked.send("create -n team-platform --dry-run=server", &pod("late", json!({}))).await;
        output.stderr.contains("failed calling webhook").then_some(())
    })
    .await;
    hooked.cluster.kubectl(&["label", "deployment", "web", "-n", TEAM, "edited=yes"], "").await;
    hooked.cluster.kubectl(&["scale", "deployment", "web", "-n", TEAM, "--replicas=2"], "").await;
}
