use berth_k8s::Owner;
use berth_model::workload::{Log, Restart};
use berth_workloads::{
    kinds::job::JOB,
    running::{self, events},
};
use itertools::Itertools;
use serde_json::json;

use crate::fixtures::{cluster, kind_of, yaml};

#[test]
fn a_containers_trouble_is_told_in_plain_words() {
    let oom = "{terminated: {exitCode: 137, reason: OOMKilled}}";
    for (state, last, trouble) in [
        ("{running: {}}", "{}", None),
        ("{terminated: {exitCode: 0, reason: Completed}}", "{}", None),
        ("{waiting: {reason: ContainerCreating}}", "{}", None),
        (oom, "{}", Some("Ran out of memory")),
        ("{terminated: {exitCode: 137, reason: Error}}", "{}", Some("Failed with exit code 137")),
        ("{waiting: {reason: ImagePullBackOff}}", "{}", Some("Cannot get its image")),
        ("{waiting: {reason: RunContainerError}}", "{}", Some("Cannot start")),
        ("{waiting: {reason: CrashLoopBackOff}}", oom, Some("Keeps stopping. Last time: ran out of memory")),
        ("{running: {}}", oom, Some("Restarted. Last time: ran out of memory")),
    ] {
        let status = format!("{{containerStatuses: [{{name: main, ready: true, state: {state}, lastState: {last}}}]}}");
        let pod = yaml(&format!("{{spec: {{containers: [{{name: main}}]}}, status: {status}}}"));
        assert_eq!(running::pod_detail(&pod, &cluster(&[])).trouble().as_deref(), trouble, "{state}");
    }
}

#[test]
fn a_pod_belongs_to_the_highest_workload_that_it_tells_of() {
    let hash = ("pod-template-hash", "5d9");
    for (controller, (key, value), workload) in [
        (None, hash, ("Pod", "p")),
        (Some(("ReplicaSet", "web-5d9")), hash, ("Deployment", "web")),
        (Some(("ReplicaSet", "web-5d9")), ("app", "web"), ("ReplicaSet", "web-5d9")),
        (Some(("Job", "set-a-0")), ("jobset.sigs.k8s.io/jobset-name", "set"), ("JobSet", "set")),
        (Some(("Workflow", "pi")), hash, ("Pod", "p")),
    ] {
        let controller =
            controller.map(|(kind, name)| Owner { kind: kind.into(), name: name.into(), ..Owner::default() });
        let label = |asked: &str| (asked == key).then_some(value);
        assert_eq!(running::workload_of(("team", "p"), controller.as_ref(), label, &cluster(&[])), workload);
    }
}

#[test]
fn a_pod_is_tied_to_its_workload_by_owners_and_not_by_names() {
    let owned = |kind: &str, name: &str, uid: &str, owner: &str| {
        let (owner_kind, owner_name, owner_uid) = owner.split(' ').collect_tuple().unwrap_or_default();
        let owner = format!(
            "{{kind: '{owner_kind}', name: '{owner_name}', uid: '{owner_uid}', controller: {}}}",
            !owner.is_empty()
        );
        format!(
            "{{kind: {kind}, metadata: {{name: {name}, namespace: team, uid: '{uid}', ownerReferences: [{owner}]}}}}"
        )
    };
    let objects = [
        owned("Job", "eval-2", "1", ""),
        owned("Job", "by-hand", "2", "CronJob eval now"),
        owned("Job", "eval-1", "3", "CronJob eval deleted"),
        owned("Pod", "of-a-lookalike", "", "Job eval-2 1"),
        owned("Pod", "own", "", "Job by-hand 2"),
        owned("Pod", "of-a-namesake", "", "Job eval-1 3"),
    ];
    let snapshot = cluster(&objects.each_ref().map(String::as_str));
    let cron_job = yaml("{kind: CronJob, metadata: {name: eval, uid: now}}");
    let slots = kind_of(&cron_job).slots(&cron_job, &cluster(&[])).unwrap();
    assert_eq!(slots[0].pods(&cron_job, "team", &snapshot).iter().map(|(name, _)| *name).collect_vec(), ["own"]);
    let makers = ["own", "of-a-lookalike"].map(|pod| running::maker_of("team", pod, &snapshot).unwrap().to_string());
    assert_eq!(makers, ["CronJob eval", "Job eval-2"]);
}

