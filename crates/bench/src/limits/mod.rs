//! What it costs a real `berth serve`, whose memory is capped, to refuse manifests that are past a limit.

mod manifests;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::Args;
use futures::future::try_join_all;
use reqwest::{Client, RequestBuilder};
use tokio::process::Command;

use crate::{
    fleet::{self, Fleet},
    generator::{CHANGES_PER_SECOND, Generator},
    server,
    timing::{judge, millis, row, table},
};

const NODES: usize = 5_000;
/// The chart's limit, for the heap and the stacks. The server aborts if it needs more.
const CAPPED: &str = r#"ulimit -d 1048576 && exec "$0" "$@""#;
/// The generator serves no discovery, which a page asks for any kind outside the core group.
const POD: &str = "{kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}";
const CROWD: usize = 32;
const TARGET: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Options {
    /// The `berth` binary to time.
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
}

pub async fn measure(Options { berth }: &Options) -> Result<()> {
    let fleet = Fleet::new(NODES);
    println!("The fleet and its watch events are generated; no API server runs. It has {fleet}");
    let fleet = Fleet::new(NODES);
    let kubeconfig = Generator::new(&fleet, fleet.objects(), CHANGES_PER_SECOND).serve().await?;
    let mut capped = Command::new("sh");
    capped.args(["-c", CAPPED]).arg(berth);
    let server = server::start_as(capped, kubeconfig.path()).await?;

    let (client, url, namespace) = (Client::builder().no_proxy().build()?, &server.url, fleet::namespace(0));
    let api = |manifest: &str| {
        client.post(format!("{url}/api/v1/namespaces/{namespace}/forecasts?nodes=count")).body(manifest.to_owned())
    };
    let page = |manifest: &str| {
        client.post(format!("{url}/ns/{namespace}/launch")).form(&[("kind", "yaml"), ("manifest", manifest)])
    };
    let ordinary = ("An ordinary pod, which is forecast".to_owned(), POD.to_owned(), "verdict", "Verdict");
    let refused = manifests::past_limits().map(|(manifest, limit)| (format!("Past {limit}"), manifest, limit, limit));

    table("Refusals", &["Manifest", "Size", "API", "Page", &format!("The last of {CROWD} at once"), "Target, alone"]);
    for (name, manifest, in_json, in_html) in [ordinary].into_iter().chain(refused) {
        let alone = [time(api(&manifest), in_json).await?, time(page(&manifest), in_html).await?];
        let crowd = try_join_all((0..CROWD).map(|_| time(api(&manifest), in_json))).await?;
        let times = alone.into_iter().chain(crowd.into_iter().max()).map(millis);
        let size = format!("{} KB", manifest.len().div_ceil(1000));
        let verdict = judge("1 s", alone.iter().all(|time| *time < TARGET));
        row(&name, &[size].into_iter().chain(times).chain([verdict]).collect::<Vec<_>>());
    }
    println!("\nResident memory peaked at {} MB.", server.memory()?.peak);
    Ok(())
}

async fn time(request: RequestBuilder, expected: &str) -> Result<Duration> {
    let start = Instant::now();
    let reply = request.send().await?.text().await?;
    let time = start.elapsed();
    ensure!(reply.contains(expected), "a reply does not say {expected:?}: {reply:.300}");
    Ok(time)
}
