use berth_k8s::{Kind, Object};
use berth_model::{
    forecast::Verdict,
    overview::{PoolGrowth, WaitCause},
};
use berth_placement::{forecast, pools, snapshot::Snapshot};
use itertools::Itertools;

use crate::fixtures::*;

/// One pool of each sort. `busy` has 1 CPU free, and `spare` has no nodes yet.
fn cluster(more: impl IntoIterator<Item = Object>) -> Snapshot {
    let spare = "{metadata: {name: spare}, spec: {labels: {pool: spare}, maxNodes: 3, allocatable: {cpu: 8, memory: 32Gi}, \
        taints: [{key: gpu, effect: NoSchedule}]}}";
    let objects = [
        node("busy", "pool: busy", "", ""),
        bound("filler", "busy", "labels: {app: filler}", &asking("cpu: 3")),
        node(
            "closed",
            "pool: closed",
            "unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]",
            "",
        ),
        node(
            "gpu-1",
            "pool: gpu",
            "taints: [{key: gpu, effect: NoSchedule}, {key: own, effect: NoSchedule}]",
            "nvidia.com/gpu: 4",
        ),
        node(
            "gpu-2",
            "pool: gpu",
            "taints: [{key: gpu, effect: NoSchedule}, {key: own, effect: NoSchedule}]",
            "nvidia.com/gpu: 4",
        ),
        bound("trainer", "gpu-1", "", &asking("nvidia.com/gpu: 3")),
        object(Kind::DeclaredPool, spare),
    ];
    objects.into_iter().chain(more).collect()
}

fn pending(name: &str, pool: &str, cpu: u32, spec: &str) -> Object {
    bound(name, "", "", &format!("nodeSelector: {{pool: {pool}}}, {}, {spec}", asking(&format!("cpu: {cpu}"))))
}

#[test]
fn a_pending_pod_is_filed_under_the_first_thing_that_stops_it() {
    let tolerant = "tolerations: [{key: gpu, operator: Exists}]";
    let claim = "volumes: [{name: data, persistentVolumeClaim: {claimName: lost}}]";
    let apart = near("podAntiAffinity", "kubernetes.io/hostname", "filler");
    for (pool, cpu, spec, cause, reason) in [
        ("none", 1, "", WaitCause::NoSuchNode, "none has pool=none"),
        ("gpu", 1, "", WaitCause::Reserved, "has the taint"),
        ("busy", 5, "", WaitCause::TooLarge, "it needs 5 CPU"),
        ("spare", 9, tolerant, WaitCause::TooLarge, "pool spare"),
        ("closed", 1, "", WaitCause::Cordoned, "is cordoned"),
        ("busy", 1, claim, WaitCause::Volume, "lost, which does not exist"),
        ("busy", 1, &apart, WaitCause::Neighbours, "app=filler"),
        ("busy", 2, "", WaitCause::NoRoom, "1 CPU free"),
        ("none", 1, "schedulingGates: [{name: quota}]", WaitCause::Gated, "quota"),
        ("none", 1, "schedulerName: volcano", WaitCause::OtherScheduler, "volcano"),
        ("spare", 1, tolerant, WaitCause::NewNodes, "spare grows by 1 node"),
        ("busy", 1, "", WaitCause::Placeable, ""),
    ] {
        let found = forecast::waiting(&cluster([pending("pod", pool, cpu, spec)]));
        let said = found[0].1.reason.clone().unwrap_or_default();
        assert!(found[0].0 == cause && said.contains(reason), "{cause:?}: {found:?}");
    }
}

#[test]
fn every_waiting_pod_is_explained_and_the_commonest_come_first() {
    let rare = (5..905).map(|cpu| pending(&format!("a-{cpu}"), "busy", cpu, ""));
    let found = forecast::waiting(&cluster(rare.chain(["b-1", "b-2"].map(|name| pending(name, "busy", 2, "")))));
    let causes = found.iter().map(|(cause, _)| *cause).dedup_with_count().collect_vec();
    assert_eq!(causes, [(1, WaitCause::NoRoom), (900, WaitCause::TooLarge)]);
    assert_eq!((&*found[0].1.pod, found[0].1.pods), ("b-1", 2));
}

#[test]
fn pods_that_differ_only_in_a_label_that_another_keeps_away_from_have_their_own_causes() {
    let guard = bound("guard", "busy", "", &near("podAntiAffinity", "kubernetes.io/hostname", "web"));
    let waiting =
        ["api", "web"].map(|app| bound(app, "", &format!("labels: {{app: {app}}}"), "nodeSelector: {pool: busy}"));
    let found = forecast::waiting(&cluster(waiting.into_iter().chain([guard])));
    assert_eq!(found.iter().map(|(cause, _)| *cause).collect_vec(), [WaitCause::Placeable, WaitCause::Neighbours]);
}

