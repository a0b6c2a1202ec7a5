//! The ranking of many generated clusters by a real `berth serve`, beside a forecast on one of them.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use berth_model::cluster::ClusterForecast;
use clap::Args;
use futures::future::try_join_all;
use reqwest::Client;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::{
    process::Command,
    time::{Instant, sleep},
};

use crate::{
    fleet::Fleet,
    generator::{CHANGES_PER_SECOND, Generator},
    load, server,
    timing::{Samples, judge, millis, row, table},
};

const CLUSTERS: u32 = 20;
const NODES: usize = 500;
const TARGET: Duration = Duration::from_millis(10);
const TARGET_MEGABYTES: u64 = 400;
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Args)]
pub struct Options {
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
}

pub async fn measure(Options { berth }: &Options) -> Result<()> {
    let fleet = Fleet::new(NODES);
    println!("{CLUSTERS} clusters and their watch events are generated; no API server runs. Each has {fleet}");
    let generator = || Generator::new(&fleet, fleet.objects(), CHANGES_PER_SECOND / CLUSTERS);
    let kubeconfigs = try_join_all((0..CLUSTERS).map(async |_| generator().serve().await)).await?;
    let further = kubeconfigs.iter().enumerate().skip(1);
    let further = further.map(|(number, file)| json!({ "name": format!("c{number}"), "kubeconfig": file.path() }));
    let (list, mut command) = (NamedTempFile::new()?, Command::new(berth));
    std::fs::write(&list, json!({ "clusters": further.collect::<Vec<_>>() }).to_string())?;
    command.env("BERTH_CLUSTERS", list.path());
    let server = server::start_as(command, kubeconfigs[0].path()).await?;

    let (client, pods) = (Client::builder().no_proxy().build()?, load::pods());
    let post = async |route: &str, (namespace, pod): &(String, String)| {
        let url = format!("{}/api/v1/namespaces/{namespace}/{route}?nodes=count&start=false", server.url);
        let started = Instant::now();
        let body = client.post(url).body(pod.clone()).send().await?.error_for_status()?.bytes().await?;
        anyhow::Ok((started.elapsed(), serde_json::from_slice::<Value>(&body)?))
    };
    let started = Instant::now();
    while let Err(error) = check_whole(post("placements", &pods[0]).await?.1) {
        ensure!(started.elapsed() < PATIENCE, error);
        sleep(Duration::from_secs(1)).await;
    }

    let (mut alone, mut ranked) = (Vec::new(), Vec::new());
    for pod in &pods {
        alone.push(post("forecasts", pod).await?.0);
        let (time, ranking) = post("placements", pod).await?;
        check_whole(ranking)?;
        ranked.push(time);
    }
    table("One pod", &["Request", "p50", "p99", "Target"]);
    for (name, times, target) in [("A forecast on one", alone, None), ("A ranking of all", ranked, Some(TARGET))] {
        let times = Samples::from_iter(times);
        let met = target.map(|target| judge(millis(target), times.percentile(99) <= target));
        row(name, &[millis(times.percentile(50)), millis(times.percentile(99)), met.unwrap_or_default()]);
    }
    let peak = server.memory()?.peak;
    println!(
        "\nThe peak of memory was {peak} MB. {}.",
        judge(format!("{TARGET_MEGABYTES} MB"), peak <= TARGET_MEGABYTES)
    );
    Ok(())
}

/// A ranking that left clusters out would be quick for the wrong reason.
fn check_whole(mut ranking: Value) -> Result<()> {
    let all: Vec<ClusterForecast> = serde_json::from_value(ranking["items"].take())?;
    ensure!(all.len() == CLUSTERS as usize, "only {} clusters were ranked", all.len());
    all.iter().try_for_each(|one| {
        ensure!(!one.forecasts.is_empty(), "{} gave no forecast: {}", one.cluster, one.reason);
        Ok(())
    })
}
