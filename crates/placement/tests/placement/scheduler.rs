//! The scheduler's choice of a node, and of victims.

use std::sync::{Arc, atomic::AtomicBool};

use berth_k8s::{Kind, Object};
use berth_model::forecast::{Code, Verdict};
use berth_placement::{effort, forecast::forecast, pod_set::PodSet, snapshot::Snapshot};
use proptest::prelude::*;

use crate::fixtures::*;

/// Each node with its pods, and then the nodes that are as likely.
fn landing(objects: impl IntoIterator<Item = Object>, set: PodSet) -> String {
    let judged = judge(&objects.into_iter().collect(), &[set]).remove(0);
    let open = judged.one_of.map(|nodes| format!("or {}", nodes.names().join(" ")));
    judged.landing.iter().map(|one| format!("{}:{}", one.node, one.pods)).chain(open).collect::<Vec<_>>().join(" ")
}

fn web(count: u32, spec: &str) -> PodSet {
    set("web", count, &format!("{}, {spec}", asking("cpu: 1, memory: 4Gi")))
}

fn half_full() -> [Object; 3] {
    [node("a", "tier: x", "", ""), node("b", "", "", ""), bound("old", "a", "", &asking("cpu: 2, memory: 8Gi"))]
}

#[test]
fn a_pod_goes_to_the_emptiest_node_unless_a_preference_or_the_configuration_weighs_more() {
    assert_eq!(landing(half_full(), web(1, "")), "b:1");
    assert_eq!(landing(half_full(), web(2, "")), "b:2");
    assert_eq!(landing(half_full(), web(3, "")), "a:1 b:2 or a b");
    assert_eq!(landing(half_full(), web(4, "")), "a:1 b:3 or a b");
    assert_eq!(landing([node("b", "", "", ""), node("a", "", "", "")], web(1, "")), "a:1 or a b");

    let term = "{weight: 1, preference: {matchExpressions: [{key: tier, operator: Exists}]}}";
    let preference =
        format!("affinity: {{nodeAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}");
    assert_eq!(landing(half_full(), web(1, &preference)), "a:1");
    let reluctant = node("b", "", "taints: [{key: t, effect: PreferNoSchedule}]", "");
    assert_eq!(landing(half_full().into_iter().chain([reluctant]), web(1, "")), "a:1");

    let packing = "pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]";
    let packing = object(
        Kind::KubeSchedulerConfiguration,
        &format!("{{metadata: {{name: scheduler}}, profiles: [{{{packing}}}]}}"),
    );
    assert_eq!(landing(half_full().into_iter().chain([packing]), web(2, "")), "a:2");
}

fn resident(name: &str, node: &str, priority: i32, cpu: u32, started: u32) -> Object {
    let spec = format!("nodeName: {node}, priority: {priority}, {}", asking(&format!("cpu: {cpu}")));
    let status = format!("phase: Running, startTime: '2026-01-0{started}T00:00:00Z'");
    let metadata = format!("name: {name}, namespace: team, labels: {{app: {name}}}");
    object(Kind::Pod, &format!("{{metadata: {{{metadata}}}, spec: {{{spec}}}, status: {{{status}}}}}"))
}

fn class(policy: &str) -> Object {
    object(Kind::PriorityClass, &format!("{{metadata: {{name: gold}}, value: 10, preemptionPolicy: {policy}}}"))
}

/// The verdict and the victims, for a pod of the priority 10 on two nodes of 4 CPUs.
fn evicted(objects: impl IntoIterator<Item = Object>, cpu: u32) -> String {
    let cluster =
        [node("a", "", "", ""), node("b", "", "", ""), class("PreemptLowerPriority")].into_iter().chain(objects);
    let urgent = set("web", 1, &format!("priorityClassName: gold, {}", asking(&format!("cpu: {cpu}"))));
    let outlook = forecast(&cluster.collect(), &[urgent]);
    outlook.victims.iter().fold(outlook.verdict.to_string(), |all, victim| format!("{all} {}", victim.name))
}

#[test]
fn the_victims_are_the_least_important_then_the_fewest_then_the_youngest() {
    assert_eq!(evicted([resident("x", "a", 5, 4, 1), resident("w", "b", 1, 4, 1)], 4), "preempts w");
    assert_eq!(
        evicted([resident("x", "a", 1, 2, 1), resident("w", "a", 1, 2, 1), resident("z", "b", 1, 4, 1)], 4),
        "preempts z"
    );
    assert_eq!(evicted([resident("x", "a", 1, 4, 2), resident("w", "b", 1, 4, 1)], 4), "preempts x");
    assert_eq!(
        evicted([resident("x", "a", 1, 2, 1), resident("w", "a", 1, 2, 2), resident("z", "b", 10, 4, 1)], 2),
        "preempts w"
    );
}

#[test]
fn a_disruption_budget_sends_the_scheduler_to_another_node_and_a_class_may_forbid_preemption() {
    let pods = || [resident("x", "a", 5, 4, 1), resident("w", "b", 1, 4, 1)].into_iter();
    let budget = "{metadata: {name: w, namespace: team}, spec: {selector: {matchLabels: {app: w}}}}";
    assert_eq!(evicted(pods().chain([object(Kind::PodDisruptionBudget, budget)]), 4), "preempts x");
    assert_eq!(evicted(pods().chain([class("Never")]), 4), "waits");
    assert_eq!(evicted(pods(), 5), "unschedulable");
}

#[test]
fn a_forecast_whose_caller_has_left_stops_and_gives_no_verdict() {
    let outlook = effort::unless_abandoned(Arc::new(AtomicBool::new(true)), || {
        forecast(&half_full().into_iter().collect(), &[web(3, "")])
    });
    assert_eq!((outlook.verdict, codes(&outlook.errors)), (Verdict::Unknown, vec![Code::WorkLimit]));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn victims_are_of_a_lower_priority_and_without_them_the_pods_fit(
        residents in prop::collection::vec((0..3usize, 0..15i32, 1..3u32, 1..9u32), 0..7),
        (count, cpu) in (1..4u32, 1..5u32),
    ) {
        let nodes = ["a", "b", "c"];
        let cluster = |gone: &[String]| -> Snapshot {
            let pods = residents.iter().enumerate().filter(|(number, _)| !gone.contains(&format!("p{number}")));
            let pods = pods.map(|(number, &(on, priority, cpu, started))| resident(&format!("p{number}"), nodes[on], priority, cpu, started));
            nodes.map(|name| node(name, "", "", "")).into_iter().chain([class("PreemptLowerPriority")]).chain(pods).collect()
        };
        let sets = [set("web", count, &format!("priorityClassName: gold, {}", asking(&format!("cpu: {cpu}"))))];
        let outlook = forecast(&cluster(&[]), &sets);
        let gone: Vec<_> = outlook.victims.iter().map(|victim| victim.name.clone()).collect();
        prop_assert!(gone.iter().all(|name| residents[name.trim_matches('p').parse::<usize>().unwrap()].1 < 10));
        prop_assert_eq!(outlook.verdict.starts(), forecast(&cluster(&gone), &sets).verdict == Verdict::Fits);
    }
}
