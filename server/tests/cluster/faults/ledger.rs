//! The ledger against a known schedule, while the Berth that keeps it is killed.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rustix::process::Signal;
use serde_json::Value;
use tokio::time::sleep;

use super::{cluster, postgres, serve, signal};
use crate::{
    gpus::{Slack, end_pod, furnish, run_pod},
    support::{Server, eventually},
};

/// The day's usage, once it is written up to now.
pub async fn written(server: &Server) -> Value {
    let now = Timestamp::now() + SignedDuration::from_secs(1);
    let ask = async || Some(server.get("/api/v1/usage?period=day").await.ok()).filter(|usage| time(&usage["to"]) > now);
    eventually("the ledger is written", ask).await
}

fn time(value: &Value) -> Timestamp {
    value.as_str().unwrap().parse().unwrap()
}

async fn metric(server: &Server, series: &str) -> f64 {
    let text = server.get("/metrics").await.ok();
    text.as_str().unwrap().lines().find_map(|line| line.strip_prefix(series)?.trim().parse().ok()).unwrap()
}

/// With `has_standby` a second replica takes over. Otherwise Berth is started again.
async fn matches_the_schedule(database: &str, has_standby: bool) {
    let (cluster, slack) = (cluster().await, Slack::start().await);
    furnish(&cluster).await;
    let (kubeconfig, variables) =
        (cluster.sandbox.kubeconfig(), [("BERTH_DATABASE", database), ("BERTH_NOTIFY_URL", &slack.url)]);
    let first = serve(&kubeconfig, &variables).await;
    eventually("it leads", async || (metric(&first, "berth_leader ").await == 1.0).then_some(())).await;
    let standby = if has_standby { Some(serve(&kubeconfig, &variables).await) } else { None };

    let long = run_pod(&cluster, "long", 4, Some(Timestamp::now())).await;
    let waits = run_pod(&cluster, "waits", 8, None).await;
    let short = run_pod(&cluster, "short", 2, Some(Timestamp::now())).await;
    sleep(Duration::from_secs(30)).await;
    let (short_end, waits_end) = (end_pod(&cluster, "short").await, end_pod(&cluster, "waits").await);
    written(&first).await;
    assert!(metric(&first, r#"berth_usage_hours_total{state="held",resource="gpu"}"#).await > 0.0);
    signal(first.process.id(), Signal::KILL);

    // No Berth sees this one start.
    let unseen = Timestamp::from_second(Timestamp::now().as_second() + 2).unwrap();
    sleep(unseen.duration_since(Timestamp::now()).unsigned_abs()).await;
    run_pod(&cluster, "unseen", 2, Some(unseen)).await;
    sleep(Duration::from_secs(3)).await;
    let second = match standby {
        Some(standby) => standby,
        None => serve(&kubeconfig, &variables).await,
    };
    written(&second).await;
    let long_end = end_pod(&cluster, "long").await;
    let usage = written(&second).await;

    let hours = |gpus: f64, from, to: Timestamp| gpus * to.duration_since(from).as_secs_f64() / 3600.0;
    let held = hours(4.0, long, long_end) + hours(2.0, short, short_end) + hours(2.0, unseen, time(&usage["to"]));
    let waited = hours(8.0, waits, waits_end);
    let sum =
        |field: &str| usage["items"].as_array().unwrap().iter().map(|row| row[field].as_f64().unwrap()).sum::<f64>();
    assert!((sum("gpuHours") / held - 1.0).abs() < 0.01, "{held} {usage}");
    assert!((sum("cost") / (2.0 * sum("gpuHours")) - 1.0).abs() < 0.001, "{usage}");
    assert!((sum("waitedGpuHours") / waited - 1.0).abs() < 0.01, "{waited} {usage}");
    let gap = usage["gaps"].as_array().unwrap().last().unwrap();
    assert!((short_end..unseen).contains(&time(&gap["from"])) && time(&gap["to"]) > unseen, "{gap}");
    assert_eq!(["long", "short", "unseen"].map(|pod| slack.count(&format!("default/{pod} has started"))), [1; 3]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_ledger_matches_a_schedule_across_a_restart_on_sqlite() {
    let dir = tempfile::tempdir().unwrap();
    matches_the_schedule(&format!("sqlite://{}/berth.db", dir.path().display()), false).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn the_ledger_matches_a_schedule_across_a_change_of_leader_on_postgres() {
    let database = postgres::Server::start();
    matches_the_schedule(&database.url(postgres::PASSWORD), true).await;
}
