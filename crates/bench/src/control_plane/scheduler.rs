//! The real scheduler's own time for PreFilter, Filter and Score, beside Berth's for the same pods.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use berth_k8s::Kind;
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_sandbox::Sandbox;
use http::Request;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::{collection, create};
use crate::{
    forecasts::{explain, times},
    probes::{Probe, SINGLE_PODS},
    timing::{Samples, judge, millis, row, table},
};

/// How many pods of each family the scheduler is given.
const SAMPLES: usize = 100;
/// The scheduler's default.
const PARALLELISM: usize = 16;
const LEAST_SPEEDUP: f64 = 100.0;
/// Long enough that asking takes little from the scheduler.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The first pod also waits for the scheduler to list the fleet.
const PATIENCE: Duration = Duration::from_secs(600);

pub fn config() -> Value {
    json!({"percentageOfNodesToScore": 100, "parallelism": PARALLELISM})
}

/// Starts the scheduler, and returns once it has placed a pod.
pub async fn start(sandbox: &mut Sandbox) -> Result<()> {
    sandbox.start_scheduler().await?;
    for probe in SINGLE_PODS.iter().flat_map(|family| family.probes().take(1)) {
        attempt(sandbox, probe).await?;
    }
    Ok(())
}

pub async fn compare(sandbox: &Sandbox, snapshot: &Snapshot) -> Result<()> {
    let title = format!(
        "kube-scheduler (parallelism {PARALLELISM}) and Berth (one thread, nodes counted), {SAMPLES} pods each"
    );
    let columns = [
        "Pod",
        "Scheduler p50",
        "Scheduler mean",
        "Berth p50",
        "Berth mean",
        "Ratio of means",
        "Target",
        "Same feasible count",
    ];
    table(&title, &columns);
    let mut disagreements = 0;
    for family in &SINGLE_PODS {
        let probes: Vec<_> = family.probes().take(SAMPLES).collect();
        let workloads = probes.iter().map(Probe::pod_sets).collect::<Result<Vec<_>>>()?;
        let ours = times(snapshot, &workloads, Detail::Counts);

        let (mut theirs, mut agreements) = (Vec::new(), 0);
        for (probe, sets) in probes.into_iter().zip(&workloads) {
            let Attempt { time, feasible } = attempt(sandbox, probe).await?;
            let foreseen: usize = explain(snapshot, sets, Detail::Counts).iter().map(|set| set.feasible.len()).sum();
            if foreseen == feasible {
                agreements += 1;
            } else {
                eprintln!("The scheduler found {feasible} feasible nodes and Berth {foreseen} for {sets:?}");
                disagreements += 1;
            }
            theirs.push(time);
        }
        let theirs = Samples::from_iter(theirs);
        let speedup = theirs.mean().div_duration_f64(ours.mean());
        let cells = [
            millis(theirs.percentile(50)),
            millis(theirs.mean()),
            millis(ours.percentile(50)),
            millis(ours.mean()),
            format!("{speedup:.0}×"),
            judge(format!("{LEAST_SPEEDUP}×"), speedup >= LEAST_SPEEDUP),
            format!("{agreements} of {SAMPLES}"),
        ];
        row(family.name, &cells);
    }
    ensure!(disagreements == 0, "Berth and the scheduler disagree on {disagreements} pods");
    Ok(())
}

/// What the scheduler's metrics tell of one pod.
pub(super) struct Attempt {
    pub time: Duration,
    pub feasible: usize,
}

/// Has one pod scheduled and deletes it, so that each meets the same fleet.
pub(super) async fn attempt(sandbox: &Sandbox, Probe(mut sets): Probe) -> Result<Attempt> {
    let (client, before) = (sandbox.client(), Totals::read(sandbox).await?);
    let (_, mut pod) = sets.pop().context("a probe has no pod")?;
    pod["metadata"]["name"] = "probe".into();
    let path = format!("{}/probe", collection(Kind::Pod.resource(), &pod));
    create(&client, Kind::Pod.resource(), &pod).await?;

    let decision = async {
        loop {
            sleep(POLL_INTERVAL).await;
            let pod: Value = client.request(Request::get(&path).body(Vec::new())?).await?;
            // Its first condition is PodScheduled, whether true or false.
            if pod["status"]["conditions"][0].is_object() {
                return anyhow::Ok(pod["spec"]["nodeName"].is_string());
            }
        }
    };
    let is_bound = timeout(PATIENCE, decision).await.context("the scheduler did not take up a pod")??;
    client.request_text(Request::delete(format!("{path}?gracePeriodSeconds=0")).body(Vec::new())?).await?;

    let after = Totals::read(sandbox).await?;
    // A pod that fits nowhere may have been tried again.
    let cycles = after.cycles - before.cycles;
    ensure!(cycles >= 1.0, "the scheduler's metrics do not show a pod that it took up");
    let scored = ((after.scored - before.scored) / cycles) as usize;
    Ok(Attempt {
        time: Duration::try_from_secs_f64((after.seconds - before.seconds) / cycles)?,
        // Every feasible node is scored, unless it is the only one.
        feasible: scored.max(is_bound.into()),
    })
}

/// Counters since the scheduler's start.
struct Totals {
    seconds: f64,
    cycles: f64,
    scored: f64,
}

impl Totals {
    async fn read(sandbox: &Sandbox) -> Result<Self> {
        let metrics = sandbox.scheduler_metrics().await?;
        let at = |point, series| {
            let name = format!("scheduler_framework_extension_point_duration_seconds_{series}");
            sum(&metrics, &name, &format!(r#"extension_point="{point}""#))
        };
        Ok(Self {
            seconds: ["PreFilter", "Filter", "Score"].into_iter().map(|point| at(point, "sum")).sum(),
            cycles: at("PreFilter", "count"),
            scored: sum(
                &metrics,
                "scheduler_plugin_evaluation_total",
                r#"extension_point="Score",plugin="TaintToleration""#,
            ),
        })
    }
}

/// The sum of a metric's series whose labels start with `labels`.
fn sum(metrics: &str, name: &str, labels: &str) -> f64 {
    let start = format!("{name}{{{labels}");
    metrics.lines().filter_map(|line| line.strip_prefix(&start)?.rsplit_once(' ')?.1.parse::<f64>().ok()).sum()
}
