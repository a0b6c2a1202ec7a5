use berth_model::forecast::Verdict;
use berth_placement::queue;
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Kueue, causes, marked, queued, urgent};
use crate::fixtures::{seeded, yaml};

const RACK: &str = "podset-required-topology: example.com/rack";
const SIZES: [(&str, u32); 4] = [("x1", 4), ("x2", 2), ("y1", 3), ("z1", 1)];

/// A node's rack is the first letter of its name. It has as many GPUs as CPUs.
fn racks(nodes: &[(&str, u32)], levels: &str) -> Kueue {
    let kueue = Kueue::default().queue("q", "99", "preemption: {withinClusterQueue: LowerPriority}");
    let kueue = kueue.with(&format!(
        "{{kind: Topology, metadata: {{name: t}}, spec: {{levels: [{{nodeLabel: example.com/rack}}, {levels}]}}}}"
    ));
    let kueue =
        kueue.with("{kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {pool: t}, topologyName: t}}");
    nodes.iter().fold(kueue, |kueue, (name, size)| {
        let labels = json!({
            "pool": "t", "example.com/rack": name[..1], "kubernetes.io/hostname": name, "kubernetes.io/os": "linux",
            "nvidia.com/gpu.product": "NVIDIA-H100-80GB-HBM3",
        });
        let status = json!({"allocatable": {"cpu": size, "nvidia.com/gpu": size, "pods": 99}});
        kueue.with(&json!({"kind": "Node", "metadata": {"name": name, "labels": labels}, "status": status}).to_string())
    })
}

pub fn hosts(nodes: &[(&str, u32)]) -> Kueue {
    racks(nodes, "{nodeLabel: kubernetes.io/hostname}")
}

fn asking(job: Value, marks: &str) -> Value {
    marked(job, "/spec/template/metadata", "annotations", marks)
}

fn landing(kueue: &Kueue, manifest: Value) -> String {
    let forecast = kueue.forecast(manifest);
    let sets = forecast
        .pod_sets
        .iter()
        .map(|set| set.landing.iter().map(|one| format!("{}={}", one.node, one.pods)).join(" "));
    if forecast.verdict.starts() { sets.collect_vec().join("; ") } else { forecast.verdict.to_string() }
}

#[test]
fn kueue_picks_the_tightest_domain_that_is_enough() {
    let preferred = "podset-preferred-topology: example.com/rack";
    let pairs = "podset-slice-required-topology: kubernetes.io/hostname, podset-slice-size: 2";
    for (pods, marks, expected) in [
        (3, RACK, "y1=3"),
        (5, RACK, "x1=4 x2=1"),
        (7, RACK, "unschedulable"),
        (7, preferred, "x1=4 x2=2 z1=1"),
        (2, "podset-unconstrained-topology: true", "x2=2"),
        (5, "", "x2=2 y1=2 z1=1"),
        (8, pairs, "x1=4 x2=2 y1=2"),
        (10, pairs, "unschedulable"),
        (1, "podset-required-topology: example.com/block", "unschedulable"),
    ] {
        assert_eq!(landing(&hosts(&SIZES), asking(queued(pods), marks)), expected, "{pods} {marks}");
    }
}

#[test]
fn a_leader_stays_in_the_domain_of_its_workers() {
    let set = |name: &str, pods| {
        let job = asking(queued(pods), &format!("{RACK}, podset-group-name: g"));
        json!({"name": name, "template": {"spec": job["spec"]}})
    };
    let sets = json!({"kind": "JobSet", "metadata": queued(1)["metadata"], "spec": {"replicatedJobs": [set("lead", 1), set("work", 3)]}});
    assert_eq!(landing(&hosts(&SIZES), sets.clone()), "x1=1; x1=3");
    // The workers could fill the leader's node, were it not that Kueue tells each pod its own.
    assert_eq!(landing(&hosts(&[("x1", 2), ("x2", 2)]), sets), "x1=1; x1=1 x2=2");
}

#[test]
fn an_admitted_job_holds_its_seats_before_it_has_pods_and_may_be_preempted_for_them() {
    let kueue = hosts(&SIZES).running("near", "q", 2, 5).on("x1").running("far", "q", 1, 0).on("y1");
    let forecast = kueue.forecast(asking(queued(5), RACK));
    assert_eq!(forecast.verdict, Verdict::Waits);
    assert_eq!(forecast.errors[0].message, "No rack has room for 5 pods; x has room for 4.");
    assert_eq!(kueue.outcome(asking(urgent(5), RACK)), "preempts near");
    let rooms = json!(queue::rooms(&kueue.snapshot()));
    assert_eq!(rooms[0]["domains"]["first"][0], yaml("{name: x, free: '6', total: '6'}"));
}

#[test]
fn a_shortage_of_cards_is_told_by_their_model() {
    let mut job = asking(queued(4), RACK);
    job["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"] = yaml("nvidia.com/gpu: 2");
    let kueue = hosts(&SIZES)
        .configured("{integrations: {frameworks: [batch/job]}, resources: {excludeResourcePrefixes: [nvidia]}}");
    let said = causes(&kueue.forecast(job));
    assert!(said.starts_with("No rack has 8 free H100; x has 6."), "{said}");
}

#[test]
fn without_hosts_kueue_adds_up_a_rack_and_may_admit_what_no_node_holds() {
    let mut job = asking(queued(1), RACK);
    job["spec"]["template"]["spec"]["containers"][0]["resources"] = yaml("requests: {cpu: 3}");
    let queue = racks(&[("x1", 2), ("x2", 2), ("y1", 8)], "").forecast(job).queue.unwrap();
    assert_eq!((queue.quota.verdict, queue.nodes.verdict), (Verdict::Fits, Verdict::Unschedulable));
}

#[test]
fn a_flavor_without_a_topology_never_takes_pods_that_ask_for_one() {
    let said = causes(&Kueue::default().queue("q", "4", "").forecast(asking(queued(1), RACK)));
    assert_eq!(said, "No flavor takes main now: a has no topology, and the pods ask for one.");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn a_required_rack_is_found_if_there_is_one_and_no_node_is_overfull(sizes in [1..5_u32, 1..5, 1..5, 1..5], pods in 1..9_u32) {
        let nodes = ["x1", "x2", "y1", "y2"].into_iter().zip(sizes).collect_vec();
        let forecast = hosts(&nodes).forecast(asking(queued(pods), RACK));
        prop_assert_eq!(forecast.verdict == Verdict::Fits, sizes.chunks(2).any(|rack| rack[0] + rack[1] >= pods));
        let landing = forecast.pod_sets[0].landing.iter().filter(|_| forecast.verdict == Verdict::Fits).collect_vec();
        prop_assert!(landing.iter().map(|one| &one.node[..1]).all_equal());
        prop_assert!(landing.iter().all(|one| nodes.iter().any(|(name, size)| **name == *one.node && one.pods <= *size)));
    }
}
