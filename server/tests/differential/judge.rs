//! The laws that a forecast must obey, and the record of a run.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use futures::future::join_all;
use serde_json::{Value, json};

use crate::{
    forecast::{Forecast, explain},
    generate::{Scenario, Workload},
    tally::Tally,
    truth::{Truth, name},
};

pub const ADMITTED: &str = "pods admitted";
pub const REFUSED: &str = "pods refused";
pub const BOUND: &str = "workloads bound in full";
pub const NOT_BOUND: &str = "workloads not bound in full";

#[derive(Default)]
pub struct Record {
    /// How often each outcome, and each filter, really occurred.
    pub seen: BTreeMap<&'static str, usize>,
    pub disagreements: usize,
}

/// What really happened, and how the forecast differs from that.
struct Finding {
    seen: Vec<&'static str>,
    fault: Option<String>,
}

impl Record {
    pub async fn judge(&mut self, truth: &Truth, scenario: &Scenario) {
        let stored = truth.create(&scenario.objects).await;
        let items = [&stored[..], &[Truth::peaceful(), truth.facts()]].concat();
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("differential-{}.json", scenario.seed));
        fs::write(&file, json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()).unwrap();
        let manifests = scenario.pods.iter().chain(scenario.workloads.iter().map(|it| &it.manifest));
        let forecasts = join_all(manifests.map(|manifest| explain(manifest, &file))).await;
        let (of_pods, of_workloads) = forecasts.split_at(scenario.pods.len());

        let earlier = self.disagreements;
        let mut note = |manifest: &Value, Finding { seen, fault }| {
            seen.into_iter().for_each(|outcome| *self.seen.entry(outcome).or_default() += 1);
            let (seed, case, file) = (scenario.seed, name(manifest), file.display());
            if let Some(fault) = fault {
                self.disagreements += 1;
                println!(
                    "seed {seed}, {case}: {fault}\n  manifest: {manifest}\n  cluster: {file}\n  \
                     again: BERTH_DIFFERENTIAL_SEED={seed} BERTH_DIFFERENTIAL_ONLY={case} \
                     cargo test --workspace --test differential -- --ignored\n"
                );
            }
        };

        let pods = scenario.pods.iter().zip(of_pods);
        let admissions = join_all(pods.clone().map(|(pod, it)| settled(move || admission(truth, pod, it)))).await;
        let mut admitted = Vec::new();
        for ((pod, forecast), finding) in pods.zip(admissions) {
            if finding.fault.is_none() && finding.seen.contains(&ADMITTED) {
                admitted.push((pod, forecast));
            }
            note(pod, finding);
        }

        // Probes are real pods, and would use up each other's quota.
        truth.delete_kinds(stored.iter().filter(|object| object["kind"] == "ResourceQuota")).await;
        let nodes = stored.iter().filter(|object| object["kind"] == "Node").count();
        let probes = admitted.iter().map(|&(pod, forecast)| settled(move || filtering(truth, pod, forecast, nodes)));
        admitted.iter().zip(join_all(probes).await).for_each(|((pod, _), finding)| note(pod, finding));

        for (workload, forecast) in scenario.workloads.iter().zip(of_workloads) {
            let running = truth.run(workload).await;
            note(&workload.manifest, settled(|| async { packing(workload, forecast, running.bound().await) }).await);
            running.delete().await;
        }

        truth.clear(&stored).await;
        if self.disagreements == earlier {
            fs::remove_file(file).unwrap();
        }
    }
}

/// The caches of the API server and the scheduler may lag, so a fault is looked at again. That second look counts.
async fn settled<F: Future<Output = Finding>>(look: impl Fn() -> F) -> Finding {
    let first = look().await;
    if first.fault.is_none() {
        return first;
    }
    tokio::time::sleep(Duration::from_secs(1)).await;
    let mut second = look().await;
    second.seen.extend(second.fault.is_none().then_some("agreed at the second look"));
    second
}

async fn admission(truth: &Truth, pod: &Value, forecast: &Forecast) -> Finding {
    let refusal = truth.refusal(pod).await;
    let Forecast { verdict, errors, .. } = forecast;
    let agrees = refusal.is_some() == (verdict == "rejected");
    let answer = refusal.as_deref().unwrap_or("admitted");
    Finding {
        seen: vec![if refusal.is_some() { REFUSED } else { ADMITTED }],
        fault: (!agrees).then(|| format!("{verdict} {errors:?}, but the API server says: {answer}")),
    }
}

async fn filtering(truth: &Truth, pod: &Value, forecast: &Forecast, nodes: usize) -> Finding {
    let message = truth.probe(pod).await;
    let tally = Tally::read(&message, nodes, truth.hides_unnamed_nodes(pod));
    let (verdict, pods) = (&forecast.verdict, &forecast.pod_sets[0]);
    // Binding does not show whether a volume then attaches, or where one is made.
    let is_bound = verdict == "fits"
        || ["volume-not-shareable", "volume-not-provisioned"].iter().any(|code| forecast.has_error(code));
    let agrees = tally.is_feasible() == is_bound && tally.agrees_with(pods);
    Finding {
        seen: tally.filters().chain(tally.is_feasible().then_some("pods with a feasible node")).collect(),
        fault: (!agrees).then(|| format!("{verdict} {pods:?}, but the scheduler says: {message}")),
    }
}

fn packing(workload: &Workload, forecast: &Forecast, bound: usize) -> Finding {
    let (verdict, count) = (&forecast.verdict, workload.pods);
    let placed: usize = forecast.pod_sets.iter().map(|pods| pods.placed).sum();
    let is_open = verdict == "unknown" && forecast.has_error("packing-dependent") && !workload.has_one_outcome;
    let agrees = is_open || ((verdict == "fits") == (bound == count) && (!workload.has_one_outcome || placed == bound));
    let mut seen = vec![if bound == count { BOUND } else { NOT_BOUND }];
    seen.extend(is_open.then_some("workloads left to chance, and called unknown"));
    Finding {
        seen,
        fault: (!agrees).then(|| format!("{verdict} with {placed} placed, but {bound} of {count} were bound")),
    }
}
