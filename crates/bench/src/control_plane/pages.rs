//! Every page of a real `berth serve` on the fleet, and a keystroke in a real browser.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use http::Request;
use kube::{Client, Config};
use tokio::process::Command;

use super::create;
use crate::{
    fleet::{self, Fleet, furniture},
    server,
    timing::{Samples, judge, millis, row, table},
};

const NODES: usize = 5_000;
const ROUNDS: usize = 40;
const PAGE_TARGET: Duration = Duration::from_millis(100);
const KEYSTROKE_TARGET: Duration = Duration::from_millis(60);
const MISTAKE_TARGET: Duration = Duration::from_millis(16);
const MOST_KILOBYTES: usize = 300;
const LAUNCH: &str = "launch?kind=job&template=general";
const PAGES: [&str; 22] = [
    "overview",
    "launch",
    LAUNCH,
    "workloads",
    "workloads/Deployment/service-0",
    "pods/pending-0",
    "workloads-on?nodes=example.com/pool=t4",
    "queues",
    "fleet",
    "fleet?template=general&group=example.com/rack",
    "fleet?view=table",
    "reach",
    "what-if?remove=example.com/rack=rack-1",
    "pools",
    "templates",
    "templates/general",
    "templates/general/edit",
    "policy",
    "rules",
    "new-rule",
    "history",
    "find?find=service",
];

#[derive(Args)]
pub struct Options {
    /// The `berth` binary to time.
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE", required_unless_present = "url")]
    berth: Option<PathBuf>,
    /// Time a Berth that already serves this benchmark's fleet.
    #[arg(long)]
    url: Option<String>,
    /// Leave out the pages whose address starts so.
    #[arg(long, value_name = "PAGE")]
    skip: Vec<String>,
    /// Keep the control plane's data here, so that the next run need not load the fleet again.
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub async fn measure(options: &Options) -> Result<()> {
    if let Some(url) = &options.url {
        return time(url, &options.skip).await;
    }
    let berth = options.berth.as_ref().context("no binary was named")?;
    let (fleet, scratch) = (Fleet::new(NODES), tempfile::tempdir()?);
    println!("The fleet is generated. It has {fleet}");
    let sandbox = super::start(options.dir.as_deref().unwrap_or(scratch.path()), &fleet).await?;
    sandbox.install_definitions().await?;
    for (resource, object) in furniture::all() {
        create(&sandbox.client(), resource, &object).await?;
    }
    let server = server::start(berth, &sandbox.kubeconfig()).await?;
    time(&server.url, &options.skip).await?;
    sandbox.stop().await;
    Ok(())
}

async fn time(url: &str, skip: &[String]) -> Result<()> {
    eprintln!("Timing; keep the machine quiet from here on");
    let wanted: Vec<_> = PAGES.into_iter().filter(|page| !skip.iter().any(|start| page.starts_with(start))).collect();
    pages(&Client::try_from(Config::new(url.parse()?))?, &wanted).await?;
    if wanted.contains(&LAUNCH) { keystrokes(url).await } else { Ok(()) }
}

/// The largest namespace's.
fn address(page: &str) -> String {
    format!("/ns/{}/{page}", fleet::namespace(0))
}

async fn pages(client: &Client, pages: &[&str]) -> Result<()> {
    let paths: Vec<_> = ["/healthz".to_owned()].into_iter().chain(pages.iter().map(|page| address(page))).collect();
    let mut measured = vec![(Vec::new(), 0); paths.len()];
    // The pages take turns, so that other work on the machine weighs on them alike.
    for _ in 0..ROUNDS {
        for (path, (times, bytes)) in paths.iter().zip(&mut measured) {
            let start = Instant::now();
            let html = client
                .request_text(Request::get(path).body(Vec::new())?)
                .await
                .with_context(|| format!("GET {path}"))?;
            times.push(start.elapsed());
            *bytes = html.len().max(*bytes);
        }
    }
    table("Pages", &["Page", "p50", "p95", "HTML", "Target"]);
    for (name, (times, bytes)) in ["/healthz"].into_iter().chain(pages.iter().copied()).zip(measured) {
        let (samples, kilobytes) = (Samples::from_iter(times), bytes.div_ceil(1000));
        let is_met = samples.percentile(95) <= PAGE_TARGET && kilobytes < MOST_KILOBYTES;
        let verdict = if name.starts_with('/') { String::new() } else { judge("100 ms, 300 KB", is_met) };
        row(
            &format!("`{name}`"),
            &[millis(samples.percentile(50)), millis(samples.percentile(95)), format!("{kilobytes} KB"), verdict],
        );
    }
    Ok(())
}

async fn keystrokes(url: &str) -> Result<()> {
    let output = Command::new("npx")
        .args(["playwright", "test", "--config", "tools", "keystrokes"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../end2end"))
        .envs([("BERTH_URL", url), ("BERTH_PAGE", &address(LAUNCH))])
        .output()
        .await
        .context("cannot run npx")?;
    let text = String::from_utf8(output.stdout)?;
    ensure!(output.status.success(), "the browser failed: {text}{}", String::from_utf8_lossy(&output.stderr));
    table("A keystroke", &["Until the next frame after", "p50", "p95", "Target"]);
    let measures = [
        ("A request for `/healthz`", None),
        ("A keystroke in an input that nothing listens to", None),
        ("A field's error", Some(MISTAKE_TARGET)),
        ("The new forecast", Some(KEYSTROKE_TARGET)),
    ];
    for (column, (name, target)) in measures.into_iter().enumerate() {
        let times = text.lines().filter_map(|line| line.split(' ').nth(column)?.parse::<f64>().ok());
        let times: Vec<_> = times.map(|millis| Duration::from_secs_f64(millis / 1000.0)).collect();
        ensure!(!times.is_empty(), "the browser measured nothing: {text}");
        let samples = Samples::from_iter(times);
        let verdict = target.map(|most| judge(format!("{} ms", most.as_millis()), samples.percentile(95) <= most));
        let verdict = verdict.unwrap_or_default();
        row(name, &[millis(samples.percentile(50)), millis(samples.percentile(95)), verdict]);
    }
    Ok(())
}
