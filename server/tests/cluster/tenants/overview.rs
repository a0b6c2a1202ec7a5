//! The overview and what-ifs, as different people.

use reqwest::Method;
use serde_json::{Value, json};

use super::Tenancy;
use crate::support::eventually;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_tenant_is_told_only_of_their_own_pods_and_an_admin_of_all() {
    let tenancy = Tenancy::start().await;
    let tenant = tenancy.member("team-edge", "berth-viewer").await;
    let admin = tenancy.cluster.serve().await;
    let path = |rest: &str| format!("/api/v1/namespaces/team-edge/{rest}");
    let as_tenant = async |rest: &str| tenancy.ask(&tenant, Method::GET, &path(rest), &Value::Null).await;
    let causes = |overview: &Value| -> Value {
        overview["waiting"].as_array().unwrap().iter().map(|it| json!([it["cause"], it["pods"]])).collect()
    };

    let all =
        eventually("Berth is ready", async || Some(admin.get(&path("overview")).await).filter(|it| it.status == 200))
            .await
            .body;
    assert_eq!(causes(&all), json!([["reserved", 1], ["tooLarge", 1], ["noRoom", 2]]));
    let own = as_tenant("overview").await.ok();
    assert_eq!((causes(&own), &own["omissions"]), (json!([["tooLarge", 1]]), &json!([])));
    assert_eq!((&own["pools"][0]["name"], &own["pools"][0]["gpu"]["free"]), (&json!("l4-spot"), &json!("9")));

    let before = tenancy.cluster.get("nodes").await["items"].take();
    let all = admin.get(&path("what-if?remove=pool=a100")).await.ok();
    let own = as_tenant("what-if?remove=pool=a100").await.ok();
    assert_eq!(all["outcomes"][0]["workloads"][0]["namespace"], "team-vision");
    assert_eq!(own["outcomes"][0], json!({ "fate": "noPlace", "pods": 12, "workloads": [] }));
    assert!(own.to_string().contains("transcoder-1") && !own.to_string().contains("team-vision"), "{own}");
    assert_eq!(tenancy.cluster.get("nodes").await["items"], before);

    as_tenant("what-if?remove=lost").await.fails(400, &["No node is named lost."]);
    as_tenant("what-if?drain=a100-1").await.fails(400, &["drain"]);
}
