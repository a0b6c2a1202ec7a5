//! How long a forecast takes, on one thread.

use std::{iter::repeat, time::Duration};

use anyhow::Result;
use berth_model::{forecast::PodSetForecast, layers::Resolved};
use berth_placement::{
    forecast::{Detail, forecast},
    pod_set::PodSet,
    snapshot::Snapshot,
};

use crate::{
    fleet::Fleet,
    probes::{CROWDED, Family, SINGLE_PODS, WORKLOADS, crowding},
    timing::{Samples, judge, millis, row, table, time},
};

/// The most that ten times the fleet may cost.
pub const GROWTH_LIMIT: f64 = 12.0;
/// How many workloads of each family are forecast at each size.
const GROWTH_SAMPLES: usize = 100;

/// A forecast with every reason put into words.
pub fn explain(snapshot: &Snapshot, sets: &[PodSet], detail: Detail) -> Vec<PodSetForecast> {
    let outlook = forecast(snapshot, sets);
    outlook.sets.iter().map(|set| set.report(&snapshot.nodes, detail, Resolved::default())).collect()
}

pub fn latency(snapshot: &Snapshot) -> Result<()> {
    table("Forecasts", &["Workload", "Start", "Counted p50", "Counted p99", "Named p50", "Named p99", "Target p99"]);
    let crowded = snapshot.with(crowding()?);
    for (family, snapshot) in
        SINGLE_PODS.iter().chain(&WORKLOADS).zip(repeat(snapshot)).chain(CROWDED.iter().zip(repeat(&crowded)))
    {
        let workloads = workloads(family, usize::MAX)?;
        let [counted, named] = [Detail::Counts, Detail::Names].map(|detail| times(snapshot, &workloads, detail));
        let fitting = workloads.iter().filter(|sets| forecast(snapshot, sets).verdict.starts()).count();
        let slowest = counted.percentile(99).max(named.percentile(99));
        let cells = [
            format!("{fitting} of {}", workloads.len()),
            millis(counted.percentile(50)),
            millis(counted.percentile(99)),
            millis(named.percentile(50)),
            millis(named.percentile(99)),
            judge(format!("{} ms", family.target), slowest <= Duration::from_millis(family.target.into())),
        ];
        row(family.name, &cells);
    }
    Ok(())
}

/// Compares `fleet` with one of a tenth of its size and one of ten times its size.
pub fn growth(fleet: &Fleet) -> Result<()> {
    let sizes = [fleet.size() / 10, fleet.size(), fleet.size() * 10];
    let snapshots = sizes.iter().map(|size| Fleet::new(*size).snapshot()).collect::<Result<Vec<_>>>()?;
    let [small, full, large] = sizes.map(|size| format!("{size} nodes"));
    table("Growth (mean, nodes named)", &["Workload", &small, &full, &large, "Steps", "Target"]);
    for family in SINGLE_PODS.iter().chain(&WORKLOADS) {
        let workloads = workloads(family, GROWTH_SAMPLES)?;
        let [small, full, large] = [0, 1, 2].map(|size| times(&snapshots[size], &workloads, Detail::Names).mean());
        let (first, second) = (full.div_duration_f64(small), large.div_duration_f64(full));
        let verdict = judge(format!("{GROWTH_LIMIT}×"), first.max(second) <= GROWTH_LIMIT);
        row(family.name, &[millis(small), millis(full), millis(large), format!("{first:.1}×, {second:.1}×"), verdict]);
    }
    Ok(())
}

fn workloads(family: &Family, at_most: usize) -> Result<Vec<Vec<PodSet>>> {
    family.probes().take(at_most).map(|probe| probe.pod_sets()).collect()
}

/// Each workload is timed once, so none finds its own data in the processor's caches.
pub fn times(snapshot: &Snapshot, workloads: &[Vec<PodSet>], detail: Detail) -> Samples {
    workloads.iter().map(|sets| time(|| explain(snapshot, sets, detail))).collect()
}
