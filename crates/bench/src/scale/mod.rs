//! Answers about the whole of a furnished fleet from a real `berth serve`, and what they cost at other sizes.

mod questions;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use berth_model::history::{Action, EntryPoint, Write};
use berth_store::{HistoryId, Store};
use clap::Args;
use jiff::Timestamp;
use tempfile::TempDir;
use tokio::time::{Instant, sleep};

use self::questions::Question;
use crate::{
    fleet::{Furnished, namespace},
    forecasts::GROWTH_LIMIT,
    generator::CHANGES_PER_SECOND,
    server,
    stage::{NODES, Stage, TENANTS},
    timing::{Samples, judge, millis, row, table},
};

const ENTRIES: usize = 20_000;
/// Longer than the server keeps an answer that no one asks for.
const FORGETTING: Duration = Duration::from_secs(11);
const FRESH_ROUNDS: usize = 3;
/// As an open page asks.
const REFRESH: Duration = Duration::from_secs(2);
const OPEN_ROUNDS: usize = 40;
/// The ledger is written at least once in this time.
const IDLE: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Options {
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
    /// Leave out the fleets of other sizes.
    #[arg(long)]
    no_growth: bool,
}

pub async fn measure(options: &Options) -> Result<()> {
    let furnished = Furnished::new(NODES, TENANTS);
    println!("The fleet and its watch events are generated; no API server runs. It has {furnished}");
    let (stage, _dir) = options.stage(&furnished, CHANGES_PER_SECOND, ENTRIES).await?;
    let (pages, what_ifs) = (questions::all(), questions::what_ifs());
    let (open, all) = (while_open(&stage, &pages).await?, Vec::from_iter(pages.iter().chain(&what_ifs)));
    server::measure_memory(&stage.server)?;
    let fresh = afresh(&stage, &all).await?;
    table("Whole answers", &["Request", "Afresh", "While open p50", "While open p95", "Target"]);
    for (index, (question, fresh)) in all.iter().zip(&fresh).enumerate() {
        let [p50, p95] = [50, 95].map(|percent| open.get(index).map(|times| times.percentile(percent)));
        let met = question.target.map(|target| judge(millis(target), p95.unwrap_or(*fresh) <= target));
        let cells = [Some(millis(*fresh)), p50.map(millis), p95.map(millis), met];
        row(question.name, &cells.map(Option::unwrap_or_default));
    }
    drop(stage);
    options.idle(&furnished).await?;
    if options.no_growth { Ok(()) } else { options.growth(&all, &fresh).await }
}

impl Options {
    /// Its history has so many entries, all in the largest namespace.
    async fn stage(&self, furnished: &Furnished, changes: u32, entries: usize) -> Result<(Stage, TempDir)> {
        let dir = tempfile::tempdir()?;
        let url = Store::url_of(&dir.path().join("berth.db"))?;
        let (store, name, now) = (Store::connect(&url).await?, namespace(0), Timestamp::now());
        let scope = HistoryId::Namespace { name: name.clone(), uid: name.clone(), created: Timestamp::UNIX_EPOCH };
        for number in 0..entries {
            let write = Write {
                user: format!("user-{}", number % 100),
                via: EntryPoint::Api,
                action: Action::Create,
                namespace: name.clone(),
                kind: "Job".to_owned(),
                name: format!("job-{number}"),
                detail: String::new(),
                diff: None,
                forecast: None,
                versions: None,
                rolls_back: None,
            };
            store.begin(&scope, &write, now).await?;
        }
        Ok((Stage::start_on(&self.berth, furnished, changes, Some(&url)).await?, dir))
    }

    async fn idle(&self, furnished: &Furnished) -> Result<()> {
        let stage = Stage::start(&self.berth, furnished, 0).await?;
        // It first reviews every rule.
        sleep(IDLE / 3).await;
        let (before, started) = (stage.server.busy()?, Instant::now());
        sleep(IDLE).await;
        let percent = 100.0 * (stage.server.busy()? - before).div_duration_f64(started.elapsed());
        println!("\nAn idle leader takes {percent:.2}% of a core. {}.", judge("1%", percent <= 1.0));
        Ok(())
    }

    /// Each step is between the fleet above and one that differs tenfold in one thing.
    async fn growth(&self, questions: &[&Question], usual: &[Duration]) -> Result<()> {
        let mut steps = vec![Vec::new(); questions.len()];
        for (nodes, tenants, entries) in
            [(NODES / 10, TENANTS, ENTRIES), (NODES, TENANTS * 10, ENTRIES), (NODES, TENANTS, ENTRIES / 10)]
        {
            let (stage, _dir) = self.stage(&Furnished::new(nodes, tenants), CHANGES_PER_SECOND, entries).await?;
            for (steps, (other, usual)) in steps.iter_mut().zip(afresh(&stage, questions).await?.into_iter().zip(usual))
            {
                steps.push(if tenants > TENANTS {
                    other.div_duration_f64(*usual)
                } else {
                    usual.div_duration_f64(other)
                });
            }
        }
        table("Ten times as much, afresh", &["Request", "Fleet and workloads", "Tenants", "History", "Target"]);
        for (question, steps) in questions.iter().zip(steps) {
            let verdict = judge(format!("{GROWTH_LIMIT}×"), steps.iter().all(|step| *step <= GROWTH_LIMIT));
            row(question.name, &Vec::from_iter(steps.iter().map(|step| format!("{step:.1}×")).chain([verdict])));
        }
        Ok(())
    }
}

/// The median of a few times at which the server has kept no answer.
async fn afresh(stage: &Stage, questions: &[&Question]) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); questions.len()];
    for _ in 0..FRESH_ROUNDS {
        sleep(FORGETTING).await;
        for (question, times) in questions.iter().zip(&mut times) {
            times.push(question.time(stage).await?);
        }
    }
    Ok(times.into_iter().map(|times| Samples::from_iter(times).percentile(50)).collect())
}

/// The first time counts too.
async fn while_open(stage: &Stage, questions: &[Question]) -> Result<Vec<Samples>> {
    let (mut times, mut ticks) = (vec![Vec::new(); questions.len()], tokio::time::interval(REFRESH));
    for _ in 0..OPEN_ROUNDS {
        ticks.tick().await;
        for (question, times) in questions.iter().zip(&mut times) {
            times.push(question.time(stage).await?);
        }
    }
    Ok(times.into_iter().map(Samples::from_iter).collect())
}
