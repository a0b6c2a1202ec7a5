//! The ledger's hours, and what happens to workloads, from one snapshot to the next.

use berth_model::{
    notification::Milestone,
    usage::{Grain, Span, Tally},
    workload::NamespacedName,
};
use berth_workloads::{
    running,
    tracking::{GpuReading, Ledger, Lives, Occurrence, Survey, holdings, idle},
};
use itertools::Itertools;
use jiff::Timestamp;
use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};

use crate::{cost::prices, fixtures::seeded, timeline::*};

fn survey(objects: Vec<Value>) -> Survey {
    let cluster = snapshot(&[vec![node("a"), prices(json!([{"model": "H100", "gpu": 2}]))], objects]);
    Survey::of(["team"].into_iter(), &cluster, |_| true).remove(0)
}

fn total(ledger: &mut Ledger, grain: Grain, minute: i64) -> Tally {
    let mut total = Tally::default();
    ledger.close(at(minute)).1.iter().filter(|one| one.grain == grain).for_each(|one| total += one.tally);
    total
}

/// What is told, each with its key.
fn told(lives: &mut Lives, objects: Vec<Value>, minute: i64) -> Vec<(Milestone, String)> {
    let news = lives.note(&survey(objects), |_| None, at(minute)).into_iter();
    news.filter_map(|it| {
        if let Occurrence::Tell { key, notification, .. } = it { Some((notification.event, key)) } else { None }
    })
    .collect()
}

fn events(lives: &mut Lives, objects: Vec<Value>, minute: i64) -> Vec<Milestone> {
    told(lives, objects, minute).into_iter().map(|(event, _)| event).collect()
}

#[test]
fn hours_are_held_or_waited_for_and_only_held_ones_cost() {
    let mut ledger = Ledger::resume(now(), now());
    ledger.note(&survey([job("x", &[""], 4, 0, None), vec![workload("queued", 2, 0, None)]].concat()), now());
    ledger.note(&survey(job("x", &["a"], 4, 30, None)), at(30));
    ledger.note(&survey(Vec::new()), at(120));
    let Tally { held, waited, cost } = total(&mut ledger, Grain::Day, 200);
    assert_eq!((held.gpus, held.cpus, held.gibibytes, waited.gpus, cost), (6.0, 1.5, 3.0, 3.0, 12.0));
    let models = ledger.close(at(200)).1.into_iter().map(|one| one.account.model).unique().collect_vec();
    assert_eq!(models, ["H100 80 GB"]);
}

#[test]
fn a_pod_that_outlasts_a_gap_counts_in_it_from_its_start() {
    let pods = || {
        survey(
            [job("old", &["a"], 1, -600, None), job("new", &["a"], 2, -30, None), job("waits", &[""], 8, -60, None)]
                .concat(),
        )
    };
    let mut ledger = Ledger::resume(at(-120), now());
    ledger.note(&pods(), now());
    assert_eq!(ledger.gap(), Some(Span { from: at(-120), to: now() }));
    let Tally { held, waited, .. } = total(&mut ledger, Grain::Hour, 0);
    assert_eq!((held.gpus, waited.gpus), (3.0, 0.0));

    let mut first = Ledger::resume(Timestamp::UNIX_EPOCH, now());
    first.note(&pods(), now());
    assert_eq!(total(&mut first, Grain::Month, 0), Tally::default(), "the ledger starts with Berth");
}

#[test]
fn a_leader_whose_clock_is_behind_counts_nothing_twice() {
    let mut ledger = Ledger::resume(at(30), now());
    ledger.note(&survey(job("x", &["a"], 2, -60, None)), now());
    assert_eq!((ledger.gap(), total(&mut ledger, Grain::Day, 60).held.gpus), (None, 1.0));
}

#[test]
fn a_workload_is_told_of_its_start_its_limit_and_its_failure_once_each() {
    let (mut lives, running) = (Lives::new(now()), || job("x", &["a"], 1, 2, Some(120)));
    let waiting = job("x", &[], 1, 2, Some(120)).remove(0);
    assert_eq!(events(&mut lives, vec![waiting, pod("x", 0, "", 1, 2)], 2), []);
    assert_eq!(events(&mut lives, running(), 3), [Milestone::Started]);
    assert_eq!(events(&mut lives, running(), 100), []);
    let warning = told(&mut lives, running(), 106);
    assert_eq!((warning[0].0, events(&mut lives, running(), 107)), (Milestone::Stopping, Vec::new()));
    assert_eq!(
        told(&mut Lives::new(at(100)), running(), 110),
        warning,
        "a new leader has the same key, and no old news"
    );

    let mut end = |minute| lives.note(&survey(Vec::new()), |_| Some("Its time limit ran out."), at(minute));
    let [Occurrence::Ran(run), Occurrence::Tell { notification, .. }] = &end(120)[..] else {
        panic!("no run, or no news")
    };
    assert_eq!((run.seconds, run.sort.limit, notification.event), (118 * 60, Some(118 * 60), Milestone::Failed));
    assert_eq!(end(121), []);
}

