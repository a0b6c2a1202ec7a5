//! Requests past a limit, sent to a Berth whose memory is capped.

#[path = "../../../crates/bench/src/limits/manifests.rs"]
mod manifests;

use berth_sandbox::Contents;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    process::Command,
};

use self::manifests::{job, past_limits};
use crate::support::{Cluster, Reply, Server, eventually, run, send};

const FORECASTS: &str = "/api/v1/namespaces/default/forecasts";
const CLUSTERS: &str = "/apis/v1/namespaces/default/clusters";
const LAUNCH: &str = "/ns/default/launch";

/// The binary, with 1 GiB for its heap and stacks. It aborts if it needs more.
fn capped() -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -d 1048576 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_berth")]).kill_on_drop(true);
    command
}

async fn post(server: &Server, path: &str, body: impl Into<reqwest::Body>) -> Reply {
    send(server.request(Method::POST, path).body(body)).await
}

/// Sends the head of a request by hand, and leaves the body to the caller.
async fn begin(server: &Server, header: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).await.unwrap();
    let head = format!("POST {FORECASTS} HTTP/1.1\r\nhost: localhost\r\n{header}\r\n\r\n");
    stream.write_all(head.as_bytes()).await.unwrap();
    stream
}

async fn first_line(stream: &mut TcpStream) -> String {
    BufReader::new(stream).lines().next_line().await.unwrap().unwrap()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn every_entry_point_refuses_what_is_past_a_limit_and_goes_on_serving() {
    let cluster = Cluster::start(Contents::Empty).await;
    let server = Server::start_as(capped(), &cluster.sandbox.kubeconfig(), &[]).await;
    eventually("it is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    let snapshot = cluster.dir.path().join("snapshot.yaml");
    std::fs::write(&snapshot, "{kind: Node, metadata: {name: a}}").unwrap();

    for (manifest, limit) in past_limits() {
        post(&server, FORECASTS, manifest.clone()).await.fails(400, &["limit of", limit]);

        let output = run(capped().args(["explain", "-f", "-", "--cluster"]).arg(&snapshot), &manifest).await;
        assert!(output.code == 2 && output.stderr.contains(limit), "{}", output.stderr);

        let call = json!({ "namespace": "default", "form": { "kind": "yaml", "manifest": manifest }, "picked": "" });
        let preview = server.post("/fn/preview_launch", &call).await.ok();
        assert!(preview["outlook"]["errors"][0]["message"].as_str().unwrap().contains(limit), "{limit}");

        let inputs = [("kind", "yaml"), ("press", "submit"), ("manifest", &format!("{manifest}\n# typed last"))];
        let page = send(server.request(Method::POST, LAUNCH).form(&inputs)).await;
        let html = page.body.as_str().unwrap();
        assert!(page.status == 400 && html.contains(limit) && html.contains("# typed last"), "{limit}");
    }
    post(&server, CLUSTERS, "[".repeat(1 << 20)).await.fails(400, &["64 levels of nesting"]);
    let groups = json!({ "clusterSpec": { "workerGroupSpec": vec![json!({}); 500_000] } });
    server.post(CLUSTERS, &groups).await.fails(400, &["1000 entries in one list"]);

    assert_eq!(post(&server, FORECASTS, job(1_000_000)).await.ok()["verdict"], "unschedulable");
}

#[tokio::test]
async fn a_body_that_is_too_large_is_refused_in_the_form_of_its_entry_point() {
    let server = Server::without_cluster_as(capped(), &[]).await;
    let own = post(&server, FORECASTS, vec![b' '; (2 << 20) + 1]).await;
    own.fails(413, &["limit of 2 MiB"]);
    let kuberays = post(&server, CLUSTERS, vec![b' '; (2 << 20) + 1]).await;
    kuberays.fails(413, &["limit of 2 MiB"]);
    assert_eq!((&own.body["problem"], &kuberays.body["code"]), (&json!("tooLarge"), &json!(8)));
    post(&server, LAUNCH, vec![b'a'; (8 << 20) + 1]).await.fails(413, &["<h1>", "limit of 8 MiB", "Go back"]);
    post(&server, LAUNCH, "a=&".repeat(5001)).await.fails(413, &["5000 inputs"]);
    post(&server, LAUNCH, format!("a{}=", "%5Ba%5D".repeat(9))).await.fails(413, &["8 brackets"]);

    post(&server, LAUNCH, format!("call={}", "a".repeat(4097))).await.fails(413, &["4096 bytes"]);
    for function in ["/fn/launch", "/fn/do/scale_workload"] {
        post(&server, function, vec![b'a'; (8 << 20) + 1]).await.fails(413, &["limit of 8 MiB"]);
    }
    post(&server, "/fn/do/scale_workload", "a=&".repeat(5001)).await.fails(413, &["5000 inputs"]);
    let rows = |row: Value| json!({ "namespace": "default", "form": { "kind": "job", "env": row } });
    server.post("/fn/launch", &rows(json!(vec![json!({}); 5001]))).await.fails(413, &["5000 inputs"]);
    let commas = server.post("/fn/launch", &rows(json!([{ "value": "\\\",&".repeat(5001) }]))).await;
    assert_ne!(commas.status, 413, "what is in a text is no input");

    let mut unsent = begin(&server, "content-length: 4000000000").await;
    assert!(first_line(&mut unsent).await.starts_with("HTTP/1.1 413"));
    let mut endless = begin(&server, "transfer-encoding: chunked").await;
    endless.write_all(format!("ffffffff\r\n{}", " ".repeat((2 << 20) + 1)).as_bytes()).await.unwrap();
    assert!(first_line(&mut endless).await.starts_with("HTTP/1.1 413"));

    post(&server, CLUSTERS, format!("{{}}{}", " ".repeat((2 << 20) - 2)))
        .await
        .fails(400, &["name: This is required."]);
}

#[tokio::test]
async fn the_cli_stops_reading_a_manifest_at_the_limit() {
    let snapshot = "{kind: Node, metadata: {name: a}}";
    let output = run(capped().args(["explain", "--cluster", "-", "-f", "/dev/zero"]), snapshot).await;
    assert!(output.code == 2 && output.stderr.contains("limit of 64 MiB"), "{}", output.stderr);
}

#[tokio::test]
async fn bodies_that_are_slow_to_come_hold_their_places_only_while_they_last() {
    let server = Server::without_cluster_as(capped(), &[]).await;
    // Each takes 33 of the 1,024 places, and is asked for its body once it has them.
    let mut slow = Vec::new();
    for _ in 0..31 {
        let mut stream = begin(&server, "content-length: 2097152\r\nexpect: 100-continue").await;
        assert_eq!(first_line(&mut stream).await, "HTTP/1.1 100 Continue");
        slow.push(stream);
    }
    let ask = async || post(&server, CLUSTERS, vec![b' '; 64 << 10]).await;
    ask().await.fails(429, &["limit of 1024 requests"]);
    server.get("/healthz").await.ok();
    drop(slow);
    eventually("their places are free", async || (ask().await.status == 400).then_some(())).await;
}

#[tokio::test]
async fn one_signed_in_caller_leaves_places_for_the_others() {
    let variables =
        [("BERTH_AUTH", "proxy"), ("BERTH_PROXY_PEERS", "127.0.0.1"), ("BERTH_PROXY_USER_HEADER", "x-forwarded-user")];
    let server = Server::without_cluster_as(capped(), &variables).await;
    let by = |user| send(server.request(Method::POST, CLUSTERS).header("x-forwarded-user", user).body("{}"));
    let mut slow = Vec::new();
    for user in ["ann", "bob", "cyd"] {
        // Large bodies first, and then small ones for whatever is left.
        for bytes in [2 << 20, 1] {
            let head = format!("x-forwarded-user: {user}\r\ncontent-length: {bytes}\r\nexpect: 100-continue");
            loop {
                let mut stream = begin(&server, &head).await;
                if first_line(&mut stream).await != "HTTP/1.1 100 Continue" {
                    break;
                }
                slow.push(stream);
            }
        }
        by("dee").await.fails(400, &["name: This is required."]);
        by(user).await.fails(429, &["your share"]);
    }
    drop(slow);
    eventually("ann is served again", async || (by("ann").await.status == 400).then_some(())).await;
}

/// The first of some requests to be refused for their rate.
async fn throttled(request: impl Fn() -> reqwest::RequestBuilder) -> Option<Reply> {
    let replies = futures::future::join_all((0..40).map(|_| send(request()))).await;
    replies.into_iter().find(|reply| reply.status == 429)
}

#[tokio::test]
async fn a_caller_past_the_rate_limit_is_told_when_to_come_back_and_holds_up_no_other() {
    let variables = [
        ("BERTH_RATE_LIMIT", "1"),
        ("BERTH_AUTH", "proxy"),
        ("BERTH_PROXY_PEERS", "127.0.0.1"),
        ("BERTH_PROXY_USER_HEADER", "x-forwarded-user"),
    ];
    let server = Server::without_cluster_as(capped(), &variables).await;
    let by = |user, path| server.request(Method::POST, path).header("x-forwarded-user", user).body("{}");

    for (path, field, value) in [(FORECASTS, "problem", json!("throttled")), (CLUSTERS, "code", json!(8))] {
        let reply = throttled(|| by("ann", path)).await.unwrap();
        reply.fails(429, &["rate limit of 1 a second"]);
        assert_eq!((&reply.body[field], reply.headers["retry-after"].as_bytes()), (&value, &b"1"[..]));
    }
    throttled(|| by("ann", LAUNCH)).await.unwrap().fails(429, &["<h1>Too many requests", "Reload"]);
    let live = throttled(|| by("ann", LAUNCH).header(berth_model::live::REQUEST, "visit")).await.unwrap();
    assert_eq!(live.body, "You sent more requests than the rate limit of 1 a second.");

    throttled(|| by("ann", "/fn/preview_launch")).await.unwrap().fails(429, &["rate limit of 1 a second"]);

    send(by("bob", CLUSTERS)).await.fails(400, &["name: This is required."]);
    assert!(throttled(|| server.request(Method::GET, CLUSTERS)).await.is_some());
    assert!(throttled(|| server.request(Method::GET, "/healthz")).await.is_none());
    eventually("ann is served again", async || (send(by("ann", CLUSTERS)).await.status == 400).then_some(())).await;
}

#[tokio::test]
async fn a_rate_limit_of_zero_is_off() {
    let server = Server::without_cluster_with(&[("BERTH_RATE_LIMIT", "0")]).await;
    assert!(throttled(|| server.request(Method::POST, CLUSTERS)).await.is_none());
}
