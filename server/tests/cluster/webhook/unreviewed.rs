//! Controllers whose objects Berth does not review, and accounts that only claim to be controllers.

use serde_json::{Value, json};

use super::{Hooked, TEAM, app, pod};
use crate::{declared, support::eventually};

const CREATE: &str = "create -n team-platform";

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
    declared::install(cluster, declared::DEFINITION).await;
    let rule = json!({ "apiGroups": ["", "example.com"], "resources": ["pods", "simulations/status"], "verbs": ["*"] });
    cluster.account("operator", json!([rule])).await;
    let is_made = async |owner: &Value, spec: Value| {
        let arguments = format!("{CREATE} --as system:serviceaccount:default:operator");
        let output = hooked.send(&arguments, &owned_by(pod("made", spec), owner)).await;
        assert!(output.code == 0 || output.stderr.contains("denied the request"), "{}", output.stderr);
        output.code == 0
    };
    let delete = async |what: &str| cluster.run(&format!("delete {what} -n {TEAM} --force")).await;

    let old = hooked.store(CREATE, &declared::tides()).await;
    let arm = cluster.get("nodes -l pool=arm64").await["items"][0]["metadata"]["name"].take();
    for spec in [on("arm64"), json!({ "nodeSelector": { "kubernetes.io/hostname": arm } }), json!({ "nodeName": arm })]
    {
        assert!(!is_made(&old, spec).await);
    }
    assert!(is_made(&old, on("general")).await);
    assert_eq!(hooked.pool_of("made").await, "general");
    hooked.set_pool("high-memory").await;
    delete("pod made").await;
    assert!(is_made(&old, on("general")).await);

    // Its successor has the same name, and is new. To declare its kind places it, and vouches for none of its pods.
    delete("pod made").await;
    delete("simulation tides").await;
    cluster.kubectl(&["apply", "-f", "-"], declared::KIND).await;
    let pool = async || {
        let tried = hooked.store(&format!("{CREATE} --dry-run=server"), &declared::tides()).await;
        (tried["spec"]["shard"]["spec"]["nodeSelector"]["pool"] == "high-memory").then_some(())
    };
    eventually("the declared kind is placed", pool).await;
    assert!(!is_made(&hooked.store(CREATE, &declared::tides()).await, on("general")).await);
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
