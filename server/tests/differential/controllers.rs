//! Rollouts, waves, claims, priorities and landing, beside the real controller manager and a scheduler that preempts.
//!
//! `BERTH_DIFFERENTIAL_STORIES` sets the length of a run.

use std::{fs, path::Path};

use futures::{StreamExt, stream};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    forecast::{Forecast, explain},
    generate::{Story, classes},
    setting,
    truth::{Observed, Truth},
};

const STORIES: usize = 80;
/// Each has nodes of its own, so they do not meet.
const AT_ONCE: usize = 16;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn forecasts_agree_with_what_the_real_controllers_bring_about() {
    let (first, stories) = (setting("SEED").unwrap_or(1u64), setting("STORIES").unwrap_or(STORIES));
    let truth = Truth::with_controllers().await;
    let classes = truth.create(&classes()).await;
    let played = stream::iter((first..).take(stories)).map(|seed| play(&truth, &classes, seed));
    let cases = played.buffer_unordered(AT_ONCE).concat().await;

    let (seen, faults): (Vec<_>, Vec<_>) = cases.into_iter().partition_result();
    println!(
        "{:#?}",
        seen.iter().counts().into_iter().sorted().map(|(outcome, times)| format!("{outcome}: {times}")).collect_vec()
    );
    assert!(faults.is_empty(), "{} cases disagree:\n{}", faults.len(), faults.join("\n"));
    for outcome in [
        "Deployment update fits",
        "Deployment update unschedulable",
        "Deployment preempts",
        "Job waits",
        "StatefulSet fits",
    ] {
        assert!(stories < STORIES || seen.iter().any(|one| one == outcome), "the run never saw: {outcome}");
    }
}

/// One case for each version that is reached: its outcome, or how the forecast was wrong.
async fn play(truth: &Truth, classes: &[Value], seed: u64) -> Vec<Result<String, String>> {
    let (story, mut cases) = (Story::new(seed), Vec::new());
    truth.set_up(&story).await;
    for (version, manifest) in story.versions.iter().enumerate() {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("story-{seed}-{version}.json"));
        let items = [classes, &truth.objects(&story).await].concat();
        fs::write(&file, json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()).unwrap();
        let forecast = explain(manifest, &file).await;

        truth.apply(manifest).await;
        let observed = truth.observe(&story, manifest, |now| fault(&forecast, manifest, now).is_none()).await;
        let mut fault = fault(&forecast, manifest, &observed);
        let has_waves = manifest["kind"] == "Job" && !observed.is_complete && !observed.running.is_empty();
        if has_waves && (truth.finish_in_waves(&story, manifest).await, forecast.verdict.as_str()) != (true, "waits") {
            fault = Some("its waves");
        }
        let Some(fault) = fault else {
            let update = if version > 0 { " update" } else { "" };
            cases.push(Ok(format!("{}{update} {}", manifest["kind"].as_str().unwrap(), forecast.verdict)));
            fs::remove_file(file).unwrap();
            if observed.is_complete { continue } else { break }
        };
        cases.push(Err(format!(
            "seed {seed}, wrong about {fault}: {} {:?}, but {observed:?}\n  manifest: {manifest}\n  cluster: {}\n  \
             again: BERTH_DIFFERENTIAL_SEED={seed} BERTH_DIFFERENTIAL_STORIES=1 \
             cargo test --workspace --test differential -- --ignored controllers",
            forecast.verdict,
            forecast.pod_sets[0].landing,
            file.display()
        )));
        break;
    }
    truth.tear_down(&story).await;
    cases
}

/// What the forecast is wrong about.
fn fault(forecast: &Forecast, manifest: &Value, observed: &Observed) -> Option<&'static str> {
    let (verdict, pods) = (forecast.verdict.as_str(), &forecast.pod_sets[0]);
    let landing = || pods.landing.iter().map(|one| &one.node).collect_vec();
    let nodes = observed.running.iter().map(|(_, node)| node).sorted().dedup().collect_vec();
    let victims = forecast.victims.iter().map(|victim| &victim.name).sorted().collect_vec();
    // Several pods race each other for their victims, and a rollout's for the room that old ones leave.
    let is_alone = manifest["spec"]["replicas"] == 1 && manifest["spec"]["strategy"].is_null();
    let is_in_turn = manifest["kind"] == "Job" && verdict == "fits";
    let lands =
        pods.one_of.as_ref().map_or_else(|| nodes == landing(), |open| nodes.iter().all(|node| open.contains(node)));
    let faults = [
        ("the verdict", verdict != "unknown" && matches!(verdict, "fits" | "preempts") != observed.is_complete),
        ("whether it is open", verdict == "unknown" && !forecast.has_error("packing-dependent")),
        ("whether it evicts", victims.is_empty() != observed.evicted.is_empty()),
        ("the victims", is_alone && pods.one_of.is_none() && victims != observed.evicted.iter().collect_vec()),
        ("the landing", observed.is_complete && (is_alone || is_in_turn) && !lands),
        ("the first wave", manifest["kind"] == "Job" && pods.placed != observed.running.len()),
    ];
    faults.into_iter().find(|(_, is_wrong)| *is_wrong).map(|(what, _)| what)
}
