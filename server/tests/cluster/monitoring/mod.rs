//! Metrics and logs.

mod logs;
mod metrics;

use std::{collections::BTreeMap, fs, io::Write};

use berth_sandbox::Contents;
use reqwest::{Certificate, Method};
use serde_json::{Value, json};

use crate::support::{Cluster, Reply, Server, berth, cluster_request, eventually, logged::Logged, run, send};

/// Each series, by its name and labels.
async fn scrape(server: &Server) -> BTreeMap<String, f64> {
    let text = server.get("/metrics").await.ok();
    let samples = text.as_str().unwrap().lines().filter(|line| !line.starts_with('#'));
    let mut series = BTreeMap::new();
    for (name, value) in samples.map(|line| line.rsplit_once(' ').unwrap()) {
        assert_eq!(series.insert(name.to_owned(), value.parse().unwrap()), None, "{name} comes twice");
    }
    series
}

async fn get_as(server: &Server, request_id: &str, path: &str) -> Reply {
    send(server.request(Method::GET, path).header("x-request-id", request_id)).await
}

fn pod(pool: &str) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "one" },
        "spec": { "nodeSelector": { "pool": pool }, "containers": [{ "name": "main", "image": "app" }] },
    })
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn every_entry_point_is_counted_and_logged() {
    let cluster = Cluster::start(Contents::Sample).await;
    let serving = cluster.sandbox.serving_certificate().unwrap();
    let webhook = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let database = cluster.dir.path().join("history.db");
    let variables = [
        ("BERTH_LOG_FORMAT", "json"),
        ("BERTH_DATABASE", &format!("sqlite://{}", database.display())),
        ("BERTH_WEBHOOK_LISTEN", &webhook),
        ("BERTH_WEBHOOK_CERT", serving.chain.to_str().unwrap()),
        ("BERTH_WEBHOOK_KEY", serving.key.to_str().unwrap()),
    ];
    let server = Logged::start(&cluster.sandbox.kubeconfig(), &variables).await;
    eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;

    server.post("/api/v1/namespaces/default/forecasts", &pod("general")).await.ok();
    server.post("/api/v1/namespaces/default/workloads", &pod("nowhere")).await.fails(400, &[]);
    server.post("/apis/v1/namespaces/team-data/clusters", &cluster_request("team-data", "counted", "small")).await.ok();
    let draft = [("kind", "yaml"), ("manifest", &pod("general").to_string())];
    let refresh = |path| server.request(Method::POST, path).form(&draft).header("berth-live", "refresh");
    send(refresh("/ns/default/launch").header("x-request-id", "quiet")).await.ok();
    send(refresh("/ns/missing/fleet").header("x-request-id", "loud")).await.ok();
    assert_eq!((server.lines_of("quiet").len(), &server.lines_of("loud")[0]["status"]), (0, &json!(404)));

    let authority = Certificate::from_pem(serving.authority.as_ref()).unwrap();
    let api_server = reqwest::Client::builder().no_proxy().add_root_certificate(authority).build().unwrap();
    let printed = run(berth().args(["webhook-config", "--url", &format!("https://{webhook}"), "-o", "json"]), "").await;
    let mut configuration: Value = serde_json::from_str(&printed.stdout).unwrap();
    // So that only this test's calls are counted.
    configuration["webhooks"][0]["rules"] = json!([]);
    cluster.sandbox.install_webhook(&configuration).await.unwrap();
    let url = configuration["webhooks"][0]["clientConfig"]["url"].as_str().unwrap();
    for pool in ["general", "a100"] {
        let review = json!({ "request": { "uid": "1", "namespace": "team-platform", "object": pod(pool) } });
        let reply = send(api_server.post(url).json(&review)).await;
        assert_eq!(server.lines_of(reply.headers["x-request-id"].to_str().unwrap())[0]["route"], "/mutate/{secret}");
    }
    assert!(!server.log().contains(url.rsplit('/').next().unwrap()));

    let series = scrape(&server).await;
    let nodes = cluster.get("nodes").await["items"].as_array().unwrap().len();
    for (name, expected) in [
        (r#"berth_forecasts_total{via="api",verdict="fits"}"#, 1),
        (r#"berth_forecasts_total{via="api",verdict="unschedulable"}"#, 1),
        (r#"berth_forecasts_total{via="api",verdict="waits"}"#, 0),
        (r#"berth_forecasts_total{via="kuberay-api",verdict="fits"}"#, 1),
        (r#"berth_forecasts_total{via="ui",verdict="fits"}"#, 1),
        ("berth_forecast_duration_seconds_count", 4),
        (r#"berth_writes_total{via="api",action="create",outcome="refused"}"#, 1),
        (r#"berth_writes_total{via="kuberay-api",action="create",outcome="succeeded"}"#, 1),
        (r#"berth_webhook_reviews_total{outcome="denied"}"#, 1),
        (r#"berth_http_requests_total{method="POST",route="/mutate/{secret}",status="200"}"#, 2),
        (r#"berth_http_requests_total{method="POST",route="/ns/{namespace}/fleet",status="404"}"#, 1),
        (r#"berth_watch_failing{kind="Node"}"#, 0),
        (concat!(r#"berth_build_info{version=""#, env!("CARGO_PKG_VERSION"), r#""}"#), 1),
        ("berth_leader", 1),
        ("berth_snapshot_ready", 1),
        ("berth_snapshot_stale", 0),
        ("berth_snapshot_nodes", nodes),
    ] {
        assert_eq!(series.get(name), Some(&(expected as f64)), "{name}");
    }
    assert!(series["berth_snapshot_pods"] > 0.0);

    an_internal_error_names_its_request(&server, &database).await;

    cluster.sandbox.stop().await;
    let is_stale = |series: BTreeMap<_, f64>| {
        series["berth_snapshot_stale"] * series[r#"berth_watch_failing{kind="Node"}"#] == 1.0
    };
    eventually("the outage shows", async || is_stale(scrape(&server).await).then_some(())).await;
}

async fn an_internal_error_names_its_request(server: &Logged, database: &std::path::Path) {
    // In place, since SQLite has a part of it mapped.
    for path in ["", "-wal", "-shm"].map(|end| format!("{}{end}", database.display())) {
        if let Ok(mut file) = fs::OpenOptions::new().write(true).open(path) {
            file.write_all(&[b'x'; 4096]).unwrap();
        }
    }
    let write =
        server.request(Method::PUT, "/api/v1/namespaces/default/policy").json(&json!({ "nodeSelector": { "a": "b" } }));
    send(write.header("x-request-id", "broken")).await.fails(500, &["The request's id is broken."]);
    let levels: Vec<_> = server.lines_of("broken").iter().map(|line| line["level"].clone()).collect();
    assert_eq!(levels, ["ERROR", "WARN"], "the cause is logged by the task that writes");
    let page = get_as(server, "shown", "/ns/default/history").await.body;
    assert!(page.as_str().unwrap().contains("id is shown."), "{page}");
}
