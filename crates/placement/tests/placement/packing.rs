use std::collections::HashSet;

use berth_model::forecast::{Code, Verdict};
use berth_placement::{forecast::forecast, pod_set::PodSet, snapshot::Snapshot};
use proptest::prelude::*;

use crate::fixtures::*;

const HOST: &str = "kubernetes.io/hostname";

/// A node for each zone and number of CPUs.
fn fleet(nodes: &[(&str, u32)]) -> Snapshot {
    nodes
        .iter()
        .enumerate()
        .map(|(index, (zone, cpu))| node(&format!("n{index}"), &format!("zone: {zone}"), "", &format!("cpu: {cpu}")))
        .collect()
}

/// The verdict, how many pods have a place, and whether that depends on the packing.
fn outcome(snapshot: &Snapshot, sets: &[PodSet]) -> (Verdict, u32, bool) {
    let outlook = forecast(snapshot, sets);
    (
        outlook.verdict,
        outlook.sets.iter().map(|set| set.placed).sum(),
        codes(&outlook.warnings).contains(&Code::PackingDependent),
    )
}

fn of_one_cpu(name: &str, count: u32, rule: &str) -> PodSet {
    set(name, count, &format!("{}, {rule}", asking("cpu: 1")))
}

#[test]
fn each_placed_pod_counts_for_the_next() {
    let snapshot = fleet(&[("a", 4), ("a", 4), ("b", 2)]);
    let port = "containers: [{name: main, ports: [{containerPort: 80, hostPort: 80}]}]";
    for (set, placed) in [
        (set("web", 20, port), 3),
        (of_one_cpu("web", 20, &near("podAntiAffinity", HOST, "web")), 3),
        (of_one_cpu("web", 20, &near("podAntiAffinity", "zone", "web")), 2),
        (of_one_cpu("web", 20, &spread("zone", "web")), 5),
        (of_one_cpu("web", 20, &near("podAffinity", "zone", "web")), 8),
    ] {
        assert_eq!(outcome(&snapshot, &[set]), (Verdict::Unschedulable, placed, false));
    }
}

#[test]
fn workers_that_follow_their_head_fit_only_if_it_picks_the_right_zone() {
    let sets = |workers| {
        [of_one_cpu("head", 1, "os: null"), of_one_cpu("workers", workers, &near("podAffinity", "zone", "head"))]
    };
    let snapshot = fleet(&[("a", 3), ("a", 3), ("b", 4)]);
    assert_eq!(outcome(&snapshot, &sets(3)), (Verdict::Fits, 4, false));
    // The head goes to the emptiest node, whose zone is the smaller.
    assert_eq!(outcome(&snapshot, &sets(5)), (Verdict::Unschedulable, 4, true));
    assert_eq!(outcome(&fleet(&[("a", 4), ("a", 3), ("b", 3)]), &sets(5)), (Verdict::Fits, 6, false));
    assert_eq!(outcome(&fleet(&[("a", 4), ("a", 3), ("b", 4)]), &sets(5)).0, Verdict::Unknown);
}

#[test]
fn a_large_workload_with_room_to_spare_gets_no_warning() {
    let nodes: Vec<_> = ["a", "b", "c"].into_iter().cycle().take(300).map(|zone| (zone, 16)).collect();
    let sets = [
        set("head", 1, &asking("cpu: 8")),
        of_one_cpu("spread", 600, &spread("zone", "spread")),
        of_one_cpu("apart", 100, &near("podAntiAffinity", HOST, "apart")),
    ];
    assert_eq!(outcome(&fleet(&nodes), &sets), (Verdict::Fits, 701, false));
}

#[test]
fn room_in_pieces_is_named_as_such() {
    let nodes = ["a", "b", "c"].map(|name| node(name, "", "", "nvidia.com/gpu: 8"));
    let pods = ["a", "b", "c"].map(|name| bound(name, name, "", &asking("nvidia.com/gpu: 4")));
    let judged = judge(&nodes.into_iter().chain(pods).collect(), &[set("train", 1, &asking("nvidia.com/gpu: 8"))]);
    assert_eq!(judged[0].shortage.as_deref(), Some("1 pod of train would wait: 12 GPUs are free, but no node has 8."));
    assert_eq!(judged[0].room.notes().collect::<Vec<_>>(), ["The largest free slot is 4 GPUs on a."]);
}

/// Whether each way of placing the pods, in any order, ends with all of them placed.
fn endings(free: Vec<u32>, pods: Vec<u32>, seen: &mut HashSet<(Vec<u32>, Vec<u32>)>, found: &mut HashSet<bool>) {
    if !seen.insert((free.clone(), pods.clone())) {
        return;
    }
    let moves: Vec<_> = (0..pods.len())
        .flat_map(|pod| (0..free.len()).map(move |node| (pod, node)))
        .filter(|&(pod, node)| pods[pod] <= free[node])
        .collect();
    if moves.is_empty() {
        found.insert(pods.is_empty());
    }
    for (pod, node) in moves {
        let (mut free, mut pods) = (free.clone(), pods.clone());
        free[node] -= pods.remove(pod);
        endings(free, pods, seen, found);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_verdict_is_an_ending_that_some_way_of_placing_has(
        nodes in prop::collection::vec(2..10u32, 2..4),
        sets in prop::collection::vec((1..3u32, 1..6u32), 2..4),
    ) {
        let mut found = HashSet::new();
        let pods = sets.iter().flat_map(|&(count, cpu)| vec![cpu; count as usize]).collect();
        endings(nodes.clone(), pods, &mut HashSet::new(), &mut found);

        let snapshot = fleet(&nodes.iter().map(|cpu| ("a", *cpu)).collect::<Vec<_>>());
        let sets: Vec<_> = sets.iter().enumerate().map(|(index, (count, cpu))| set(&format!("s{index}"), *count, &asking(&format!("cpu: {cpu}")))).collect();
        match outcome(&snapshot, &sets).0 {
            Verdict::Unknown => prop_assert_eq!(found.len(), 2),
            verdict => prop_assert!(found.contains(&(verdict == Verdict::Fits))),
        }
    }
}
