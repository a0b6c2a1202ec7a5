use berth_model::workload::WorkloadState::{self, *};
use berth_workloads::running;

use crate::fixtures::{cluster, kind_of, yaml};

const TEMPLATE: &str = "template: {metadata: {labels: {app: w}}, spec: {containers: [{name: main}]}}";
const READY: &str = "spec: {nodeName: a}, status: {phase: Running, containerStatuses: [{ready: true}]}";

/// `pods` are the fields of each pod of the workload `w`, whose controller is `owner`.
fn state(kind: &str, labels: &str, rest: &str, owner: (&str, &str), pods: &[&str]) -> WorkloadState {
    let object =
        yaml(&format!("{{kind: {kind}, metadata: {{name: w, namespace: team, labels: {{{labels}}}}}, {rest}}}"));
    let owner = format!("ownerReferences: [{{kind: {}, name: {}, controller: true}}]", owner.0, owner.1);
    let labels = "labels: {app: w, batch.kubernetes.io/job-name: w}";
    let pod = |(number, pod)| {
        format!("{{kind: Pod, metadata: {{name: p{number}, namespace: team, {labels}, {owner}}}, {pod}}}")
    };
    let pods: Vec<_> = pods.iter().enumerate().map(pod).collect();
    let snapshot = cluster(&pods.iter().map(String::as_str).collect::<Vec<_>>());
    let kind = kind_of(&object);
    running::state(
        kind,
        &object,
        &kind.slots(&object, &snapshot).unwrap(),
        &snapshot,
        "2026-01-01T12:00:00Z".parse().unwrap(),
    )
}

fn job(labels: &str, spec: &str, status: &str, pods: &[&str]) -> WorkloadState {
    let rest = format!("spec: {{parallelism: 2, {TEMPLATE}, {spec}}}, status: {{{status}}}");
    state("Job", labels, &rest, ("Job", "w"), pods)
}

#[test]
fn a_job_without_pods_is_told_by_why_it_has_none() {
    let ended = |how| format!("conditions: [{{type: {how}, status: 'True'}}]");
    assert_eq!(job("", "", &ended("Complete"), &[]), Finished);
    assert_eq!(job("", "", &ended("Failed"), &[]), Failed);
    assert_eq!(job("kueue.x-k8s.io/queue-name: q", "suspend: true", "", &[]), Queued);
    assert_eq!(job("", "suspend: true", "", &[]), Stopped);
    assert_eq!(job("", "", "", &[]), Pending);
}

#[test]
fn a_workload_is_as_far_as_its_last_pod() {
    let container =
        |status: &str| format!("spec: {{nodeName: a}}, status: {{phase: Running, containerStatuses: [{status}]}}");
    let restarted = |times, from: &str, to: &str| {
        let end = format!("{{exitCode: 137, startedAt: '2026-01-01T{from}:00Z', finishedAt: '2026-01-01T{to}:00Z'}}");
        container(&format!(
            "{{ready: true, restartCount: {times}, state: {{running: {{}}}}, lastState: {{terminated: {end}}}}}"
        ))
    };
    for (second, expected) in [
        (READY, Running),
        ("spec: {nodeName: a}, status: {phase: Succeeded}", Running),
        ("spec: {nodeName: a}, status: {phase: Failed}", Pending),
        ("spec: {}", Pending),
        ("spec: {nodeName: a}", Starting),
        (&container("{ready: false}"), Starting),
        (&container("{state: {waiting: {reason: CrashLoopBackOff}}}"), Crashing),
        (&restarted(41, "11:57", "11:58"), Crashing),
        (&restarted(41, "11:10", "11:40"), Crashing),
        (&restarted(41, "11:39", "11:40"), Running),
        (&restarted(1, "11:57", "11:58"), Running),
    ] {
        assert_eq!(job("", "", "", &[READY, second]), expected, "{second}");
    }
}

#[test]
fn a_deployment_is_queued_while_kueue_gates_all_its_pods() {
    let gated = "spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}";
    let deployment = |replicas, pods| {
        state("Deployment", "", &format!("spec: {{replicas: {replicas}, {TEMPLATE}}}"), ("ReplicaSet", "w-5d9"), pods)
    };
    let (all, half) = ([gated, gated], [gated, READY]);
    assert_eq!([deployment(2, &all), deployment(2, &half), deployment(0, &[])], [Queued, Pending, Stopped]);
}

#[test]
fn a_cron_job_does_not_take_the_pods_of_a_deployment_of_its_name() {
    let spec = format!("spec: {{jobTemplate: {{spec: {{{TEMPLATE}}}}}}}");
    assert_eq!(state("CronJob", "", &spec, ("Job", "w-29000000"), &[READY]), Running);
    assert_eq!(state("CronJob", "", &spec, ("ReplicaSet", "w-5d9"), &[READY]), Queued);
}
