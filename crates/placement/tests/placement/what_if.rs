use berth_k8s::{Kind, Object};
use berth_model::fleet::{Fate, Scenario, WhatIf};
use berth_placement::{
    forecast,
    snapshot::{Index, Snapshot},
};

use crate::fixtures::*;

fn scenario(query: &str) -> Scenario {
    serde_json::from_value(yaml(&format!("{{{query}}}"))).unwrap()
}

fn owned(name: &str, node: &str, kind: &str, cpu: u32, spec: &str) -> Object {
    let app = name.split('-').next().unwrap();
    let metadata =
        format!("labels: {{app: {app}}}, ownerReferences: [{{kind: {kind}, name: {app}, controller: true}}]");
    bound(name, node, &metadata, &format!("{}, {spec}", asking(&format!("cpu: {cpu}"))))
}

fn pod(name: &str, node: &str, cpu: u32, spec: &str) -> Object {
    owned(name, node, "Job", cpu, spec)
}

/// Nodes of 4 CPUs. Only `c` is tainted.
fn cluster(more: impl IntoIterator<Item = Object>) -> Snapshot {
    let tainted = node("c", "pool: other, zone: south", "taints: [{key: own, effect: NoSchedule}]", "");
    [node("a", "pool: main, zone: north", "", ""), node("b", "pool: main, zone: south", "", ""), tainted]
        .into_iter()
        .chain(more)
        .collect()
}

fn told(answer: &WhatIf) -> String {
    let lines = answer.outcomes.iter().flat_map(|outcome| {
        outcome.workloads.iter().map(|one| {
            let when = if one.at_restart { " at restart" } else { "" };
            format!("{} {} {:?}{when}", one.pods, one.controller.as_ref().map_or(&one.pod, |it| &it.name), outcome.fate)
        })
    });
    lines.collect::<Vec<_>>().join(", ")
}

#[test]
fn displaced_pods_are_judged_by_all_that_they_ask_for_and_compete_for_room() {
    let tolerant = "tolerations: [{key: own, operator: Exists}]";
    let apart = near("podAntiAffinity", "kubernetes.io/hostname", "web");
    let beside = near("podAffinity", "zone", "db");
    let claim = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
    let in_north = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [north]}]}]}}";
    let volume = [
        object(Kind::PersistentVolume, &format!("{{metadata: {{name: disk}}, spec: {{{in_north}}}}}")),
        object(
            Kind::PersistentVolumeClaim,
            "{metadata: {name: data, namespace: team, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: disk}}",
        ),
    ];
    let with_volume = |node| [&volume[..], &[pod("db-1", node, 1, claim)]].concat();
    for (query, pods, expected) in [
        ("remove: a", vec![pod("web-1", "a", 2, ""), pod("web-2", "a", 2, "")], "2 web Moves"),
        (
            "remove: a",
            vec![pod("web-1", "a", 2, ""), pod("web-2", "a", 2, ""), pod("db-1", "b", 1, "")],
            "1 web NoPlace, 1 web Moves",
        ),
        ("remove: a", vec![pod("web-1", "a", 1, "nodeSelector: {zone: north}")], "1 web NoPlace"),
        (
            "remove: pool=main",
            vec![pod("web-1", "a", 1, ""), pod("db-1", "b", 1, tolerant)],
            "1 web NoPlace, 1 db Moves",
        ),
        ("remove: a", vec![pod("web-1", "a", 1, &apart), pod("web-2", "b", 1, &apart)], "1 web NoPlace"),
        ("remove: b", vec![pod("web-1", "b", 1, &beside), pod("db-1", "c", 1, "")], "1 web NoPlace"),
        ("remove: a", with_volume("a"), "1 db NoPlace"),
        ("remove: a, add: a", with_volume("a"), "1 db Moves"),
        (
            "remove: a",
            vec![pod("big-1", "a", 3, ""), pod("vip-1", "a", 1, "priority: 9"), pod("db-1", "b", 1, "")],
            "1 big NoPlace, 1 vip Moves",
        ),
        ("remove: a", vec![owned("logs-1", "a", "DaemonSet", 1, "")], ""),
        ("cordon: 'a, b'", vec![pod("web-1", "a", 1, "")], "1 web NoPlace at restart"),
        (
            "cordon: a",
            vec![pod("web-1", "a", 3, ""), pod("new-1", "", 3, "")],
            "1 web NoPlace at restart, 1 new Starts",
        ),
        ("cordon: a, remove: a", vec![pod("web-1", "a", 1, "")], "1 web Moves"),
        ("remove: a", vec![bound("bare", "a", "", &asking("cpu: 1"))], "1 bare Lost"),
        ("cordon: a", vec![bound("bare", "a", "", &asking("cpu: 1"))], "1 bare Lost at restart"),
        (
            "remove: a",
            vec![bound("bare", "a", "", &asking("cpu: 3")), pod("web-1", "a", 1, ""), pod("db-1", "b", 1, "")],
            "1 bare NoPlace, 1 web Moves",
        ),
    ] {
        assert_eq!(told(&forecast::what_if(&cluster(pods), &scenario(query)).unwrap()), expected, "{query}");
    }
}

