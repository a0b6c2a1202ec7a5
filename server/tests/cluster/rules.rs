use berth_sandbox::Contents;
use reqwest::Method;
use serde_json::json;

use crate::support::{Cluster, berth, eventually, run, send};

const RULE: &str = "/api/v1/rules/edge";

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_rule_is_checked_by_its_schema_and_holds_from_the_moment_that_it_is_saved() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    cluster
        .kubectl(
            &["apply", "--server-side", "--force-conflicts", "-f", "-"],
            &run(berth().arg("crds"), "").await.stdout,
        )
        .await;
    for (spec, complaint) in [
        (json!({ "when": "Later" }), "spec.when"),
        (json!({ "updates": { "labels": { "a b": "c" } } }), "each key must be"),
        (json!({ "updates": { "nodeSelector": { "a": "b c" } } }), "spec.updates.nodeSelector.a"),
        (json!({ "updates": { "tolerations": [{ "effect": "NoSchedule" }] } }), "needs the operator Exists"),
        (json!({ "namespaceSelector": { "matchExpressions": [{ "key": "a", "operator": "In" }] } }), "need values"),
    ] {
        let rule = json!({ "apiVersion": "berth.dev/v1alpha1", "kind": "PlacementRule", "metadata": { "name": "bad" }, "spec": spec });
        server.post("/api/v1/namespaces/default/workloads", &rule).await.fails(400, &[complaint]);
    }

    let on = |pool| json!({ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "team-edge" } }, "updates": { "nodeSelector": { "pool": pool } } });
    let put = |query: &str, pool| server.request(Method::PUT, &format!("{RULE}{query}")).json(&on(pool));
    let preview = send(put("?dryRun=true", "general")).await.ok();
    assert_eq!(preview["namespaces"]["first"], json!(["team-edge"]));
    assert!(preview["clashes"].to_string().contains(r#""from":{"layer":"namespace","name":"team-edge"}"#), "{preview}");
    let first = send(put("", "general")).await;
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "p" }, "spec": { "containers": [{ "name": "c", "image": "i" }] } });
    let submit = async || server.post("/api/v1/namespaces/team-edge/workloads", &pod).await;
    submit().await.fails(400, &[r#""arm64" in namespace team-edge and "general" in rule edge"#]);
    let has_status = async || {
        (cluster.get("placementrule edge").await["status"]["conditions"][0]["reason"] == "HasConflicts").then_some(())
    };
    eventually("the rule's status names its conflicts", has_status).await;

    cluster.run("label namespace team-edge frozen=yes").await;
    let labelled = json!({ "namespaceSelector": { "matchLabels": { "frozen": "yes" } } });
    send(server.request(Method::PUT, "/api/v1/rules/frozen").json(&labelled)).await.ok();
    for (change, count) in [("team-data frozen=yes", 2), ("team-edge frozen-", 1)] {
        cluster.run(&format!("label namespace {change}")).await;
        let counts =
            async || (cluster.get("placementrule frozen").await["status"]["namespaces"] == count).then_some(());
        eventually("a rule's status follows the namespaces, though it has not changed itself", counts).await;
    }

    send(put("", "arm64").header("if-match", &first.headers["etag"])).await.ok();
    send(put("", "a100").header("if-match", &first.headers["etag"])).await.fails(412, &["changed by someone else"]);
    submit().await.ok();
    assert_eq!(server.delete(RULE).await.status, 204);
    server.get(RULE).await.fails(404, &["PlacementRule edge"]);
}
