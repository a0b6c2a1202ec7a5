use berth_k8s::{ClusterFacts, Kind, Object};
use berth_model::forecast::{Code, Verdict};
use berth_placement::{
    forecast::{Outlook, forecast},
    pod_set::{Origin, PodSet},
    snapshot::Snapshot,
};

use crate::fixtures::*;

fn outlook(objects: impl IntoIterator<Item = Object>, sets: &[PodSet]) -> Outlook {
    forecast(&[node("a", "", "", "cpu: 100, nvidia.com/gpu: 8")].into_iter().chain(objects).collect::<Snapshot>(), sets)
}

fn in_team(kind: Kind, body: &str) -> Object {
    object(kind, &format!("{{metadata: {{name: rule, namespace: team}}, {body}}}"))
}

fn quota(scopes: &str) -> Object {
    in_team(
        Kind::ResourceQuota,
        &format!("spec: {{scopes: [{scopes}]}}, status: {{hard: {{requests.cpu: 10}}, used: {{requests.cpu: 4}}}}"),
    )
}

#[test]
fn what_the_api_server_refuses_is_rejected_with_the_cause() {
    let range = || vec![in_team(Kind::LimitRange, "spec: {limits: [{type: Container, max: {cpu: 2}}]}")];
    let cases = [
        (
            vec![],
            "containers: [{name: c, resources: {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 2}}}]"
                .to_owned(),
            "must equal its limit of 2",
        ),
        (vec![], asking("nvidia.com/gpu: 0.5"), "only in whole numbers"),
        (
            vec![],
            "resources: {limits: {cpu: 1}}, containers: [{name: a, resources: {limits: {cpu: 0.2505}}}, \
             {name: b, resources: {limits: {cpu: 0.2505}}}]"
                .to_owned(),
            "502m",
        ),
        (vec![], asking("gpu: 1"), "like nvidia.com/gpu"),
        (vec![], "priorityClassName: gold".to_owned(), "priority class gold does not exist"),
        (vec![], "runtimeClassName: kata".to_owned(), "runtime class kata does not exist"),
        (range(), asking("cpu: 3"), "limit range rule allows at most 2"),
        (range(), "containers: [{name: c, resources: {requests: {cpu: 3}}}]".to_owned(), "more than its limit of 2"),
        (vec![quota("")], asking("memory: 1Gi"), "needs requests.cpu to be set for main"),
    ];
    for (objects, spec, cause) in cases {
        let outlook = outlook(objects, &[set("web", 1, &spec)]);
        assert!(
            outlook.verdict == Verdict::Rejected && outlook.errors[0].message.contains(cause),
            "{spec}: {:?}",
            outlook.errors
        );
    }
}

#[test]
fn a_quota_counts_all_of_a_workloads_pods_together() {
    for (workers, verdict, placed) in [(4, Verdict::Fits, 4), (5, Verdict::Waits, 4), (9, Verdict::Rejected, 0)] {
        let outlook =
            outlook([quota("")], &[set("head", 1, &asking("cpu: 2")), set("workers", workers, &asking("cpu: 1"))]);
        assert_eq!((outlook.verdict, outlook.sets[1].placed), (verdict, placed), "{workers} workers");
    }
}

#[test]
fn a_quota_that_is_used_up_rejects_a_bare_pod_and_passes_over_one_out_of_scope() {
    let bare = [PodSet { origin: Origin::Caller, ..set("web", 1, &asking("cpu: 7")) }];
    assert_eq!(outlook([quota("")], &bare).verdict, Verdict::Rejected);
    assert_eq!(outlook([quota("Terminating")], &bare).verdict, Verdict::Fits);
}

#[test]
fn an_autoscaled_set_grows_only_as_far_as_its_quota() {
    let outlook = outlook([quota("")], &[PodSet { most: Some(50), ..set("web", 1, &asking("cpu: 2")) }]);
    assert_eq!(outlook.sets[0].room.growth.map(|growth| growth.fits), Some(3));
}

#[test]
fn a_gpu_pod_tolerates_the_gpu_taint_only_where_the_plugin_is_known_to_run() {
    let tainted = || node("a", "", "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]", "nvidia.com/gpu: 1");
    for (is_on, verdict, warnings) in [
        (Some(true), Verdict::Fits, vec![]),
        (Some(false), Verdict::Unschedulable, vec![]),
        (None, Verdict::Unschedulable, vec![Code::ExtendedResourceToleration]),
    ] {
        let facts = is_on.map(|is_on| Object::ClusterFacts(ClusterFacts::new(Some(is_on), None).into()));
        let outlook = outlook([tainted()].into_iter().chain(facts), &[set("web", 1, &asking("nvidia.com/gpu: 1"))]);
        assert_eq!((outlook.verdict, codes(&outlook.warnings)), (verdict, warnings));
    }
}