#[test]
fn added_nodes_come_with_their_models_taints_and_daemons() {
    let waiting = (1..=3).map(|number| pod(&format!("new-{number}"), "", 2, ""));
    let full = [owned("logs-1", "a", "DaemonSet", 1, ""), pod("web-1", "a", 3, ""), pod("web-2", "b", 4, "")];
    let snapshot = cluster(waiting.chain(full));
    for (query, expected) in [
        ("add: a, count: '2'", "2 new Starts, 1 new StillWaits"),
        ("add: b, count: '2'", "3 new Starts"),
        ("add: pool=main", "1 new Starts, 2 new StillWaits"),
        ("add: c", "3 new StillWaits"),
    ] {
        assert_eq!(told(&forecast::what_if(&snapshot, &scenario(query)).unwrap()), expected, "{query}");
    }
}

#[test]
fn a_pool_grows_for_one_workload_after_another_up_to_its_limit() {
    let pool =
        "{metadata: {name: main}, spec: {labels: {pool: main}, maxNodes: 2, allocatable: {cpu: 4, memory: 16Gi}}}";
    let pods = [pod("a-1", "a", 3, ""), pod("b-1", "b", 3, ""), pod("c-1", "c", 3, ""), pod("d-1", "a", 1, "")];
    // Nodes that came and went leave vacant positions, which the pool's new nodes take.
    let mut index = Index::resume(cluster(pods.into_iter().chain([object(Kind::DeclaredPool, pool)])));
    ["old-1", "old-2"].into_iter().for_each(|name| index.apply(node(name, "", "", "")));
    ["old-1", "old-2"].into_iter().for_each(|name| index.remove(Kind::Node, "", name));
    let answer = forecast::what_if(&index.snapshot(), &scenario("remove: 'a,b,c'")).unwrap();
    assert_eq!(told(&answer), "1 c NoPlace, 1 a NeedsGrowth, 1 b NeedsGrowth, 1 d NeedsGrowth");
}

#[test]
fn every_pod_is_judged_however_many_workloads_lose_their_node() {
    let roomy = |name: &str| node(name, "pool: main", "", "cpu: 3000, pods: 3000");
    let pods = (0..4000).map(|number| pod(&format!("w{number}-1"), "gone", 1, ""));
    let snapshot: Snapshot = [roomy("gone"), roomy("left")].into_iter().chain(pods).collect();
    let answer = forecast::what_if(&snapshot, &scenario("remove: gone")).unwrap();
    assert_eq!((answer.pods(Fate::Moves), answer.pods(Fate::NoPlace), answer.unjudged), (3000, 1000, 0));
    let reasons = answer.outcomes.iter().flat_map(|outcome| &outcome.workloads).filter_map(|one| one.reason.as_ref());
    assert!(reasons.into_iter().all(|reason| !reason.contains("w0")), "a reason names another's workload");
}

#[test]
fn a_pod_that_another_keeps_away_does_not_share_the_fate_of_its_likes() {
    let apart = near("podAntiAffinity", "kubernetes.io/hostname", "web");
    let pods = [pod("api-1", "a", 1, ""), pod("web-1", "a", 1, ""), pod("guard-1", "b", 1, &apart)];
    let answer = forecast::what_if(&cluster(pods), &scenario("remove: a")).unwrap();
    assert_eq!(told(&answer), "1 web NoPlace, 1 api Moves");
}

#[test]
fn a_name_is_a_nodes_or_else_a_pools() {
    let removed = |query| forecast::what_if(&cluster([]), &scenario(query)).unwrap().removed;
    assert_eq!(["remove: a", "remove: main", "remove: 'main, c'"].map(removed), [1, 2, 3]);
}

#[test]
fn a_mistake_is_told_at_its_field() {
    for (query, field, message) in [
        ("remove: 'a, z'", "remove", "No node is named z."),
        ("cordon: pool=none", "cordon", "No node has the label pool=none."),
        ("add: a, count: '0'", "count", "Enter a whole number from 1 to 200."),
        ("add: 'a,b', count: '101'", "count", "Enter a whole number from 1 to 100."),
    ] {
        let errors = forecast::what_if(&cluster([]), &scenario(query)).unwrap_err();
        assert_eq!(errors.message_for(field), Some(message));
    }
}
