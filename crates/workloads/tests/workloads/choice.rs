//! Which of several clusters gets a workload.

use std::sync::Arc;

use berth_model::forecast::{Code, Verdict};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    choice::{self, Answer, Bid, Wants},
    render::{Options, Treatment},
};
use itertools::Itertools;
use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};

use crate::{
    cost::prices,
    fixtures::seeded,
    starts::{queue, queued},
    timeline::*,
};

fn batch(sent: &[Value], manifest: &Value, snapshot: &Snapshot) -> Batch {
    let options = Options { treatment: Treatment::AsIs, ..Options::new("team") };
    let render = |one: &Value| Batch::render(&one.to_string(), &options, snapshot).unwrap();
    let sent = sent.iter().map(|one| Arc::new(render(one).workloads().next().unwrap().clone()));
    Batch::render_after(sent.collect(), &manifest.to_string(), &options, snapshot).unwrap()
}

/// The clusters are called by their places in the list. Gives each with its reason, the best first.
fn rank(manifest: &Value, clusters: &[Vec<Value>]) -> Vec<(usize, String)> {
    let mut wants = Wants::default();
    let bids = clusters.iter().enumerate().map(|(place, objects)| {
        let snapshot = snapshot(std::slice::from_ref(objects));
        let batch = batch(&[], manifest, &snapshot);
        wants.add(&batch);
        let answer = Answer::Forecasts(batch.forecasts(Detail::Counts));
        Bid { cluster: format!("c{place}"), answer, snapshot: Some(snapshot.into()), has: None }
    });
    choice::rank(bids.collect_vec(), &wants, now()).into_iter().map(|(place, it)| (place, it.reason)).collect()
}

#[track_caller]
fn check(manifest: &Value, clusters: &[Vec<Value>], order: &[usize], why_last: &str) {
    let ranked = rank(manifest, clusters);
    assert_eq!(ranked.iter().map(|(place, _)| *place).collect_vec(), order, "{ranked:?}");
    assert!(ranked.last().unwrap().1.contains(why_last), "{ranked:?}");
}

/// One node, which is free for 0.
fn busy_for(minutes: i64) -> Vec<Value> {
    let holder = if minutes > 0 { job("holder", &["a"], 8, -5, Some(minutes)) } else { Vec::new() };
    [vec![node("a")], holder].concat()
}

fn priced(hourly: f64) -> Vec<Value> {
    vec![node("a"), prices(json!([{"gpu": hourly}]))]
}

#[test]
fn the_verdict_decides_then_the_start_then_the_price_and_then_the_admins_order() {
    let new = manifest("new", 1, 8);
    check(&new, &[busy_for(30), priced(9.0)], &[1, 0], "It starts by 12:30 UTC");
    check(&new, &[busy_for(90), busy_for(30)], &[1, 0], "It would start later here");
    check(&new, &[priced(3.0), priced(2.0)], &[1, 0], "It costs $24.00 an hour here, and $16.00 on c1.");
    check(&new, &[priced(2.0), priced(2.0)], &[0, 1], "c0 comes first");
}

#[test]
fn a_missing_price_is_neither_low_nor_high() {
    let new = manifest("new", 1, 8);
    check(&new, &[priced(2.0), busy_for(0)], &[0, 1], "c0 comes first");
    check(&new, &[busy_for(0), priced(2.0)], &[0, 1], "c0 comes first");
}

#[test]
fn work_that_was_just_sent_takes_its_room() {
    let (cluster, half) = (snapshot(&[busy_for(0)]), |name| manifest(name, 1, 4));
    let verdict = |sent: &[Value]| batch(sent, &half("new"), &cluster).forecasts(Detail::Counts)[0].verdict;
    assert_eq!([verdict(&[half("one")]), verdict(&[half("one"), half("two")])], [Verdict::Fits, Verdict::Waits]);
}

#[test]
fn multikueue_is_not_judged_by_the_managers_nodes_and_is_not_gone_around() {
    let check_of = |controller| {
        let status = json!({"conditions": [{"type": "Active", "status": "True"}]});
        let spec = json!({"controllerName": controller});
        json!({"apiVersion": KUEUE, "kind": "AdmissionCheck", "metadata": {"name": "away"}, "spec": spec, "status": status})
    };
    let checked = json!({"spec": {"admissionChecksStrategy": {"admissionChecks": [{"name": "away"}]}}});
    let manager = queue("BestEffortFIFO", 8, &[]).into_iter().filter(|object| object["kind"] != "Node");
    let manager = manager.map(|it| if it["kind"] == "ClusterQueue" { merged(it, checked.clone()) } else { it });
    let manager = manager.chain([check_of("kueue.x-k8s.io/multikueue")]).collect_vec();

    let said = forecast(&[queued("new", 8)], &snapshot(std::slice::from_ref(&manager)));
    assert_eq!((said.verdict, said.errors[0].code), (Verdict::Unknown, Code::Dispatched), "{said:?}");
    check(&queued("new", 8), &[queue("BestEffortFIFO", 8, &[]), manager], &[1, 0], "MultiKueue on c1");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn clusters_rank_by_their_starts_and_keep_their_order_among_equals(waits in vec(0..4i64, 1..5)) {
        let ranked = rank(&manifest("new", 1, 8), &waits.iter().map(|wait| busy_for(wait * 10)).collect_vec());
        let expected = (0..waits.len()).sorted_by_key(|place| waits[*place]).collect_vec();
        prop_assert_eq!(ranked.into_iter().map(|(place, _)| place).collect_vec(), expected);
    }
}
