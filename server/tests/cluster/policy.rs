use berth_sandbox::Contents;
use berth_workloads::policy::NODE_SELECTOR;
use reqwest::Method;
use serde_json::json;

use crate::support::{Cluster, send};

const POLICY: &str = "/api/v1/namespaces/default/policy";

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn of_two_writers_of_a_policy_one_wins_and_the_other_is_told() {
    let cluster = Cluster::start(Contents::Bare).await;
    let server = cluster.serve().await;
    let annotate = async |pair: &str| cluster.kubectl(&["annotate", "--overwrite", "ns", "default", pair], "").await;
    let annotations = async || cluster.get("namespace default").await["metadata"]["annotations"].clone();
    let policy =
        |pool| json!({ "nodeSelector": { "pool": pool }, "tolerations": [{ "key": "spot", "operator": "Exists" }] });

    let first = server.get(POLICY).await;
    assert_eq!(first.body, json!({ "nodeSelector": {}, "tolerations": [] }));
    // An edit to the rest of the namespace is no conflict.
    annotate("team=a").await;
    let put =
        |pool| send(server.request(Method::PUT, POLICY).header("if-match", &first.headers["etag"]).json(&policy(pool)));
    let (a, b) = tokio::join!(put("a"), put("b"));
    let (pool, winner, loser) = if a.status == 200 { ("a", a, b) } else { ("b", b, a) };
    loser.fails(412, &["changed by someone else"]);
    let second = server.get(POLICY).await;
    assert_eq!((&second.body, &second.headers["etag"]), (&policy(pool), &winner.headers["etag"]));
    assert_eq!(annotations().await[NODE_SELECTOR], format!(r#"{{"pool":"{pool}"}}"#));

    annotate(&format!("{NODE_SELECTOR}={{\"pool\": \"a\",}}")).await;
    server.get(POLICY).await.fails(400, &[NODE_SELECTOR, "trailing comma at line 1 column 14"]);
    send(server.request(Method::PUT, POLICY).json(&policy("not a label"))).await.fails(400, &["nodeSelector.pool"]);
    send(server.request(Method::PUT, POLICY).json(&json!({}))).await.ok();
    assert_eq!(annotations().await, json!({ "team": "a" }));

    let history = server.get("/api/v1/namespaces/default/history").await.ok();
    let entries = history["items"].as_array().unwrap();
    let count = |outcome| entries.iter().filter(|it| it["action"] == "update" && it["outcome"] == outcome).count();
    assert_eq!((count("succeeded"), count("failed")), (2, 1), "{history}");
    server.get("/api/v1/namespaces/absent/policy").await.fails(404, &["Namespace absent"]);
}
