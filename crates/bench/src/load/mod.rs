//! A real `berth serve` under steady load, while generated watch events change its fleet.

pub mod neighbour;
mod traffic;

use std::{
    iter::repeat_with,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use tokio::time::sleep;

use self::traffic::Outcomes;
use crate::{
    fleet::{self, Furnished},
    generator::CHANGES_PER_SECOND,
    probes::SINGLE_PODS,
    stage::{NODES, Stage, TENANTS},
    timing::{judge, millis, row, table},
};

/// Who send the forecasts.
const PROGRAMS: usize = 20;
/// Each open tab has one of these, and asks for it every two seconds.
const PAGES: [&str; 3] = ["overview", "workloads", "fleet"];
const PROBES_PER_SECOND: u32 = 20;
const TARGET: Duration = Duration::from_millis(25);
/// Memory is flat if it ends no higher than this above where it was after the first period.
const FLAT_PERCENT: u64 = 5;
const PERIODS: u32 = 10;

#[derive(Args)]
pub struct Options {
    /// The `berth` binary to load.
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
    /// How long the load lasts.
    #[arg(long, default_value_t = 600, value_parser = value_parser!(u32).range(10..=86_400))]
    seconds: u32,
    /// Forecasts a second.
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000))]
    rate: u32,
    /// Open tabs, each of another person in another namespace.
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(2..=300))]
    tabs: u32,
    /// Ask with `suggestions=false`.
    #[arg(long)]
    no_suggestions: bool,
}

pub async fn measure(Options { berth, seconds, rate, tabs, no_suggestions }: &Options) -> Result<()> {
    let furnished = Furnished::new(NODES, TENANTS);
    println!("The fleet and its watch events are generated; no API server runs. It has {furnished}");
    let stage = Stage::start(berth, &furnished, CHANGES_PER_SECOND).await?;
    let (Stage { server, generator, .. }, pods) = (&stage, pods());
    let mut forecasts = forecasts(&stage, &pods, PROGRAMS).map(|it| it.query(&[("suggestions", !no_suggestions)]));
    let mut pages = (0..*tabs as usize).cycle().map(|tab| {
        let path = format!("/ns/{}/{}", fleet::namespace(tab), PAGES[tab % PAGES.len()]);
        stage.request(&format!("person-{tab}"), Method::GET, &path)
    });
    let probe = || stage.request("probe", Method::GET, "/healthz");
    // The tabs are open before the load begins.
    for page in pages.by_ref().take(*tabs as usize) {
        traffic::verdict(page).await?;
    }
    let period = seconds / PERIODS;

    eprintln!("Timing; keep the machine quiet from here on");
    let alone = Outcomes::of(repeat_with(probe), *rate, period.min(10)).await;
    let busy = server.busy()?;
    let (start, changes_before) = (Instant::now(), generator.churn.lock().await.sent);
    let (mut loaded, mut beside, mut memory) = (Outcomes::default(), Outcomes::default(), Vec::new());
    let mut shown = Outcomes::default();
    table("Over time", &["After", "p50", "p99", "Errors", "Resident memory"]);
    for turn in 1..=PERIODS {
        let (latest, probes, pages) = tokio::join!(
            Outcomes::of(&mut forecasts, *rate, period),
            Outcomes::of(repeat_with(probe), PROBES_PER_SECOND, period),
            Outcomes::of(&mut pages, tabs / 2, period)
        );
        let (resident, [p50, p99]) = (server.memory()?.resident, [50, 99].map(|p| latest.samples().percentile(p)));
        let cells = [millis(p50), millis(p99), latest.errors.len().to_string(), format!("{resident} MB")];
        row(&format!("{} s", turn * period), &cells);
        memory.push(resident);
        loaded.add(latest);
        beside.add(probes);
        shown.add(pages);
    }
    let (elapsed, churn) = (start.elapsed().as_secs_f64(), generator.churn.lock().await);
    let (changes, follower) = (churn.sent - changes_before, churn.follower());
    drop(churn);
    let lag = time_until_it_fits(&stage, &follower).await?;

    report(&alone, &beside, &shown, &loaded, &memory);
    println!(
        "\nEach second had {:.0} forecasts and {:.0} pod changes. The last change showed in a forecast after {}.",
        loaded.answered() as f64 / elapsed,
        changes as f64 / elapsed,
        millis(lag)
    );
    println!("The server took {:.2} cores.", (server.busy()? - busy).as_secs_f64() / elapsed);
    println!("Verdicts: {:?}", loaded.verdicts);
    Ok(())
}

/// Namespaces and manifests. One pod in five has an anti-affinity and a spread.
pub fn pods() -> Vec<(String, String)> {
    let [plain, choosy] = &SINGLE_PODS;
    let (mut plain, mut choosy) = (plain.probes(), choosy.probes());
    let probes = (0..).map_while(|turn| if turn % 5 == 0 { choosy.next() } else { plain.next() });
    let pods = probes.flat_map(|probe| probe.0);
    pods.map(|(_, mut pod)| {
        pod["metadata"]["name"] = "probe".into();
        (pod["metadata"]["namespace"].as_str().unwrap_or_default().to_owned(), pod.to_string())
    })
    .collect()
}

fn report(alone: &Outcomes, beside: &Outcomes, shown: &Outcomes, loaded: &Outcomes, memory: &[u64]) {
    table("The whole run", &["Request", "Answered", "Errors", "p50", "p99", "Longest", "Target"]);
    let verdict = judge("25 ms, no errors", loaded.errors.is_empty() && loaded.samples().percentile(99) < TARGET);
    for (name, outcomes, verdict) in [
        ("`/healthz`, alone at the same rate", alone, String::new()),
        ("`/healthz`, beside the forecasts", beside, String::new()),
        ("An open page", shown, String::new()),
        ("A one-pod forecast", loaded, verdict),
    ] {
        let [p50, p99, longest] = [50, 99, 100].map(|percent| millis(outcomes.samples().percentile(percent)));
        row(name, &[outcomes.answered().to_string(), outcomes.errors.len().to_string(), p50, p99, longest, verdict]);
        outcomes.errors.first().into_iter().for_each(|error| eprintln!("The first error: {error}"));
    }
    if let [first, .., last] = memory {
        let verdict = judge(format!("Within {FLAT_PERCENT}%"), last * 100 <= first * (100 + FLAT_PERCENT));
        println!("\nMemory went from {first} MB to {last} MB. {verdict}.");
    }
}

/// Without end, from so many callers in turn.
fn forecasts(stage: &Stage, pods: &[(String, String)], callers: usize) -> impl Iterator<Item = RequestBuilder> {
    let turns = pods.iter().cycle().zip((0..callers).cycle());
    turns.map(|((namespace, pod), caller)| stage.forecast(&format!("program-{caller}"), namespace, pod.clone()))
}

/// A server that let its watch fall behind would be quick for the wrong reason.
async fn time_until_it_fits(stage: &Stage, pod: &Value) -> Result<Duration> {
    let (start, namespace) = (Instant::now(), fleet::namespace(0));
    while traffic::verdict(stage.forecast("probe", &namespace, pod.to_string())).await?.as_deref() != Some("fits") {
        ensure!(start.elapsed() < Duration::from_secs(30), "the server has not applied the last change");
        sleep(Duration::from_millis(10)).await;
    }
    Ok(start.elapsed())
}
