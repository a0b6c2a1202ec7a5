//! Who gets into a history, and how one is searched.

use reqwest::Method;
use serde_json::{Value, json};

use super::Tenancy;
use crate::support::send;

const THEIRS: &str = "/api/v1/namespaces/team-vision";

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_outsider_gets_into_a_history_only_with_a_write_that_kubernetes_allows() {
    let tenancy = Tenancy::start().await;
    let (owner, viewer) =
        (tenancy.member("team-vision", "berth-admin").await, tenancy.member("team-vision", "berth-viewer").await);
    let outsider = tenancy.member("team-data", "berth-admin").await;
    let history = async |query: &str| {
        let page = tenancy.ask(&owner, Method::GET, &format!("{THEIRS}/history?{query}"), &Value::Null).await.ok();
        page["items"].as_array().unwrap().clone()
    };
    let templates = "/apis/v1/namespaces/team-vision/compute_templates";
    let delete =
        async |token: &str| tenancy.ask(token, Method::DELETE, &format!("{templates}/made"), &Value::Null).await;
    let template = json!({ "name": "made", "namespace": "team-vision", "cpu": 1, "memory": 1 });
    tenancy.ask(&owner, Method::POST, templates, &template).await.ok();

    delete(&outsider).await.fails(403, &[]);
    let settings =
        json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "x", "namespace": "team-vision" } });
    let form = [("kind", "yaml"), ("manifest", &settings.to_string()), ("press", "submit-anyway")];
    send(tenancy.server.request(Method::POST, "/ns/team-data/launch").form(&form).bearer_auth(&outsider)).await;
    let choice = json!({ "mode": "warn" });
    tenancy.ask(&outsider, Method::PUT, &format!("{THEIRS}/webhook"), &choice).await.fails(403, &[]);
    assert_eq!(history("").await.len(), 1);

    tenancy.ask(&viewer, Method::PUT, &format!("{THEIRS}/webhook"), &choice).await.fails(403, &[]);
    assert_eq!(history("").await[0]["outcome"], "failed", "a member's attempts are the namespace's business");
    tenancy.cluster.run("create clusterrole janitor --verb get,delete --resource configmaps").await;
    assert!(delete(&tenancy.member("team-vision", "janitor").await).await.status < 300);
    let deletion = history("").await.remove(0);
    assert_eq!([&deletion["action"], &deletion["outcome"]], ["delete", "succeeded"]);

    // As the table shows it.
    let time = format!("{:.0}", deletion["at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap());
    let time = time.replace('T', "+").replace('Z', "+UTC");
    for query in ["user=JANITOR", "name=AD&action=Delete", &format!("since={time}&until={time}&user=janitor")] {
        assert_eq!(history(query).await, std::slice::from_ref(&deletion), "{query}");
    }
    assert_eq!([history("kind=hook").await.len(), history("kind=TEMPLATE").await.len()], [1, 2]);
}
