//! The fleet's routes, as a member of one team.

use reqwest::Method;
use serde_json::{Value, json};

use super::Tenancy;
use crate::support::eventually;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_fleet_and_the_reach_name_only_the_callers_own_pods_and_namespaces() {
    let tenancy = Tenancy::start().await;
    let token = tenancy.member("team-data", "berth-user").await;
    let get = async |path: &str| {
        tenancy.ask(&token, Method::GET, &format!("/api/v1/namespaces/team-data/{path}"), &Value::Null).await
    };

    let [own, theirs] = [get("fleet?node=high-memory-1").await.ok(), get("fleet?node=a100-2&template=a100").await.ok()];
    assert_eq!(own["node"]["pods"][0]["name"], "feature-store-1");
    assert_eq!((&theirs["node"]["pods"], &theirs["node"]["hiddenPods"]), (&json!([]), &json!(3)));
    assert_eq!(theirs["node"]["tile"]["state"], "feasible");
    get("fleet?namespace=team-vision").await.fails(403, &["You may not"]);
    get("fleet?namespace=team-vision&pod=trainer-1").await.fails(403, &["You may not"]);
    get("fleet?template=absent").await.fails(404, &["Template absent"]);
    get("fleet?template=a100&pods=0").await.fails(400, &["pods", "from 1"]);
    get("fleet?colour=red").await.fails(400, &["red"]);

    let with_rows = async || Some(get("reach?template=l4").await.ok()).filter(|it| it["rows"] != json!([]));
    let reach = eventually("the binding is seen", with_rows).await;
    assert_eq!(reach["rows"], json!([{ "namespace": "team-data", "cells": [{ "type": "room", "detail": 4 }] }]));
    assert_eq!((&reach["seesAll"], &reach["gaps"]["unreachedNodes"]), (&json!(false), &json!(5)));
    assert_eq!(get("reach?find=team-vision").await.ok()["rows"], json!([]));
}
