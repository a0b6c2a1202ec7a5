//! The leader's books and messages, while what they go to is dead or full.

use std::{
    future::pending,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use axum::{Json, Router, http::StatusCode, routing::post};
use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::watch;

use super::{cluster, database::Disk, ledger::written, sees, serve};
use crate::{
    gpus::{Slack, furnish, listen, run_pod},
    support::{Server, eventually},
};

/// How often the page tells that a pod has started, once it does.
async fn told(server: &Server, pod: &str) -> usize {
    eventually(&format!("{pod} is among the notifications"), async || {
        let all = server.get("/api/v1/notifications").await.body["items"].take();
        Some(all.as_array()?.iter().filter(|one| one["name"] == pod).count()).filter(|count| *count > 0)
    })
    .await
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_target_that_hangs_or_fails_holds_up_nothing_and_gets_what_comes_after() {
    let (calls, (taken, mut last)) = (Arc::new(AtomicUsize::new(0)), watch::channel(String::new()));
    let counted = calls.clone();
    let moody = async move |Json(message): Json<Value>| match counted.fetch_add(1, Ordering::Relaxed) {
        0 => pending().await,
        1 => StatusCode::BAD_GATEWAY,
        _ => {
            taken.send_replace(message["text"].to_string());
            StatusCode::OK
        }
    };
    let (cluster, url) = (cluster().await, listen(Router::new().route("/", post(moody))).await);
    furnish(&cluster).await;
    let server = serve(&cluster.sandbox.kubeconfig(), &[("BERTH_NOTIFY_URL", &url)]).await;

    for (turn, pod) in ["hangs", "fails", "arrives"].into_iter().enumerate() {
        run_pod(&cluster, pod, 1, Some(Timestamp::now())).await;
        assert_eq!(told(&server, pod).await, 1);
        eventually("the target is called", async || (calls.load(Ordering::Relaxed) > turn).then_some(())).await;
    }
    let text = last.wait_for(|text| !text.is_empty()).await.unwrap().clone();
    assert!(text.contains("arrives has started") && !text.contains("hangs") && !text.contains("fails"), "{text}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn what_happens_while_the_disk_is_full_is_counted_and_told_once_there_is_room() {
    let (cluster, slack) = (cluster().await, Slack::start().await);
    furnish(&cluster).await;
    let disk = Disk::serve(&cluster, &[("BERTH_NOTIFY_URL", &slack.url)]).await;
    let server = &disk.server;
    sees(server, "first").await;
    written(server).await;

    disk.fill().await;
    let since = run_pod(&cluster, "unrecorded", 4, Some(Timestamp::now())).await;
    // Longer than the ledger waits between two writes.
    tokio::time::sleep(std::time::Duration::from_secs(8)).await;
    assert_eq!(server.get("/api/v1/namespaces/default/overview").await.status, 200);
    assert_eq!(slack.count("unrecorded"), 0);
    disk.clear().await;

    assert_eq!(told(server, "unrecorded").await, 1);
    let usage = written(server).await;
    let until: Timestamp = usage["to"].as_str().unwrap().parse().unwrap();
    let counted: f64 = usage["items"].as_array().unwrap().iter().map(|row| row["gpuHours"].as_f64().unwrap()).sum();
    // The leader rests for five seconds after a failure, and may see the pod that much later.
    let seconds = until.duration_since(since).as_secs_f64();
    assert!((seconds - 6.0..seconds + 1.0).contains(&(counted * 3600.0 / 4.0)), "{seconds} {usage}");
    eventually("it is sent once", async || (slack.count("unrecorded has started") == 1).then_some(())).await;
}
