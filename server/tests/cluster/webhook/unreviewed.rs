//! Controllers whose objects Berth does not review, and accounts that only claim to be controllers.

use serde_json::{Value, json};

use super::{Hooked, TEAM, app, pod};
use crate::support::eventually;

const CREATE: &str = "create -n team-platform";

fn replication_controller(name: &str, spec: Value) -> Value {
    let mut object = app("ReplicationController", name, spec);
    (object["apiVersion"], object["spec"]["selector"]) = (json!("v1"), json!({ "app": name }));
    object
}

fn on(pool: &str) -> Value {
    json!({ "nodeSelector": { "pool": pool } })
}

fn owned_by(mut object: Value, owner: &Value) -> Value {
    let (version, kind, metadata) = (&owner["apiVersion"], &owner["kind"], &owner["metadata"]);
    object["metadata"]["ownerReferences"] = json!([
        { "apiVersion": version, "kind": kind, "name": metadata["name"], "uid": metadata["uid"], "controller": true }
    ]);
    object
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_unreviewed_controller_gets_no_pod_past_the_policy_but_replaces_those_from_before_it() {
    let hooked = Hooked::start().await;
    let cluster = &hooked.cluster;
    let is_denied = async |name: &str| {
        let status = async || cluster.get(&format!("rc {name} -n {TEAM}")).await["status"].take();
        let failure = async || status().await["conditions"][0]["message"].as_str().map(str::to_owned);
        assert!(eventually("its pod is refused", failure).await.contains("denied the request"));
        assert_eq!(cluster.get(&format!("pods -n {TEAM} -l app={name}")).await["items"], json!([]));
    };
    let arm = cluster.get("nodes -l pool=arm64").await["items"][0]["metadata"]["name"].take();
    let by_name = json!({ "nodeSelector": { "kubernetes.io/hostname": arm } });
    for (name, spec) in [("other", on("arm64")), ("selected", by_name), ("bound", json!({ "nodeName": arm }))] {
        hooked.store(CREATE, &replication_controller(name, spec)).await;
        is_denied(name).await;
    }

    let old = replication_controller("old", on("general"));
    hooked.store(CREATE, &old).await;
    assert_eq!(hooked.pool_of("old").await, "general");
    hooked.set_pool("high-memory").await;
    cluster.run(&format!("delete pods -n {TEAM} -l app=old --force")).await;
    assert_eq!(hooked.pool_of("old").await, "general");

    // Its successor has the same name, and is new.
    cluster.run(&format!("delete rc old -n {TEAM} --cascade=foreground")).await;
    hooked.store(CREATE, &old).await;
    is_denied("old").await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_owner_reference_counts_only_from_an_account_that_is_that_kinds_controller() {
    let hooked = Hooked::start().await;
    let cluster = &hooked.cluster;
    let kinds = ["pods", "replicasets", "rayclusters"];
    let maker = json!({ "apiGroups": ["", "apps", "ray.io"], "resources": kinds, "verbs": ["*"] });
    let status = json!({ "apiGroups": ["ray.io"], "resources": ["rayclusters/status"], "verbs": ["update"] });
    cluster.account("tenant", json!([maker])).await;
    cluster.account("operator", json!([maker, status])).await;
    let outcome = async |account: &str, object: Value| {
        let output = hooked
            .send(&format!("{CREATE} --dry-run=server --as system:serviceaccount:default:{account}"), &object)
            .await;
        assert!(output.code == 0 || output.stderr.contains("denied the request"), "{}", output.stderr);
        output.code == 0
    };
    let deployment = hooked.store(CREATE, &app("Deployment", "web", json!({}))).await;
    cluster.bound_pods("app=web", 1).await;
    let set = cluster.get(&format!("replicasets -n {TEAM}")).await["items"][0].take();
    let ray = json!({ "apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": { "name": "ray", "uid": "1" } });
    hooked.set_pool("high-memory").await;

    let stray = || pod("stray", on("general"));
    for account in ["tenant", "operator"] {
        assert!(!outcome(account, owned_by(stray(), &set)).await, "{account}");
        assert!(!outcome(account, owned_by(app("ReplicaSet", "stray", on("general")), &deployment)).await, "{account}");
        assert!(outcome(account, owned_by(pod("plain", json!({})), &set)).await, "{account}");
        assert_eq!(outcome(account, owned_by(stray(), &ray)).await, account == "operator");
    }
}
