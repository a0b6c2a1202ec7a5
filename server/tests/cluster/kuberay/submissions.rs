//! Job submissions, to a real Ray head and to a mock that misbehaves.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    extract::Request,
    response::{IntoResponse, Redirect},
};
use serde_json::json;
use tokio::net::TcpListener;

use super::{cluster_without_operator, create, managed, ray_head::RayHead};
use crate::support::{Cluster, Server, berth, eventually, run, send};

const CLUSTERS: &str = "/apis/v1/namespaces/default/jobsubmissions";
const DEMO: &str = "/apis/v1/namespaces/default/jobsubmissions/demo";

async fn cluster_with_ready(names: &[&str]) -> Cluster {
    let cluster = cluster_without_operator().await;
    for name in names {
        create(&cluster, &managed("RayCluster", name, json!({ "state": "ready" }))).await;
    }
    cluster
}

/// Notes each request, and answers by the last segment of its path.
struct Mock {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = Arc::clone(&mock.requests);
        let router = Router::new().fallback(move |request: Request| async move {
            requests.lock().unwrap().push(format!("{} {}", request.method(), request.uri()));
            match request.uri().path().rsplit('/').next().unwrap() {
                "moved" => Redirect::temporary("/elsewhere").into_response(),
                "huge" => json!({ "message": "x".repeat(17 << 20) }).to_string().into_response(),
                "garbled" => "<html>".into_response(),
                _ => json!({ "submission_id": "one", "status": "RUNNING" }).to_string().into_response(),
            }
        });
        tokio::spawn(async { axum::serve(listener, router).await });
        mock
    }

    fn pattern(&self) -> String {
        format!("{}/{{namespace}}/{{service}}", self.url)
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

#[tokio::test]
#[ignore = "needs a control plane and Ray; run scripts/test"]
async fn a_job_runs_on_a_real_ray_head_and_its_log_comes_back() {
    let (cluster, ray) = tokio::join!(cluster_with_ready(&["demo"]), RayHead::start());
    let server = Server::start_with(&cluster.sandbox.kubeconfig(), &[("BERTH_RAY_DASHBOARD", &ray.url)]).await;
    let once = async |id: &str, status: &str| {
        eventually(&format!("{id} is {status}"), async || {
            let job = server.get(&format!("{DEMO}/{id}")).await.ok();
            assert_ne!(job["status"], "FAILED", "{job}");
            Some(job).filter(|job| job["status"] == status)
        })
        .await
    };
    assert_eq!(server.get(DEMO).await.ok(), json!({}));

    cluster.run("create service clusterip demo-head-svc --tcp 8265").await;
    let opening =
        server.post("/api/v1/namespaces/default/workloads/RayCluster/demo/open?forward=true", &json!({})).await.ok();
    let page =
        server.request(reqwest::Method::GET, "/api/v1/forward").header("berth-pass", opening["pass"].as_str().unwrap());
    assert!(send(page.header("berth-path", "/")).await.ok().as_str().unwrap().contains("<title>Ray Dashboard</title>"));

    let job = json!({
        "entrypoint": "python -c \"import os; print(os.environ['WORD'], 6 * 7)\"", "submissionId": "sum",
        "runtimeEnv": "env_vars:\n  WORD: answer\n", "metadata": { "team": "a" },
        "entrypointNumCpus": 0.5, "entrypointResources": { "licence": "1" },
    });
    assert_eq!(server.post(DEMO, &job).await.ok(), json!({ "submissionId": "sum" }));
    let ended = once("sum", "SUCCEEDED").await;
    assert_eq!([&ended["metadata"]["team"], &ended["runtimeEnv"]["env_vars"]], ["a", "map[WORD:answer]"]);
    let log = server.get(&format!("{DEMO}/log/sum")).await.ok();
    assert!(log["log"].as_str().unwrap().contains("answer 42"), "{log}");
    assert_eq!(server.get(DEMO).await.ok(), json!({ "submissions": [ended] }));
    server.post(DEMO, &job).await.fails(409, &["sum already exists"]);
    server.post(&format!("{DEMO}/sum"), &json!({})).await.ok();

    let made_up = server.post(DEMO, &json!({ "entrypoint": "sleep 600" })).await.ok();
    let id = made_up["submissionId"].as_str().unwrap();
    let path = format!("{DEMO}/{id}");
    once(id, "RUNNING").await;
    server.delete(&path).await.fails(400, &["Ray turned this down"]);
    server.post(&path, &json!({})).await.ok();
    once(id, "STOPPED").await;
    // Not the one that has just ended, which Ray's monitor might bring back as failed.
    let path = format!("{DEMO}/sum");
    server.delete(&path).await.ok();
    server.get(&path).await.fails(404, &["sum"]);
    server.delete(&path).await.ok();

    let history = server.get("/api/v1/namespaces/default/history").await.ok().to_string();
    assert!(history.contains("demo/sum") && !history.contains("WORD"), "{history}");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn nothing_reaches_a_head_without_the_right_to_proxy_to_its_service() {
    let (cluster, mock) = (cluster_with_ready(&["demo", "own", "closed"]).await, Mock::start().await);
    let rules = json!([
        { "apiGroups": ["ray.io"], "resources": ["*"], "verbs": ["*"] },
        { "apiGroups": [""], "resources": ["services/proxy"], "resourceNames": ["demo-head-svc"], "verbs": ["get"] },
        { "apiGroups": [""], "resources": ["services/proxy"], "resourceNames": ["own-head-svc"], "verbs": ["create"] },
    ]);
    let kubeconfig = cluster.account("user", rules).await;
    let server = Server::start_with(&kubeconfig, &[("BERTH_RAY_DASHBOARD", &mock.pattern())]).await;
    let job = json!({ "entrypoint": "true" });

    let words = ["create services/proxy on demo-head-svc in namespace default"];
    server.post(DEMO, &job).await.fails(403, &words);
    server.post(&format!("{DEMO}/one"), &job).await.fails(403, &words);
    server.delete(&format!("{DEMO}/one")).await.fails(403, &words);
    for path in ["closed", "closed/one", "closed/log/one"] {
        server.get(&format!("{CLUSTERS}/{path}")).await.fails(403, &["get services/proxy on closed-head-svc"]);
    }
    server.get(&format!("{DEMO}/one")).await.ok();
    server.post(&format!("{CLUSTERS}/own"), &job).await.ok();
    assert_eq!(
        mock.take_requests(),
        ["GET /default/demo-head-svc/api/jobs/one", "POST /default/own-head-svc/api/jobs/"]
    );
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn requests_go_only_to_the_clusters_own_head_and_its_replies_are_bounded() {
    let cluster = cluster_with_ready(&["demo", "alias", "dotted.name"]).await;
    create(&cluster, &managed("RayCluster", "starting", json!({}))).await;
    cluster.kubectl(&["create", "service", "externalname", "alias-head-svc", "--external-name", "localhost"], "").await;
    let (mock, proxy) = (Mock::start().await, Mock::start().await);
    let variables =
        [("BERTH_RAY_DASHBOARD", &*mock.pattern()), ("HTTP_PROXY", &proxy.url), ("NO_PROXY", ""), ("no_proxy", "")];
    let server = Server::start_with(&cluster.sandbox.kubeconfig(), &variables).await;

    server.get(&format!("{CLUSTERS}/starting")).await.fails(500, &["starting is not ready"]);
    server.get(&format!("{CLUSTERS}/alias")).await.fails(400, &["alias for another host"]);
    server.get(&format!("{CLUSTERS}/dotted.name")).await.fails(400, &["has no address"]);
    server.get(&format!("{DEMO}/.%09.")).await.fails(404, &["Job submission"]);
    server.post(DEMO, &json!({ "entrypoint": "true", "submissionId": ".." })).await.fails(400, &["submissionId"]);

    server.get(&format!("{DEMO}/moved")).await.fails(500, &["redirect"]);
    server.get(&format!("{DEMO}/huge")).await.fails(500, &["more than 16 MiB"]);
    server.get(&format!("{DEMO}/garbled")).await.fails(500, &["other than JSON"]);
    let awkward = "..%2Fversion%3Fa=%252e%23b";
    server.get(&format!("{DEMO}/{awkward}")).await.ok();
    let expected = ["moved", "huge", "garbled", awkward].map(|id| format!("GET /default/demo-head-svc/api/jobs/{id}"));
    assert_eq!((mock.take_requests(), proxy.take_requests()), (expected.to_vec(), Vec::new()));

    server.delete(&format!("{DEMO}/garbled")).await.fails(504, &["Job submission garbled may or may not"]);
    assert_eq!(server.get("/api/v1/namespaces/default/history").await.ok()["items"][0]["outcome"], "started");
}

#[tokio::test]
async fn a_dashboard_pattern_that_cannot_work_stops_the_server_from_starting() {
    for (pattern, advice) in [("http://localhost/{cluster}", "Only {service}"), ("localhost:8265", "an http URL")] {
        let output = run(berth().args(["serve", "--ray-dashboard", pattern]), "").await;
        assert!(output.code == 2 && output.stderr.contains(advice), "{}", output.stderr);
    }
}