#[test]
fn a_preemption_is_told_once_for_all_its_pods_and_is_no_run_to_learn_from() {
    let (mut lives, name) = (Lives::new(now()), NamespacedName::new("team", "Job", "x"));
    assert_eq!(events(&mut lives, job("x", &["a", "a"], 1, 0, None), 1), [Milestone::Started]);
    assert_eq!([5, 5].map(|minute| lives.note_preemption(&name, Some(now()), at(minute)).is_some()), [true, false]);
    assert_eq!(lives.note(&survey(Vec::new()), |_| None, at(5)), []);
    let again = [job("x", &[], 1, 0, None), vec![pod("x", 2, "a", 1, 7)]].concat();
    assert_eq!(events(&mut lives, again, 7), [Milestone::Started]);

    let eviction = json!([{"type": "Evicted", "status": "True", "reason": "Preempted", "lastTransitionTime": at(9)}]);
    let evicted = || vec![merged(workload("x", 1, 0, None), json!({"status": {"conditions": eviction}}))];
    assert_eq!([9, 10].map(|minute| events(&mut lives, evicted(), minute)), [vec![Milestone::Preempted], Vec::new()]);
}

#[test]
fn a_new_leader_does_not_take_the_next_pod_of_a_job_for_its_start() {
    let next_pod = || [job("x", &[], 1, -60, None), vec![pod("x", 7, "a", 1, -1)]].concat();
    let unless_since = |news: Vec<Occurrence>| {
        news.into_iter()
            .find_map(|it| if let Occurrence::Tell { unless_since, .. } = it { Some(unless_since) } else { None })
    };
    let mut lives = Lives::new(at(-10));
    assert_eq!(unless_since(lives.note(&survey(next_pod()), |_| None, now())), Some(Some(at(-60))));
    assert_eq!(unless_since(lives.note(&survey(job("resumed", &["a"], 1, 1, None)), |_| None, at(1))), Some(None));
}

#[test]
fn the_job_of_a_cron_job_fails_by_itself() {
    let failed = json!({"conditions": [{"type": "Failed", "status": "True", "reason": "DeadlineExceeded"}]});
    let made = json!({"metadata": {"ownerReferences": owned_by("CronJob", "nightly")}, "status": failed});
    let cluster = snapshot(&[vec![merged(job("nightly-1", &[], 1, 0, None).remove(0), made)]]);
    assert_eq!(running::failure_of_made_job("team", "nightly-1", &cluster), Some("Its time limit ran out."));
}

#[test]
fn work_without_gpus_a_queue_or_an_owner_is_not_told_of() {
    let (mut lives, mut own) = (Lives::new(now()), survey(job("own", &["a"], 0, 0, None)));
    assert_eq!(events(&mut lives, job("chore", &["a"], 0, 0, None), 1), []);
    own.sightings[0].owner = Some("ana".to_owned());
    assert!(lives.note(&own, |_| None, at(1)).iter().any(|one| matches!(one, Occurrence::Tell { .. })));
}

#[test]
fn only_gpus_that_were_held_and_measured_throughout_are_idle() {
    let all = survey(
        [job("old", &["a"], 4, -60, None), job("young", &["a"], 1, -5, None), job("dark", &["a"], 2, -60, None)]
            .concat(),
    );
    let reading = |pod: &str, busy, idle| (("team".to_owned(), pod.to_owned()), GpuReading { busy, idle });
    let (found, unmeasured) =
        idle([&all].into_iter(), &[reading("old-0", 1, 3), reading("young-0", 0, 1)].into(), at(-15));
    let found = found.iter().map(|one| (&*one.name.workload.name, one.held, one.idle, one.cost_per_hour)).collect_vec();
    assert_eq!((found, unmeasured), (vec![("old", 4.0, 3.0, Some(6.0))], 2.0));
    assert_eq!(
        holdings([&all].into_iter()).iter().map(|one| (one.held, one.cost_per_hour)).collect_vec(),
        [(7.0, Some(14.0))]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn every_grain_has_all_the_hours_however_often_it_is_written(steps in vec((1..900_i64, 0..=8_u32, any::<bool>()), 1..6)) {
        // From the last evening of a month.
        let (mut minute, mut expected, mut totals) = (-800, 0.0, [0.0; 3]);
        let mut ledger = Ledger::resume(at(minute), at(minute));
        for (place, (length, gpus, writes)) in steps.iter().enumerate() {
            ledger.note(&survey(job("x", &["a"], *gpus, minute, None)), at(minute));
            (minute, expected) = (minute + length, expected + f64::from(*gpus) * *length as f64 / 60.0);
            if *writes || place == steps.len() - 1 {
                totals.iter_mut().zip(Grain::ALL).for_each(|(sum, grain)| *sum += total(&mut ledger, grain, minute).held.gpus);
                ledger.written();
            }
        }
        prop_assert!(totals.iter().all(|total| (total - expected).abs() < 1e-9), "{totals:?} {expected}");
    }
}
