//! Berth's benchmark. It prints Markdown; `docs/performance.md` has the method and the figures.
//!
//! - `fleet` makes up a cluster, and `probes` the workloads to forecast on it.
//! - `events`, `forecasts`, `queues`, `room` and `starts` time the index and the forecast in this process.
//! - `control_plane` loads the fleet into a real API server, for the real scheduler and the real `berth serve`.
//! - `generator` serves the fleet without an API server, and `stage` puts a real `berth serve` on that.
//! - `webhook` times the admission webhook of a real `berth serve`, `load` its forecasts under load, `scale` its whole
//!   answers, `ledger` its Usage page, `clusters` its ranking of clusters, and `limits` its refusals.

mod clusters;
mod control_plane;
mod dice;
mod events;
mod fleet;
mod forecasts;
mod generator;
mod ledger;
mod limits;
mod load;
mod probes;
mod queues;
mod room;
mod scale;
mod server;
mod stage;
mod starts;
mod timing;
mod webhook;

use std::path::PathBuf;

use anyhow::Result;
use berth_placement::snapshot::Snapshot;
use clap::{Parser, Subcommand, value_parser};

use crate::{
    control_plane::{devices, pages, scheduler, tabs},
    fleet::{Fleet, Furnished},
};

/// Times the forecast on a generated fleet, beside the real scheduler.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Options {
    #[command(subcommand)]
    instead: Option<Other>,
    /// The size of the fleet. It has 30 pods for each node.
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u16).range(100..))]
    nodes: u16,
    /// Leave out the scheduler.
    #[arg(long, conflicts_with = "dir")]
    no_control_plane: bool,
    /// Leave out the fleets of a tenth and of ten times the size.
    #[arg(long)]
    no_growth: bool,
    /// Keep the control plane's data here, so that the next run need not load the fleet again.
    #[arg(long)]
    dir: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Other {
    /// Time the admission webhook, beside a handler that does nothing.
    Webhook(webhook::Options),
    /// Time every page and a keystroke's forecast, beside /healthz.
    Pages(pages::Options),
    /// Time a forecast with a selector among 40,000 devices, beside the real scheduler, and measure their memory.
    Devices(devices::Options),
    /// Time a Job of 512 pods through a tree of 500 queues, beside the same Job without a queue.
    Queues,
    /// Time a plan to make room among 2,000 waiting workloads, beside the answer to why they wait.
    Room,
    /// Time a start time among 2,000 waiting workloads, beside their verdict alone.
    Starts,
    /// Judge start times on a trace of jobs in a simulated queue, beside a baseline that goes by past waits.
    Trace(starts::trace::Options),
    /// Time the Usage page with a year's ledger of 500 namespaces, beside /healthz.
    Ledger(ledger::Options),
    /// Time the ranking of 20 generated clusters of 500 nodes, beside a forecast on one.
    Clusters(clusters::Options),
    /// Measure the memory of 50 open lists of 5,000 Jobs, beside another build of Berth.
    Tabs(tabs::Options),
    /// Time the answers about a whole cluster with 2,000 tenants, beside /healthz, and measure memory and an idle leader.
    Scale(scale::Options),
    /// Ask for 1,000 forecasts a second for ten minutes, with 100 open tabs and a changing fleet, beside /healthz.
    Load(load::Options),
    /// Time one person's forecasts while another sends the heaviest requests, beside the same alone.
    Neighbour(load::neighbour::Options),
    /// Time the refusal of manifests that are past a limit, beside an ordinary one, with memory capped at 1 GiB.
    Limits(limits::Options),
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    match &options.instead {
        Some(Other::Webhook(options)) => return webhook::measure(options).await,
        Some(Other::Pages(options)) => return pages::measure(options).await,
        Some(Other::Devices(options)) => return devices::measure(options).await,
        Some(Other::Queues) => return queues::measure(),
        Some(Other::Room) => return room::measure(),
        Some(Other::Starts) => return starts::measure(),
        Some(Other::Trace(options)) => return starts::trace::measure(options),
        Some(Other::Ledger(options)) => return ledger::measure(options).await,
        Some(Other::Clusters(options)) => return clusters::measure(options).await,
        Some(Other::Tabs(options)) => return tabs::measure(options).await,
        Some(Other::Load(options)) => return load::measure(options).await,
        Some(Other::Scale(options)) => return scale::measure(options).await,
        Some(Other::Neighbour(options)) => return load::neighbour::measure(options).await,
        Some(Other::Limits(options)) => return limits::measure(options).await,
        None => {}
    }
    let (fleet, furnished) = (Fleet::new(options.nodes.into()), Furnished::new(options.nodes.into(), stage::TENANTS));
    println!("The fleet is generated. It has {furnished}");
    if options.no_control_plane {
        return in_process(&furnished, &options).map(drop);
    }

    let scratch = tempfile::tempdir()?;
    let mut sandbox = control_plane::start(options.dir.as_deref().unwrap_or(scratch.path()), &fleet).await?;
    eprintln!("Waiting for the scheduler to list the fleet");
    scheduler::start(&mut sandbox).await?;
    let snapshot = in_process(&furnished, &options)?;
    scheduler::compare(&sandbox, &snapshot).await?;
    sandbox.stop().await;
    Ok(())
}

fn in_process(furnished @ Furnished { fleet, .. }: &Furnished, options: &Options) -> Result<Snapshot> {
    eprintln!("Timing; keep the machine quiet from here on");
    events::measure(fleet)?;
    let snapshot = furnished.snapshot()?;
    forecasts::latency(&snapshot)?;
    if !options.no_growth {
        forecasts::growth(fleet)?;
    }
    Ok(snapshot)
}
