//! One person's forecasts, alone and while another sends the heaviest requests that are allowed without pause.

use std::{cell::Cell, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use futures::future::try_join_all;
use itertools::Itertools;
use serde_json::json;

use super::{forecasts, pods, traffic::Outcomes};
use crate::{
    fleet::{self, Furnished},
    generator::CHANGES_PER_SECOND,
    probes::WORKLOADS,
    stage::{NODES, Stage, TENANTS},
    timing::{judge, millis, row, table},
};

const PER_SECOND: u32 = 100;
const SECONDS: u32 = 30;
const AT_ONCE: usize = 16;
/// The most pod sets that a file may have.
const JOBS: usize = 500;

#[derive(Args)]
pub struct Options {
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
}

pub async fn measure(Options { berth }: &Options) -> Result<()> {
    let furnished = Furnished::new(NODES, TENANTS);
    println!("The fleet and its watch events are generated; no API server runs. It has {furnished}");
    let (stage, pods, file) = (Stage::start(berth, &furnished, CHANGES_PER_SECOND).await?, pods(), heaviest());
    let modest = || Outcomes::of(forecasts(&stage, &pods, 1), PER_SECOND, SECONDS);
    let (alone, answered) = (modest().await, Cell::new(0));
    let greedy = async || -> Result<()> {
        loop {
            stage
                .forecast("greedy", &fleet::namespace(0), file.clone())
                .send()
                .await?
                .error_for_status()?
                .bytes()
                .await?;
            answered.set(answered.get() + 1);
        }
    };
    let beside = tokio::select! {
        beside = modest() => beside,
        ended = try_join_all((0..AT_ONCE).map(|_| greedy())) => return ended.map(drop),
    };
    ensure!(
        alone.errors.is_empty() && beside.errors.is_empty(),
        "a forecast failed: {:?}",
        [alone.errors, beside.errors]
    );
    table("A one-pod forecast", &["The other caller", "p50", "p99", "Target"]);
    let (alone, beside) = (alone.samples(), beside.samples());
    row("Sends nothing", &[millis(alone.percentile(50)), millis(alone.percentile(99)), String::new()]);
    let met = judge("At most double", beside.percentile(99) <= 2 * alone.percentile(99));
    row("Sends without pause", &[millis(beside.percentile(50)), millis(beside.percentile(99)), met]);
    println!(
        "\nThe other kept {AT_ONCE} files of {} KB under way, and got {} answers.",
        file.len() / 1000,
        answered.get()
    );
    Ok(())
}

/// Jobs of hundreds of pods that keep apart and do not all fit. They use up a file's whole budget of work.
fn heaviest() -> String {
    let [.., oversized] = &WORKLOADS;
    let sets = oversized.probes().flat_map(|probe| probe.0).filter(|(pods, _)| *pods > 1).take(JOBS);
    let mut jobs = sets.enumerate().map(|(number, (pods, mut pod))| {
        pod["spec"]["restartPolicy"] = json!("Never");
        let template = json!({ "metadata": { "labels": pod["metadata"]["labels"] }, "spec": pod["spec"] });
        let (metadata, spec) =
            (json!({ "name": format!("job-{number}") }), json!({ "parallelism": pods, "template": template }));
        json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec })
    });
    jobs.join("\n---\n")
}
