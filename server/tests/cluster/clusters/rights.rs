use reqwest::Method;
use serde_json::{Value, json};

use super::{DEFAULT, job, jobs, pair, serve};
use crate::support::{eventually, send};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_person_has_their_prefixed_name_on_the_second_cluster_and_learns_nothing_without_rights_there() {
    let (west, east) = pair(1, 8).await;
    let entry = json!({ "kubeconfig": east.sandbox.kubeconfig(), "impersonate": { "userPrefix": "west:" } });
    let variables =
        [("BERTH_AUTH", "proxy"), ("BERTH_PROXY_PEERS", "127.0.0.1"), ("BERTH_PROXY_USER_HEADER", "X-Forwarded-User")];
    let server = serve(&west, &west.sandbox.kubeconfig(), entry, &variables).await;
    west.run("create rolebinding people --clusterrole cluster-admin --user both --user one").await;
    // Without the prefix, that name is someone else's there.
    east.run("create rolebinding people --clusterrole cluster-admin --user west:both --user one").await;
    let ask = async |user: &str, method, path: &str, body: Value| {
        send(server.request(method, path).header("x-forwarded-user", user).json(&body)).await
    };

    eventually("both clusters would start it", async || {
        let items =
            ask("both", Method::POST, &format!("{DEFAULT}/placements"), job("small", 1)).await.body["items"].take();
        (items[0]["verdict"] == "fits" && items[1]["verdict"] == "fits").then_some(())
    })
    .await;
    let auto = format!("{DEFAULT}/workloads?cluster=auto");
    assert_eq!(ask("both", Method::POST, &auto, job("theirs", 4)).await.ok()["cluster"], "east");
    let history = ask("both", Method::GET, &format!("{DEFAULT}/history?cluster=east"), Value::Null).await.ok();
    assert_eq!((&history["items"][0]["user"], &history["items"][0]["cluster"]), (&json!("west:both"), &json!("east")));
    assert_eq!(ask("both", Method::GET, &format!("{DEFAULT}/history"), Value::Null).await.ok()["items"], json!([]));

    for (method, path) in [
        (Method::GET, "/api/v1/clusters"),
        (Method::POST, &format!("{DEFAULT}/placements")),
        (Method::POST, &auto),
        (Method::GET, "/ns/default/overview?cluster=all"),
        (Method::GET, "/ns/default/workloads?cluster=all"),
    ] {
        let body = ask("one", method, path, job("large", 4)).await.body.to_string();
        let mut words = body.split(|it: char| !it.is_alphabetic());
        assert!(!words.any(|word| word == "east" || word == "theirs"), "{path}: {body}");
    }
    let on = async |name: &str| {
        let reply = ask("one", Method::GET, &format!("{DEFAULT}/workloads?cluster={name}"), Value::Null).await;
        (reply.status, reply.body.to_string().replace(name, "NAME"))
    };
    let hidden = on("east").await;
    assert_eq!((hidden.0, &hidden), (404, &on("nowhere").await));
    assert_eq!(jobs(&east).await, ["theirs"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_token_of_one_clusters_service_account_is_never_shown_to_another() {
    let (west, east) = pair(1, 1).await;
    let entry = json!({ "kubeconfig": east.sandbox.kubeconfig(), "passToken": true });
    let server = serve(&west, &west.sandbox.kubeconfig(), entry, &[("BERTH_AUTH", "token")]).await;
    west.account("robot", json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["*"] }])).await;
    let token = west.run("create token robot").await;
    let get = async |path: &str| send(server.request(Method::GET, path).bearer_auth(token.trim())).await;
    // Any token that it does not know counts as an error.
    let failures = async || {
        let metrics = east.run("get --raw /metrics").await;
        let lines = metrics.lines().filter(|line| line.starts_with("authentication_attempts{result=\"error\"}"));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };

    let before = failures().await;
    assert_eq!(get("/api/v1/clusters").await.ok()["items"].as_array().unwrap().len(), 1);
    get(&format!("{DEFAULT}/workloads?cluster=east")).await.fails(404, &["Cluster east"]);
    assert_eq!(failures().await, before);

    let config = east.kubeconfig_of("default", "default").await;
    let mut kubectl = tokio::process::Command::new("kubectl");
    crate::support::run(kubectl.env("KUBECONFIG", config).args(["get", "pods", "--token", token.trim()]), "").await;
    assert_ne!(failures().await, before, "the count must be one that would have shown it");
}
