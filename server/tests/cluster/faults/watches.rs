//! The API server runs, and withholds something.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    DEFAULT, add_node, cluster, forecast, job, jobs,
    proxy::{Mischief, Proxy, is_watch, is_write},
    sees, serve, submit, warns,
};
use crate::support::{Cluster, Server, berth, eventually, run, send};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn berth_names_what_the_api_server_withholds_and_recovers_by_itself() {
    let mut cluster = cluster().await;
    // An API server that has run since etcd was empty has forgotten no version.
    cluster.sandbox.kill_api_server().await;
    cluster.sandbox.start_api_server().await.unwrap();
    let everything = json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["*"] }]);
    let proxy = Proxy::before(&cluster.account("berth", everything).await).await;
    let server = serve(&proxy.kubeconfig(), &[]).await;
    let scenes = async {
        a_watch_expires(&cluster, &proxy, &server).await;
        requests_are_throttled(&cluster, &proxy, &server).await;
        a_permission_is_revoked(&cluster, &proxy, &server).await;
        a_definition_is_removed(&cluster, &server).await;
    };
    tokio::join!(scenes, a_token_is_rotated(&cluster));
}

async fn a_watch_expires(cluster: &Cluster, proxy: &Proxy, server: &Server) {
    add_node(cluster, "doomed").await;
    sees(server, "doomed").await;
    proxy.meddle(Mischief::Outdate, |line| line.contains("/nodes?") && is_watch(line));
    proxy.meddle(Mischief::HoldRequest, |line| line.contains("/nodes?"));
    proxy.end_watches();
    warns(server, "nodes are not being watched. too old resource version").await;
    cluster.kubectl(&["delete", "node", "doomed"], "").await;
    add_node(cluster, "unseen").await;
    proxy.relent();
    sees(server, "unseen").await;
    assert!(!forecast(server, "doomed").await.0, "a deletion that no watch told of is noticed");
}

async fn requests_are_throttled(cluster: &Cluster, proxy: &Proxy, server: &Server) {
    proxy.meddle(Mischief::Throttle, is_write);
    let passing = async {
        proxy.has_done(Mischief::Throttle).await;
        proxy.relent();
    };
    tokio::join!(submit(server, "patient-"), passing).0.ok();
    assert_eq!(jobs(cluster, "patient-").await.len(), 1);

    proxy.meddle(Mischief::Throttle, is_write);
    submit(server, "refused").await.fails(503, &["Too many requests"]);
    assert_eq!(proxy.count(Mischief::Throttle), 6, "it is tried again each second, for five seconds");

    proxy.meddle(Mischief::Throttle, |_| true);
    proxy.end_watches();
    warns(server, "Too many requests").await;
    add_node(cluster, "throttled").await;
    proxy.relent();
    sees(server, "throttled").await;
}

async fn a_permission_is_revoked(cluster: &Cluster, proxy: &Proxy, server: &Server) {
    let grant = async |core: Value| {
        let others = [
            "batch",
            "apps",
            "berth.dev",
            "kueue.x-k8s.io",
            "ray.io",
            "storage.k8s.io",
            "node.k8s.io",
            "scheduling.k8s.io",
        ];
        let rules = json!([{ "apiGroups": [""], "resources": core, "verbs": ["*"] }, { "apiGroups": others, "resources": ["*"], "verbs": ["*"] }]);
        cluster.kubectl(&["patch", "clusterrole", "berth", "-p", &json!({ "rules": rules }).to_string()], "").await;
    };
    grant(json!([
        "namespaces",
        "configmaps",
        "pods",
        "limitranges",
        "resourcequotas",
        "persistentvolumes",
        "persistentvolumeclaims"
    ]))
    .await;
    // Rights are checked when a watch is opened.
    let is_denied = async || {
        proxy.end_watches();
        forecast(server, "first").await.1
    };
    eventually("a watch is denied", is_denied).await;
    warns(server, r#"cannot list resource "nodes""#).await;
    add_node(cluster, "denied").await;
    grant(json!(["*"])).await;
    sees(server, "denied").await;
}

async fn a_definition_is_removed(cluster: &Cluster, server: &Server) {
    let spec = json!({ "namespaceSelector": {}, "updates": { "nodeSelector": { "pool": "elsewhere" } } });
    let save = async || send(server.request(Method::PUT, "/api/v1/rules/away").json(&spec)).await;
    let has_effect = async || {
        let forecast = server.post(&format!("{DEFAULT}/forecasts"), &job("probe", "first")).await.ok();
        let rule = cluster.get("placementrule away").await;
        (forecast["verdict"] == "conflict" && rule["status"]["conditions"].is_array()).then_some(())
    };
    assert!(save().await.status < 300);
    eventually("the rule holds, and has a status", has_effect).await;

    cluster.kubectl(&["delete", "crd", "placementrules.berth.dev"], "").await;
    let is_missing = async || Some(save().await).filter(|reply| reply.status == 501);
    eventually("the kind is missed", is_missing).await.fails(501, &["does not know the kind PlacementRule"]);
    sees(server, "first").await;
    submit(server, "lawless").await.ok();

    cluster
        .kubectl(
            &["apply", "--server-side", "--force-conflicts", "-f", "-"],
            &run(berth().arg("crds"), "").await.stdout,
        )
        .await;
    eventually("a rule can be saved", async || (save().await.status < 300).then_some(())).await;
    eventually("the new rule holds, and has a status", has_effect).await;
}

/// As the kubelet does with a pod's token.
async fn a_token_is_rotated(cluster: &Cluster) {
    let [token, kubeconfig] = ["token", "rotating.kubeconfig"].map(|name| cluster.dir.path().join(name));
    let mut config: Value =
        serde_json::from_str(&cluster.kubectl(&["config", "view", "--flatten", "-o", "json"], "").await).unwrap();
    let good = std::mem::replace(&mut config["users"][0]["user"], json!({ "tokenFile": token }));
    fs::write(&token, "expired").unwrap();
    fs::write(&kubeconfig, config.to_string()).unwrap();
    let server = Server::start(&kubeconfig).await;
    server.get("/ns/default/launch").await.fails(403, &["does not accept Berth"]);
    fs::write(&token, good["token"].as_str().unwrap()).unwrap();
    eventually("the new token is used", async || (server.get("/readyz").await.status == 200).then_some(())).await;
}