#[test]
fn a_workload_ends_only_by_a_final_condition_or_phase() {
    for (object, failed) in [
        (
            "{kind: Job, status: {conditions: [{type: Suspended, status: 'True'}, {type: Failed, status: 'False'}]}}",
            None,
        ),
        ("{kind: Job, status: {conditions: [{type: Failed, status: 'True'}]}}", Some(true)),
        ("{kind: JobSet, status: {conditions: [{type: Completed, status: 'True'}]}}", Some(false)),
        ("{kind: RayJob, status: {jobDeploymentStatus: Complete}}", Some(false)),
        ("{kind: Pod, status: {phase: Running}}", None),
    ] {
        let object = yaml(object);
        assert_eq!(kind_of(&object).ending(&object).map(|ending| ending.failed), failed, "{object}");
    }
}

#[test]
fn what_restarts_depends_on_the_kind_and_its_strategy() {
    for (kind, spec, restart) in [
        ("Deployment", "", Some(Restart::Rolling)),
        ("Deployment", "strategy: {type: Recreate}", Some(Restart::AllAtOnce)),
        ("StatefulSet", "updateStrategy: {type: OnDelete}", Some(Restart::NewPodsOnly)),
        ("RayCluster", "", Some(Restart::NewPodsOnly)),
        ("RayCluster", "upgradeStrategy: {type: Recreate}", Some(Restart::AllAtOnce)),
        ("RayService", "", Some(Restart::SecondCluster)),
        ("Job", "", Some(Restart::Anew)),
        ("CronJob", "", Some(Restart::NextRun)),
        ("RayJob", "", None),
    ] {
        let object = yaml(&format!("{{spec: {{{spec}}}}}"));
        assert_eq!(kind_of(&json!({ "kind": kind })).restart(&object), restart, "{kind} {spec}");
    }
}

#[test]
fn a_log_loses_its_colours_and_keeps_its_newest_whole_lines() {
    let read = |text: &str, is_cut| Log::Read { text: text.to_owned(), is_cut };
    assert_eq!(
        running::readable_log(b"\x1b[1;31mred\x1b[0m\r\n1%\r2%\0 \xff<b>", false),
        read("red\n1%\n2% \u{fffd}<b>", false)
    );
    let long = format!("{}\nlast\n", "x".repeat(100_000));
    assert_eq!(running::readable_log(long.as_bytes(), false), read("last\n", true));
}

#[test]
fn a_copy_gets_the_next_number() {
    for (name, next) in [("train", "train-2"), ("train-2", "train-3"), ("run-20260101", "run-20260101-2")] {
        assert_eq!(running::next_name(name), next);
    }
}

#[test]
fn a_copy_selects_its_own_pods_and_stays_in_its_queue() {
    for (labels, expected) in
        [("{run: web}", "{run: web-2}"), ("{tier: front}", "{tier: front, berth.dev/copy: web-2}")]
    {
        let metadata =
            "{name: web, uid: '1', labels: {kueue.x-k8s.io/queue-name: web, argocd.argoproj.io/instance: shop}}";
        let spec = format!("{{selector: {{matchLabels: {labels}}}, template: {{metadata: {{labels: {labels}}}}}}}");
        let copy = running::copy(yaml(&format!("{{kind: Deployment, metadata: {metadata}, spec: {spec}}}")), "web-2");
        assert_eq!(copy["metadata"], yaml("{name: web-2, labels: {kueue.x-k8s.io/queue-name: web}}"));
        assert_eq!(
            [&copy["spec"]["selector"]["matchLabels"], &copy["spec"]["template"]["metadata"]["labels"]],
            [&yaml(expected); 2]
        );
    }
}

#[test]
fn what_kueue_merged_in_is_taken_back() {
    let started =
        yaml("{kind: Job, spec: {template: {spec: {nodeSelector: {os: linux, pool: a}, tolerations: [{key: a}]}}}}");
    let workload = yaml("{spec: {podSets: [{name: main, template: {spec: {nodeSelector: {os: linux}}}}]}}");
    assert_eq!(
        running::unqueued(&JOB, started, &workload, &cluster(&[]))["spec"]["template"]["spec"],
        yaml("{nodeSelector: {os: linux}}")
    );
}

#[test]
fn a_deployments_events_include_its_replica_sets_but_not_a_namesakes() {
    let deployment = yaml("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: team, uid: new}}");
    let subjects = [
        ("Deployment", "web", "new"),
        ("Deployment", "web", "old"),
        ("ReplicaSet", "web-5d9", "a"),
        ("ReplicaSet", "web-2-5d9", "b"),
        ("Pod", "web-x", "c"),
    ];
    let all = subjects
        .map(|(kind, name, uid)| json!({ "regarding": { "kind": kind, "name": name, "uid": uid }, "reason": uid }));
    let kind = kind_of(&deployment);
    let reasons: Vec<_> =
        events::of_workload(kind, &deployment, &all, &cluster(&[])).map(|event| event.reason).collect();
    assert_eq!(reasons, ["new", "a"]);
}
