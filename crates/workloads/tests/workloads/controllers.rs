//! What controllers do with their pods over time, on two nodes of 8 CPUs.

use crate::fixtures::*;

const REPLICA_SET: (&str, &str) = ("ReplicaSet", "x-5d9c");

fn job(name: &str, spec: &str, cpu: u32, pod: &str) -> String {
    let template = pods_of("i", cpu, &format!("restartPolicy: Never, {pod}"));
    format!("{{apiVersion: batch/v1, kind: Job, metadata: {{name: {name}}}, spec: {{{spec}, {template}}}}}")
}

fn job_set(annotations: &str, jobs: &[(&str, &str, u32)]) -> String {
    let jobs = jobs.iter().map(|(name, more, cpu)| {
        format!("{{name: {name}, template: {{spec: {{{}}}}}, {more}}}", pods_of("i", *cpu, ""))
    });
    let jobs = jobs.collect::<Vec<_>>().join(", ");
    format!(
        "{{kind: JobSet, metadata: {{name: x, annotations: {{{annotations}}}}}, spec: {{replicatedJobs: [{jobs}]}}}}"
    )
}

#[test]
fn a_rollout_needs_room_for_one_more_pod_than_its_strategy_keeps_running() {
    let old = [running("p", REPLICA_SET, "a", 6, ""), running("q", REPLICA_SET, "b", 6, "")];
    for (image, cpu, strategy, verdict, words) in [
        ("old", 6, "", "fits", ""),
        ("new", 2, "", "fits", ""),
        ("new", 6, "", "unschedulable", "maxSurge: 0 and maxUnavailable: 1"),
        ("new", 6, "rollingUpdate: {maxUnavailable: 50%}", "fits", ""),
        ("new", 6, "rollingUpdate: {maxUnavailable: 49%}", "unschedulable", "2 old pods must go on running"),
        ("new", 6, "rollingUpdate: {maxSurge: 0, maxUnavailable: 1%}", "fits", ""),
        ("new", 6, "type: Recreate", "fits", ""),
    ] {
        let spec = format!("replicas: 2, strategy: {{{strategy}}}, {}", pods_of(image, cpu, ""));
        expect(&[replicated("Deployment", &spec)], &old, verdict, words);
    }
}

#[test]
fn quota_gives_back_what_the_old_pods_hold_and_only_once_they_go() {
    let old = |used| [running("p", REPLICA_SET, "a", 1, ""), quota("cpu: 4", used)];
    let update =
        |cpu, strategy| [replicated("Deployment", &format!("strategy: {{{strategy}}}, {}", pods_of("new", cpu, "")))];
    expect(&update(4, "type: Recreate"), &old("cpu: 1"), "fits", "");
    expect(&update(3, "type: Recreate"), &old("cpu: 3"), "waits", "has 2 of 4 left");
    expect(&update(4, ""), &old("cpu: 1"), "unschedulable", "maxUnavailable");
}

#[test]
fn a_ray_services_second_cluster_needs_room_beside_the_first() {
    let head = running("p", ("RayCluster", "x-abcde"), "a", 6, "nodeSelector: {pool: a}")
        .replace("app: x", "app: x, ray.io/node-type: head, ray.io/group: headgroup");
    let service = |image, strategy| {
        let cluster = format!("headGroupSpec: {{{}}}", pods_of(image, 6, "nodeSelector: {pool: a}"));
        [format!(
            "{{kind: RayService, metadata: {{name: x}}, spec: {{rayClusterConfig: {{{cluster}}}, upgradeStrategy: {{{strategy}}}}}}}"
        )]
    };
    let old = [head];
    expect(&service("old", ""), &old, "fits", "");
    expect(&service("new", ""), &old, "unschedulable", "beside the old ones");
    expect(&service("new", "type: None"), &old, "fits", "");
}

#[test]
fn a_job_runs_in_waves_unless_its_pods_find_each_other_by_name() {
    let indexed = "parallelism: 6, completions: 6, completionMode: Indexed";
    expect(&[job("j", indexed, 4, "")], &[], "waits", "in waves, 4 at a time");
    expect(&[job("j", indexed, 1, "")], &[quota("pods: 2", "")], "waits", "in waves, 2 at a time");
    expect(&[job("j", indexed, 1, "")], &[quota("pods: 2", "pods: 2")], "waits", "at most 2 at a time");
    expect(&[job("j", indexed, 4, "subdomain: j")], &[], "unschedulable", "only 4 of the 6");
    expect(&[job("j", indexed, 1, "subdomain: j")], &[quota("pods: 2", "")], "rejected", "allows only 2");
    expect(&[job("j", indexed, 9, "")], &[], "unschedulable", "");
}

#[test]
fn a_job_sets_steps_take_turns_and_an_exclusive_job_has_its_domain_to_itself() {
    let after = |status| {
        job_set(
            "",
            &[("train", "replicas: 2", 8), ("test", &format!("dependsOn: [{{name: train, status: {status}}}]"), 8)],
        )
    };
    expect(&[after("Complete")], &[], "fits", "");
    expect(&[after("Ready")], &[], "unschedulable", "");

    let exclusive = |replicas| job_set("alpha.jobset.sigs.k8s.io/exclusive-topology: pool", &[("train", replicas, 1)]);
    expect(&[exclusive("replicas: 2")], &[], "fits", "");
    expect(&[exclusive("replicas: 3")], &[], "unschedulable", "");
}

#[test]
fn a_files_workloads_are_never_promised_the_same_room_or_quota() {
    let second = job("second", "parallelism: 1", 8, "");
    expect(&[job("first", "parallelism: 2", 8, ""), second.clone()], &[], "waits", "0 CPU free");
    expect(&[job("first", "parallelism: 2, suspend: true", 8, ""), second.clone()], &[], "fits", "");
    expect(&[job("first", "parallelism: 1", 1, ""), second], &[quota("pods: 1", "")], "waits", "0 of 1 left");
}

#[test]
fn a_group_of_workers_may_be_called_head() {
    let pods = pods_of("i", 1, "");
    let spec = format!("headGroupSpec: {{{pods}}}, workerGroupSpecs: [{{groupName: head, replicas: 2, {pods}}}]");
    let forecast =
        explained(&[format!("{{kind: RayCluster, metadata: {{name: x}}, spec: {{{spec}}}}}")], &[]).remove(0);
    let sets: Vec<_> = forecast.pod_sets.iter().map(|set| (set.name.as_str(), set.count)).collect();
    assert_eq!(sets, [("head", 1), ("head-workers", 2)]);
}

#[test]
fn a_ray_job_needs_a_cluster_and_a_feature_that_is_off_by_default_is_unknown() {
    let job =
        |spec: &str| [format!("{{kind: RayJob, metadata: {{name: x}}, spec: {{submissionMode: HTTPMode, {spec}}}}}")];
    expect(&job(""), &[], "rejected", "needs a rayClusterSpec or a clusterSelector");
    let cluster = format!("rayClusterSpec: {{headGroupSpec: {{{}}}, networkPolicy: {{}}}}", pods_of("i", 1, ""));
    expect(&job(&cluster), &[], "unknown", "RayClusterNetworkPolicy");
}
