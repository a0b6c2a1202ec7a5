use berth_model::forecast::Verdict;
use proptest::prelude::*;
use serde_json::json;

use super::{Kueue, causes, queued, urgent};
use crate::fixtures::{seeded, yaml};

const WITHIN: &str = "preemption: {withinClusterQueue: LowerPriority}";
const RECLAIMS: &str = "cohortName: all, preemption: {reclaimWithinCohort: Any}";
const MEMBER: &str = "cohortName: all";

#[test]
fn the_lowest_and_newest_go_first_and_needless_victims_are_spared() {
    let kueue = Kueue::default().queue("q", "7", WITHIN).running("large", "q", 4, 5);
    let kueue = kueue.running("older", "q", 1, 1).running("newer", "q", 1, 1).running("equal", "q", 1, 100);
    let outcomes = [1, 2, 4, 5, 7].map(|pods| kueue.outcome(urgent(pods)));
    assert_eq!(outcomes, ["preempts newer", "preempts newer older", "preempts large", "preempts large newer", "waits"]);
    assert_eq!(kueue.outcome(queued(1)), "waits");
}

#[test]
fn a_victims_pods_leave_their_room_and_its_job_is_named() {
    let owner = "ownerReferences: [{apiVersion: batch/v1, kind: Job, name: old, controller: true}]";
    let spec = "{nodeName: a, containers: [{name: main, resources: {requests: {cpu: 8}}}]}";
    let pod = format!("{{kind: Pod, metadata: {{name: old-1, namespace: team, {owner}}}, spec: {spec}}}");
    let forecast = Kueue::default().queue("q", "8", WITHIN).running("old", "q", 8, 0).with(&pod).forecast(urgent(2));
    assert_eq!((forecast.verdict, causes(&forecast).as_str()), (Verdict::Preempts, "Kueue would preempt 1 workload."));
    assert_eq!(json!(forecast)["victims"], yaml("[{namespace: team, kind: Job, name: old, node: null}]"));
}

#[test]
fn a_queue_takes_back_what_it_lent_and_no_more() {
    let kueue = |own| {
        Kueue::default()
            .queue("q", "2", own)
            .queue("r", "2", MEMBER)
            .running("a", "r", 2, 500)
            .running("b", "r", 2, 500)
    };
    assert_eq!([2, 3].map(|pods| kueue(RECLAIMS).outcome(queued(pods))), ["preempts b", "waits"]);
    assert_eq!(kueue("cohortName: all, preemption: {reclaimWithinCohort: LowerPriority}").outcome(urgent(2)), "waits");
}

#[test]
fn a_victim_that_comes_back_leaves_its_queue_borrowing() {
    let own = "cohortName: all, preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}";
    let kueue = Kueue::default().queue("q", "4", own).queue("r", "3", MEMBER);
    let kueue = kueue.running("theirs", "r", 6, 0).running("ours", "q", 1, 0);
    assert_eq!(kueue.outcome(urgent(4)), "preempts ours theirs");
    assert!(kueue.forecast(urgent(4)).queue.unwrap().flavors[0].borrows);
}

#[test]
fn it_preempts_in_order_to_borrow_only_below_the_threshold() {
    let outcome = |threshold: u32| {
        let borrowing = format!("borrowWithinCohort: {{policy: LowerPriority, maxPriorityThreshold: {threshold}}}");
        let own = format!("cohortName: all, preemption: {{reclaimWithinCohort: Any, {borrowing}}}");
        let kueue = Kueue::default().queue("q", "0", &own).queue("r", "0", MEMBER).queue("lender", "2", MEMBER);
        kueue.running("a", "r", 2, 10).outcome(urgent(1))
    };
    assert_eq!([10, 9].map(outcome), ["preempts a", "waits"]);
}

#[test]
fn with_fair_sharing_the_largest_weighted_share_gives_way() {
    let outcome = |configuration: &str, weight: u32, pods| {
        let kueue = Kueue::default().queue("q", "0", RECLAIMS).queue("lender", "6", MEMBER).queue("s", "0", MEMBER);
        let kueue = kueue.queue("r", "0", &format!("{MEMBER}, fairSharing: {{weight: {weight}}}"));
        let kueue =
            kueue.running("r1", "r", 2, 0).running("r2", "r", 2, 0).running("s1", "s", 1, 0).running("s2", "s", 1, 0);
        kueue
            .configured(&format!("{{integrations: {{frameworks: [batch/job]}}, {configuration}}}"))
            .outcome(queued(pods))
    };
    assert_eq!(outcome("", 1, 1), "waits");
    assert_eq!(
        [(1, 1), (4, 1), (1, 4)].map(|(weight, pods)| outcome("fairSharing: {}", weight, pods)),
        ["preempts r2", "preempts s2", "waits"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn the_victims_are_enough_and_each_is_needed(held in prop::collection::vec((1..4_u32, 0..3_i32), 1..6), pods in 1..8_u32) {
        let quota: u32 = held.iter().map(|(cpu, _)| cpu).sum();
        let empty = Kueue::default().queue("q", &quota.to_string(), WITHIN);
        let kueue = held.iter().enumerate().fold(empty, |kueue, (name, (cpu, priority))| kueue.running(&name.to_string(), "q", *cpu, *priority));
        let outcome = kueue.outcome(urgent(pods));
        let freed: Vec<_> = outcome.split(' ').skip(1).map(|name| held[name.parse::<usize>().unwrap()].0).collect();
        let all: u32 = freed.iter().sum();
        prop_assert_eq!(all >= pods, pods <= quota);
        prop_assert!(freed.iter().all(|one| all - one < pods));
    }
}