#[test]
fn a_pod_that_lacks_the_toleration_for_the_only_gpus_is_told_of_the_taint() {
    let mut outlook = forecast::forecast(&cluster([]), &[set("own", 1, &asking("nvidia.com/gpu: 1"))]);
    let reason = outlook.sets.remove(0).reason.unwrap();
    assert!(
        reason.starts_with("it needs 1 GPU, and each node that offers any has the taint gpu:NoSchedule."),
        "{reason}"
    );
}

#[test]
fn a_small_pod_is_ahead_though_a_large_one_before_it_gets_no_room_and_is_played_anew_after_a_change() {
    let own = [set("own", 1, &format!("nodeSelector: {{pool: busy}}, {}", asking("cpu: 1")))];
    let crowded = cluster([pending("a-large", "busy", 2, ""), pending("b-small", "busy", 1, "")]);
    let verdicts = |snapshot| [(); 2].map(|()| forecast::forecast(snapshot, &own).verdict);
    assert_eq!(verdicts(&crowded), [Verdict::Waits; 2]);
    // The same two are ahead, and leave just enough.
    let roomier = crowded.with([bound("filler", "busy", "", "")]);
    assert_eq!(verdicts(&roomier), [Verdict::Fits; 2]);
}

#[test]
fn a_pod_that_is_ahead_counts_however_many_others_wait_elsewhere() {
    let elsewhere = (0..100).map(|number| pending(&format!("a-{number}"), "none", 1, ""));
    let snapshot = cluster(elsewhere.chain([pending("rival", "busy", 1, "")]));
    let own = set("own", 1, &format!("nodeSelector: {{pool: busy}}, {}", asking("cpu: 1")));
    assert_eq!(forecast::forecast(&snapshot, &[own]).verdict, Verdict::Waits);
}

#[test]
fn pools_with_gpus_come_first_and_cordoned_nodes_have_nothing_free() {
    let pools = pools::capacities(&cluster([node("stray", "", "", "cpu: 2")]));
    let told = pools.iter().map(|(pool, _)| {
        let gpus = pool
            .most_free_gpus
            .map(|most| format!(", {} GPUs, {most} on one", pool.meters.gpu.free))
            .unwrap_or_default();
        format!("{}: {} of {}{gpus}", pool.name, pool.meters.cpu.free, pool.meters.cpu.allocatable)
    });
    let expected =
        ["gpu: 8 of 8, 5 GPUs, 4 on one", "2-CPU nodes: 2 of 2", "busy: 1 of 4", "closed: 0 of 4", "spare: 0 of 0"];
    assert_eq!(told.collect::<Vec<_>>(), expected);
    assert_eq!(pools[4].0.growth, Some(PoolGrowth::Open { nodes: Some(3) }));
}

#[test]
fn a_taint_is_a_pools_own_only_if_no_other_pool_has_it() {
    for (pool, expected) in
        [("gpu", Some((2, Some("own")))), ("spare", Some((1, None))), ("closed", Some((0, None))), ("none", None)]
    {
        let grant = pools::grant(pool, &cluster([]));
        let found = grant.as_ref().map(|grant| (grant.taints.len(), grant.own_taint.as_ref().map(|taint| &*taint.key)));
        assert_eq!(found, expected, "{pool}");
    }
}

#[test]
fn a_node_that_is_not_ready_has_nothing_free_and_is_still_feasible_without_a_taint() {
    let nodes = ["True", "False", "Unknown"].map(|ready| {
        let conditions = format!("[{{type: DiskPressure, status: 'False'}}, {{type: Ready, status: '{ready}'}}]");
        let status = format!("{{allocatable: {{cpu: 4, pods: 9}}, conditions: {conditions}}}");
        object(Kind::Node, &format!("{{metadata: {{name: is-{ready}}}, status: {status}}}"))
    });
    let snapshot = Snapshot::from_iter(nodes.into_iter().chain([node("silent", "", "", "")]));
    let (all, _) = pools::capacities(&snapshot).remove(0);
    assert_eq!((all.nodes, all.down, all.meters.cpu.free.to_units()), (4, 2, 8));
    assert_eq!(judge(&snapshot, &[set("web", 1, "")])[0].feasible.names().len(), 4);
}

#[test]
fn a_declared_pool_without_the_pool_label_counts_its_nodes_once() {
    let declared =
        "{metadata: {name: large}, spec: {labels: {size: large}, maxNodes: 3, allocatable: {cpu: 4, memory: 16Gi}}}";
    for (own, expected) in [
        ("", ["4-CPU nodes 1 false", "large 1 true", "web 1 false"]),
        ("pool: big", ["4-CPU nodes 1 false", "big 1 true", "web 1 false"]),
    ] {
        let nodes =
            [node("a", &format!("size: large, {own}"), "", ""), node("b", "", "", ""), node("c", "pool: web", "", "")];
        let rows = pools::capacities(&nodes.into_iter().chain([object(Kind::DeclaredPool, declared)]).collect());
        let rows = rows.iter().map(|(pool, _)| format!("{} {} {}", pool.name, pool.nodes, pool.growth.is_some()));
        assert_eq!(rows.collect::<Vec<_>>(), expected);
    }
}
