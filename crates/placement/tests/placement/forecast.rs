use berth_k8s::Kind;
use berth_model::forecast::Verdict;
use berth_placement::snapshot::Snapshot;

use crate::fixtures::*;

const GPU_TAINT: &str = "taints: [{key: gpu, value: 'true', effect: NoSchedule}]";

fn two_nodes(pods: impl IntoIterator<Item = berth_k8s::Object>) -> Snapshot {
    [node("a", "", "", ""), node("b", "", "", "")].into_iter().chain(pods).collect()
}

#[test]
fn every_reason_is_kept_for_every_node_in_the_schedulers_order() {
    let snapshot = Snapshot::from_iter([
        node("small", "pool: cpu", "", "cpu: 1"),
        node("gpu", "pool: gpu", GPU_TAINT, ""),
        node("drained", "pool: gpu", "unschedulable: true", "cpu: 1"),
        node("good", "pool: cpu", "taints: [{key: soft, effect: PreferNoSchedule}]", ""),
    ]);
    let judged = judge(&snapshot, &[set("web", 1, &format!("nodeSelector: {{pool: cpu}}, {}", asking("cpu: 2")))]);
    assert_eq!(feasible(&judged[0]), "good");
    assert_eq!(
        reasons(&judged[0]),
        [
            "drained: is cordoned",
            "gpu: has the taint gpu=true:NoSchedule",
            "drained gpu: does not match pool=cpu",
            "drained small: needs 2 CPU",
        ]
    );
}

#[test]
fn room_that_is_in_use_means_waiting_and_room_that_is_not_there_means_never() {
    let snapshot = two_nodes([bound("old", "a", "", &asking("cpu: 3"))]);
    for (count, cpu, verdict, placed) in [
        (1, 4, Verdict::Fits, 1),
        (2, 4, Verdict::Waits, 1),
        (3, 4, Verdict::Unschedulable, 1),
        (1, 5, Verdict::Unschedulable, 0),
        (u32::MAX, 1, Verdict::Unschedulable, 5),
    ] {
        let judged = judge(&snapshot, &[set("web", count, &asking(&format!("cpu: {cpu}")))]);
        assert_eq!((judged[0].verdict, judged[0].placed), (verdict, placed), "{count} pods of {cpu} CPUs");
    }
}

#[test]
fn room_that_a_daemon_set_holds_is_never_freed() {
    let daemon = "ownerReferences: [{kind: DaemonSet, name: logs, controller: true}]";
    let snapshot = two_nodes(["a", "b"].map(|node| bound(node, node, daemon, &asking("cpu: 100m"))));
    assert_eq!(judge(&snapshot, &[set("web", 1, &asking("cpu: 4"))])[0].verdict, Verdict::Unschedulable);
}

#[test]
fn a_finished_pod_holds_no_room() {
    let done = format!(
        "{{metadata: {{name: done}}, spec: {{nodeName: a, {}}}, status: {{phase: Succeeded}}}}",
        asking("cpu: 4")
    );
    let snapshot = two_nodes([object(Kind::Pod, &done)]);
    assert_eq!(feasible(&judge(&snapshot, &[set("web", 1, &asking("cpu: 4"))])[0]), "a b");
}

#[test]
fn pod_sets_compete_for_the_same_room() {
    let judged = judge(&two_nodes([]), &[set("head", 1, &asking("cpu: 2")), set("workers", 2, &asking("cpu: 3"))]);
    assert_eq!(judged.iter().map(|set| set.placed).sum::<u32>(), 2);
    assert_eq!(judged.iter().map(|set| set.verdict).max(), Some(Verdict::Unschedulable));
}

#[test]
fn an_init_container_runs_beside_the_sidecars_before_it() {
    let spec = "initContainers: [
        {name: proxy, restartPolicy: Always, resources: {requests: {cpu: 1}}},
        {name: setup, resources: {requests: {cpu: 3500m}}}],
        containers: [{name: main, resources: {requests: {cpu: 1}}}]";
    assert_eq!(reasons(&judge(&two_nodes([]), &[set("web", 1, spec)])[0]), ["a b: needs 4.5 CPU"]);
}
