//! The memory that open lists of workloads cost a real `berth serve`.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use berth_workloads::kinds::job::JOB;
use clap::Args;
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use http::Request;
use kube::{Client, Config};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{CONCURRENT_CREATES, create};
use crate::{
    fleet::Fleet,
    server,
    timing::{Samples, judge, millis, row, table},
};

const NODES: usize = 100;
const JOBS: usize = 5_000;
const TABS: u32 = 50;
const ROUNDS: usize = 10;
const REFRESH: Duration = Duration::from_secs(2);
const MOST_MEGABYTES: u64 = 20;

#[derive(Args)]
pub struct Options {
    /// The `berth` binary to measure.
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
    /// Another binary to compare it with. It gets only one tab.
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

pub async fn measure(Options { berth, baseline }: &Options) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let sandbox = super::start(scratch.path(), &Fleet::new(NODES)).await?;
    let client = &sandbox.client();
    let creates = stream::iter(0..JOBS).map(|number| async move { create(client, JOB.resource(), &job(number)).await });
    creates.buffer_unordered(CONCURRENT_CREATES).try_collect::<()>().await?;

    table("Open lists", &["Build", "Tabs", "Before", "Peak", "Added", "p50", "Target"]);
    let runs = baseline.iter().map(|file| ("Baseline", file, 1)).chain([("This", berth, 1), ("This", berth, TABS)]);
    for (name, file, tabs) in runs {
        row(name, &refresh(file, &sandbox.kubeconfig(), tabs).await?);
    }
    sandbox.stop().await;
    Ok(())
}

/// The memory before is that of a server which has drawn one page, and has listed no Job yet.
async fn refresh(berth: &Path, kubeconfig: &Path, tabs: u32) -> Result<Vec<String>> {
    let server = server::start(berth, kubeconfig).await?;
    let client = Client::try_from(Config::new(server.url.parse()?))?;
    let get = async |page| anyhow::Ok(client.request_text(Request::get(page).body(Vec::new())?).await?);
    get("/ns/default/policy").await?;
    let before = server.memory()?.resident;
    let tab = async |number: u32| {
        sleep(REFRESH * number / tabs).await;
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let start = Instant::now();
            ensure!(get("/ns/default/workloads").await?.contains("Job job-"), "the list has no Job");
            times.push(start.elapsed());
            sleep(REFRESH).await;
        }
        Ok(times)
    };
    let times = Samples::from_iter(try_join_all((0..tabs).map(tab)).await?.concat());
    let peak = server.memory()?.peak;
    let added = peak.saturating_sub(before);
    let [before, peak, more] = [before, peak, added].map(|amount| format!("{amount} MB"));
    let verdict = judge(format!("{MOST_MEGABYTES} MB"), added < MOST_MEGABYTES);
    Ok(vec![tabs.to_string(), before, peak, more, millis(times.percentile(50)), verdict])
}

fn job(number: usize) -> Value {
    let env: Vec<_> = (0..5).map(|key| json!({ "name": format!("SETTING_{key}"), "value": "some value" })).collect();
    let container = json!({
        "name": "main", "image": "example.com/train:1", "command": ["python", "train.py"], "env": env,
        "resources": { "requests": { "cpu": "1", "memory": "2Gi" } },
    });
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": { "name": format!("job-{number}"), "namespace": "default" },
        "spec": { "template": { "spec": { "restartPolicy": "Never", "containers": [container] } } },
    })
}
