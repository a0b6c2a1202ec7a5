//! Each limit of the forecast is a warning where it matters, and only there.

use berth_k8s::{Kind, Object};
use berth_model::forecast::Code;
use berth_placement::{forecast::forecast, pod_set::PodSet, snapshot::Snapshot};

use crate::fixtures::*;

#[track_caller]
fn check(objects: impl IntoIterator<Item = Object>, set: PodSet, expected: &[Code]) {
    let snapshot: Snapshot = [node("a", "pool: cpu", "", "")].into_iter().chain(objects).collect();
    assert_eq!(codes(&forecast(&snapshot, &[set]).warnings), expected);
}

fn web(spec: &str) -> PodSet {
    set("web", 1, &format!("{}, {spec}", asking("cpu: 3")))
}

fn pending(spec: &str) -> Object {
    object(
        Kind::Pod,
        &format!("{{metadata: {{name: rival, namespace: other}}, spec: {{{}, {spec}}}}}", asking("cpu: 2")),
    )
}

#[test]
fn what_the_default_scheduler_does_not_decide_is_said() {
    check([], web("schedulerName: default-scheduler"), &[]);
    check([], web("schedulerName: volcano"), &[Code::OtherScheduler]);
    check([], web("schedulingGates: [{name: quota}]"), &[Code::SchedulingGates]);
    check([], web("resourceClaims: [{name: gpu}]"), &[Code::ResourceClaims]);
    check([], web("nodeName: a"), &[Code::SchedulerBypassed]);
    check(
        [],
        web("volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {}}}}]"),
        &[Code::VolumeNotProvisioned],
    );
}

#[test]
fn preemption_is_possible_only_for_a_waiting_pod_that_outranks_another() {
    let class = |policy| {
        object(Kind::PriorityClass, &format!("{{metadata: {{name: gold}}, value: 10, preemptionPolicy: {policy}}}"))
    };
    let holder = |cpu: &str| bound("old", "a", "", &asking(cpu));
    check([class("PreemptLowerPriority"), holder("cpu: 2")], web("priorityClassName: gold"), &[Code::Preemption]);
    check([class("PreemptLowerPriority"), holder("cpu: 1")], web("priorityClassName: gold"), &[]);
    check([class("Never"), holder("cpu: 2")], web("priorityClassName: gold"), &[]);
    check([holder("cpu: 2")], web("os: null"), &[]);
}

#[test]
fn a_pending_pod_is_ahead_only_if_it_could_take_the_same_room() {
    check([pending("nodeSelector: {pool: cpu}")], web("os: null"), &[Code::PendingPodsAhead]);
    check([pending("nodeSelector: {pool: gpu}")], web("os: null"), &[]);
    check([pending("priority: -1")], web("os: null"), &[]);
    check([pending("os: null"), node("b", "", "", "")], web("os: null"), &[]);
}

#[test]
fn a_group_at_zero_is_warned_if_no_node_could_ever_take_it() {
    let idle = |spec| PodSet { count: 0, most: Some(4), ..web(spec) };
    check([], idle("nodeSelector: {pool: gpu}"), &[Code::CannotGrow]);
    check([], idle("nodeSelector: {pool: cpu}"), &[]);
}
