//! What Berth cannot see makes a verdict `unknown`, and what is worth a word is a warning.

use berth_k8s::{Kind, Object};
use berth_model::forecast::{Code, Verdict};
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
fn what_the_default_scheduler_does_not_decide_is_unknown_unless_no_node_could_take_it() {
    let snapshot = Snapshot::from_iter([node("a", "", "", "")]);
    for (spec, code) in [
        ("schedulerName: volcano", Code::OtherScheduler),
        ("schedulingGates: [{name: quota}]", Code::SchedulingGates),
        ("schedulingGroup: {podGroupName: gang}", Code::PodGroup),
    ] {
        let open = forecast(&snapshot, &[web(spec)]);
        assert_eq!((open.verdict, codes(&open.errors)), (Verdict::Unknown, vec![code]));
        let hopeless = forecast(&snapshot, &[web(&format!("{spec}, nodeSelector: {{no: such}}"))]);
        assert_eq!((hopeless.verdict, codes(&hopeless.warnings)), (Verdict::Unschedulable, vec![code]));
    }
    check([], web("schedulerName: default-scheduler"), &[]);
    check([], web("nodeName: a"), &[Code::SchedulerBypassed]);
}

#[test]
fn a_pending_pod_gets_its_room_first_and_one_that_outranks_may_preempt() {
    let verdict = |rival| forecast(&Snapshot::from_iter([node("a", "", "", ""), pending(rival)]), &[web("")]).verdict;
    assert_eq!([verdict("priority: 0"), verdict("priority: -1")], [Verdict::Waits, Verdict::Fits]);

    let behind_another =
        |rival: &str| [bound("old", "a", "", &format!("priority: 99, {}", asking("cpu: 3"))), pending(rival)];
    let small = || set("web", 1, &asking("cpu: 1"));
    check(behind_another("priority: 5"), small(), &[Code::Preemptible]);
    check(behind_another("priority: 5, preemptionPolicy: Never"), small(), &[]);
}

#[test]
fn a_pod_for_no_system_in_particular_is_told_of_the_windows_node_that_it_would_get() {
    let windows = || [node("win", "kubernetes.io/os: windows", "", "cpu: 64")];
    check(windows(), web(""), &[Code::LandsOnWindows]);
    check(windows(), web("nodeSelector: {pool: cpu}"), &[]);
    check(windows(), web("nodeSelector: {kubernetes.io/os: windows}"), &[]);
}

#[test]
fn a_pod_for_any_gpu_is_told_of_the_shared_one_that_it_would_get() {
    let card = |name, product: &str, spec| {
        node(name, &format!("nvidia.com/gpu.product: {product}"), spec, "nvidia.com/gpu: 8")
    };
    let cards = || {
        [card("turns", "Tesla-T4-SHARED", ""), card("whole", "NVIDIA-H100", "taints: [{key: h, effect: NoSchedule}]")]
    };
    let train = |spec: &str| set("train", 1, &format!("{}, {spec}", asking("nvidia.com/gpu: 1")));
    check(cards(), train(""), &[Code::SharedGpu]);
    check(cards(), train("nodeSelector: {nvidia.com/gpu.product: Tesla-T4-SHARED}"), &[]);
    check(
        cards(),
        train("nodeSelector: {nvidia.com/gpu.product: NVIDIA-H100}, tolerations: [{key: h, operator: Exists}]"),
        &[],
    );
    check(cards(), web(""), &[]);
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
