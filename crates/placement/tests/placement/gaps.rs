use berth_model::fleet::Gaps;
use berth_placement::{forecast, snapshot::Snapshot};
use itertools::Itertools;

use crate::fixtures::*;

fn gaps(snapshot: &Snapshot, specs: &[String]) -> Gaps {
    forecast::gaps(snapshot, specs.iter().map(|spec| set("probe", 1, spec).pod))
}

#[test]
fn a_node_is_unreached_if_no_pod_would_run_there_even_were_it_empty() {
    let snapshot = Snapshot::from_iter([
        node("full", "pool: a", "", ""),
        node("tiny", "pool: a", "", "cpu: 1"),
        node("cordoned", "pool: a", "unschedulable: true", ""),
        node("ailing", "pool: a", "taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]", ""),
        node("kept-1", "pool: b", "taints: [{key: kept, effect: NoSchedule}]", ""),
        node("kept-2", "pool: b", "taints: [{key: kept, effect: NoSchedule}]", ""),
        bound("hog", "full", "", &asking("cpu: 4")),
    ]);
    let tolerant = "nodeSelector: {pool: b}, tolerations: [{key: kept, operator: Exists}]".to_owned();
    for (specs, expected) in [
        (vec![], "a: full tiny; b: kept-1 kept-2"),
        (vec![asking("cpu: 2")], "b: kept-1 kept-2; a: tiny"),
        (vec![asking("cpu: 2"), tolerant], "a: tiny"),
    ] {
        let pools = gaps(&snapshot, &specs).unreached.first;
        assert_eq!(pools.iter().map(|it| format!("{}: {}", it.pool, it.nodes.first.join(" "))).join("; "), expected);
    }
}

#[test]
fn a_gpu_is_stranded_if_only_cpu_or_memory_keeps_every_pod_from_it() {
    let (one, two, frugal) =
        ("cpu: 2, memory: 4Gi, nvidia.com/gpu: 1", "cpu: 2, nvidia.com/gpu: 2", "cpu: 100m, nvidia.com/gpu: 1");
    for (held, asked, expected) in [
        ("cpu: 0", vec![one], ""),
        ("cpu: 7", vec![one], "4 for Cpu, 1 CPU"),
        ("memory: 10Gi, nvidia.com/gpu: 1", vec![one], "2 for Memory, 6 GiB"),
        ("cpu: 7", vec![one, frugal], ""),
        ("cpu: 8, nvidia.com/gpu: 4", vec![one], ""),
        ("nvidia.com/gpu: 1", vec![two], ""),
        ("cpu: 8", vec!["cpu: 1"], ""),
    ] {
        let snapshot = Snapshot::from_iter([
            node("g", "", "", "cpu: 8, nvidia.com/gpu: 4"),
            bound("held", "g", "", &asking(held)),
        ]);
        let stranded = gaps(&snapshot, &asked.iter().map(|it| asking(it)).collect_vec()).stranded.first;
        let told = stranded.iter().map(|it| format!("{} for {:?}, {}", it.gpus, it.lacks, it.free)).join("; ");
        assert_eq!(told, expected, "{held} {asked:?}");
    }
}
