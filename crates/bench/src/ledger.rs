//! The Usage page of a real `berth serve` whose database has a year's ledger, beside /healthz.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use berth_model::usage::{Account, Amounts, Grain, Period, Posting, Span, Tally};
use berth_sandbox::{Contents, Sandbox};
use berth_store::Store;
use clap::Args;
use itertools::iproduct;
use jiff::Timestamp;
use tokio::{
    process::Command,
    time::{Instant, sleep},
};

use crate::{
    server,
    timing::{Samples, judge, millis, row, table},
};

const NAMESPACES: usize = 500;
/// Each an owner and a model, which every namespace uses in every hour.
const ACCOUNTS: [(&str, &str); 4] = [("ana", "H100 80 GB"), ("ben", "H100 80 GB"), ("ben", "L40S 48 GB"), ("", "")];
const SAMPLES: usize = 10;
/// Longer than the server shares an answer, so that each is read from the database.
const PAUSE: Duration = Duration::from_millis(2_200);
const TARGET: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct Options {
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
    /// An empty database to use in place of SQLite.
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

pub async fn measure(Options { berth, database }: &Options) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let url = database.clone().map_or_else(|| Store::url_of(&dir.path().join("berth.db")), Ok)?;
    let rows = fill(&Store::connect(&url).await?).await?;
    println!("The ledger is generated. It has {rows} rows, for a year of {NAMESPACES} namespaces.");
    let sandbox = Sandbox::start(&dir.path().join("cluster"), Contents::Bare).await?;
    let server = server::start_on(Command::new(berth), &sandbox.kubeconfig(), Some(&url)).await?;

    let paths = Period::ALL.map(|period| format!("/ns/default/usage?period={}", period.name()));
    let paths: Vec<_> = ["/healthz".to_owned()].into_iter().chain(paths).collect();
    let mut times = vec![Vec::new(); paths.len()];
    for _ in 0..SAMPLES {
        sleep(PAUSE).await;
        for (path, times) in paths.iter().zip(&mut times) {
            let started = Instant::now();
            let page = server.get(path).await?;
            times.push(started.elapsed());
            ensure!(!path.contains("usage") || page.contains("team-1"), "{path} shows no ledger");
        }
    }
    table("The Usage page", &["Path", "p50", "Slowest", "Target"]);
    for (path, times) in paths.iter().zip(times) {
        let times = Samples::from_iter(times);
        let met = path.ends_with("year").then(|| judge(millis(TARGET), times.percentile(100) <= TARGET));
        row(path, &[millis(times.percentile(50)), millis(times.percentile(100)), met.unwrap_or_default()]);
    }
    sandbox.stop().await;
    Ok(())
}

/// With the rows that are left of a year once it is rolled up. Gives their number.
async fn fill(store: &Store) -> Result<usize> {
    let (now, mut rows) = (Timestamp::from_second(Timestamp::now().as_second())?, 0);
    let year = Span { from: Grain::Day.step(now, -365), to: now };
    for grain in Grain::ALL {
        for (start, span) in grain.split(year.within(Span { from: grain.horizon(now), to: now })) {
            let postings = iproduct!(0..NAMESPACES, ACCOUNTS).map(|(team, (owner, model))| {
                let (namespace, namespace_uid) =
                    (format!("team-{team}"), format!("00000000-0000-4000-8000-{team:012}"));
                let account = Account {
                    namespace,
                    namespace_uid,
                    owner: owner.into(),
                    model: model.into(),
                    currency: "USD".into(),
                };
                let held = Amounts { gpus: if model.is_empty() { 0.0 } else { 8.0 }, cpus: 64.0, gibibytes: 512.0 };
                Posting { grain, start, account, tally: Tally { held, waited: held * 0.1, cost: 50.0 } * span.hours() }
            });
            let postings: Vec<_> = postings.collect();
            rows += postings.len();
            store.post(Span { from: store.ledger_clock().await?, to: now }, None, &postings).await?;
        }
    }
    Ok(rows)
}
