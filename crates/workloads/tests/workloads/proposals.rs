//! The templates that are proposed for a cluster's hardware.

use berth_model::{resources, template::Template};
use berth_placement::{forecast, hardware::Stock, pod_set::PodSet, pools, snapshot::Snapshot};
use berth_workloads::{
    render, snapshot_file,
    template::proposal::{self, Proposal},
};
use itertools::Itertools;
use proptest::prelude::*;

use crate::fixtures::{node_pool, seeded};

const H100: &str = "nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3";
const LARGE: &str = "cpu: 64, memory: 512Gi, nvidia.com/gpu: 8";

/// Each of `taints` is a key, or a key and a value.
fn node(name: &str, labels: &str, taints: &[&str], allocatable: &str) -> String {
    let taints = taints.iter().map(|taint| taint.split_once('=').unwrap_or((taint, "")));
    let taints = taints.map(|(key, value)| format!("{{key: {key}, value: '{value}', effect: NoSchedule}}")).join(", ");
    let os = if labels.contains("kubernetes.io/os") { "" } else { "kubernetes.io/os: linux, " };
    format!(
        "{{kind: Node, metadata: {{name: {name}, labels: {{{os}{labels}}}}}, spec: {{taints: [{taints}]}}, \
         status: {{allocatable: {{pods: 110, {allocatable}}}}}}}"
    )
}

fn cluster(objects: &[String]) -> Snapshot {
    snapshot_file::read(&format!("{{kind: Namespace, metadata: {{name: team}}}}\n---\n{}", objects.join("\n---\n")))
        .unwrap()
}

/// Each as its name, its size, what it selects and what it tolerates.
fn told(proposals: Vec<Proposal>) -> Vec<String> {
    let tell = |Template { name, resources, ranges, whole_node, node_selector, node_affinity, tolerations, .. }| {
        let parts = [
            resources::describe_all(&resources),
            ranges.values().join(", "),
            resources::describe_all(&whole_node),
            node_selector.iter().map(|(key, value)| format!("{key}={value}")).join(","),
            node_affinity.to_string(),
            tolerations.iter().map(|one| &one.key).join(","),
        ];
        format!("{name}: {}", parts.iter().filter(|part| !part.is_empty()).join(" | "))
    };
    proposals.into_iter().map(|one| one.template).inspect(|one| assert_eq!(one.faults(), [])).map(tell).collect()
}

#[test]
fn one_broken_or_tainted_node_does_not_shape_the_proposal() {
    let usual = |name| node(name, H100, &["gpus"], &format!("{LARGE}, vpc.amazonaws.com/efa: 32"));
    let expected = "h100: 8 CPU · 64 GiB · 1 GPU | 1 to 8 | 32 vpc.amazonaws.com/efa | \
                    nvidia.com/gpu.product=NVIDIA-H100-80GB-HBM3 | gpus";
    for odd in [
        node("odd", H100, &["gpus", "maintenance"], LARGE),
        node("odd", H100, &[], LARGE),
        node("odd", H100, &["gpus"], "cpu: 64, memory: 200Gi, nvidia.com/gpu: 8"),
        node("odd", H100, &["gpus"], "cpu: 64, memory: 512Gi, nvidia.com/gpu: 7"),
        node("odd", H100, &[], "cpu: 64, memory: 512Gi, nvidia.com/gpu: 0"),
        node("odd", H100, &["gpus", "node.kubernetes.io/not-ready"], "cpu: 2, memory: 1Gi, nvidia.com/gpu: 8"),
    ] {
        assert_eq!(told(proposal::for_cluster(&cluster(&[usual("a"), usual("b"), odd.clone()]))), [expected], "{odd}");
    }
}

#[test]
fn nodes_that_are_kept_for_a_team_stay_closed_even_if_they_are_most() {
    let nodes = ["a", "b", "c", "d", "e"]
        .map(|name| node(name, H100, &["nvidia.com/gpu", "team=vision"][..if name < "b" { 1 } else { 2 }], LARGE));
    assert!(told(proposal::for_cluster(&cluster(&nodes)))[0].ends_with("| nvidia.com/gpu"));
}

#[test]
fn the_one_worker_and_the_one_large_node_are_not_taken_for_broken() {
    let control = |name| node(name, "", &["node-role.kubernetes.io/control-plane"], "cpu: 8, memory: 32Gi");
    let small = |name| node(name, H100, &["gpus"], "cpu: 32, memory: 128Gi, nvidia.com/gpu: 1");
    let nodes = [
        control("a"),
        control("b"),
        node("c", "", &[], "cpu: 4, memory: 16Gi"),
        small("d"),
        small("e"),
        node("f", H100, &["gpus"], LARGE),
    ];
    let found = told(proposal::for_cluster(&cluster(&nodes)));
    assert!(found[0].starts_with("h100: 8 CPU · 64 GiB · 1 GPU | 1 to 8"), "{found:?}");
    assert_eq!(found[1..], ["cpu-small: 2 CPU · 7 GiB"]);
}

#[test]
fn a_pool_that_could_add_larger_nodes_lets_one_ask_for_those() {
    const AWS: &str = "karpenter.k8s.aws/instance";
    let labels = format!("karpenter.sh/nodepool: g, {AWS}-gpu-name: a10g");
    let pool = node_pool("g", &format!("{{key: {AWS}-family, operator: In, values: [g5]}}"));
    let found = told(proposal::for_cluster(&cluster(&[
        pool,
        node("a", &labels, &[], "cpu: 4, memory: 16Gi, nvidia.com/gpu: 1"),
    ])));
    assert_eq!(found, [format!("a10g: 4 CPU · 16 GiB · 1 GPU | 1 to 8 | {AWS}-gpu-name=a10g")]);
}

#[test]
fn a_pool_of_two_models_gives_two_templates_beside_its_daemons() {
    let daemon = "{kind: Pod, metadata: {name: d, namespace: team, ownerReferences: [{kind: DaemonSet, name: d, controller: true}]},
        spec: {nodeName: a, containers: [{resources: {requests: {cpu: 1, memory: 1Gi}}}]}}";
    let with = |name, card| {
        node(
            name,
            &format!("pool: GPU_a, nvidia.com/gpu.product: {card}"),
            &[],
            "cpu: 16, memory: 100Gi, nvidia.com/gpu: 4",
        )
    };
    let expected = [
        "gpu-a-l40s: 4 CPU · 25 GiB · 1 GPU | 1 to 4 | nvidia.com/gpu.product=NVIDIA-L40S,pool=GPU_a",
        "gpu-a-l4: 3.7 CPU · 24 GiB · 1 GPU | 1 to 4 | nvidia.com/gpu.product=NVIDIA-L4,pool=GPU_a",
    ];
    let both = cluster(&[with("a", "NVIDIA-L4"), with("b", "NVIDIA-L40S"), daemon.to_owned()]);
    assert_eq!(told(proposal::for_pool("GPU_a", &both)), expected);
    let one = cluster(&[with("b", "NVIDIA-L40S")]);
    assert_eq!(told(proposal::for_pool("GPU_a", &one)), ["gpu-a: 4 CPU · 25 GiB · 1 GPU | 1 to 4 | pool=GPU_a"]);
}

#[test]
fn slices_shares_tpus_and_windows_each_get_what_sets_them_apart() {
    const GKE: &str = "cloud.google.com/gke";
    let l4 = format!("{GKE}-accelerator: nvidia-l4");
    let nodes = [
        node("whole", &l4, &[], "cpu: 8, memory: 32Gi, nvidia.com/gpu: 1"),
        node(
            "shared",
            &format!("{l4}, {GKE}-gpu-sharing-strategy: mps"),
            &[],
            "cpu: 8, memory: 32Gi, nvidia.com/gpu: 4",
        ),
        node("mig", H100, &["gpus"], "cpu: 14, memory: 70Gi, nvidia.com/mig-1g.10gb: 4, nvidia.com/mig-3g.40gb: 1"),
        node(
            "tpu",
            &format!("{GKE}-tpu-accelerator: tpu-v6e-slice, {GKE}-tpu-topology: 2x2"),
            &["google.com/tpu"],
            "cpu: 90, memory: 90Gi, google.com/tpu: 4",
        ),
        node("plain", "", &[], "cpu: 4, memory: 16Gi"),
        node("windows", "kubernetes.io/os: windows", &["os=windows"], "cpu: 4, memory: 16Gi"),
        node("control", "", &["node-role.kubernetes.io/control-plane"], "cpu: 64, memory: 512Gi"),
    ];
    let expected = [
        "l4: 8 CPU · 32 GiB · 1 GPU | ~accelerator=nvidia-l4 | !~gpu-sharing-strategy",
        "tpu-v6e-2x2: 90 CPU · 90 GiB · 4 google.com/tpu | ~tpu-accelerator=tpu-v6e-slice,~tpu-topology=2x2 | google.com/tpu",
        "h100-3g-40gb: 6 CPU · 30 GiB · 1 nvidia.com/mig-3g.40gb | nvidia.com/gpu.product=NVIDIA-H100-80GB-HBM3 | gpus",
        "h100-1g-10gb: 2 CPU · 10 GiB · 1 nvidia.com/mig-1g.10gb | nvidia.com/gpu.product=NVIDIA-H100-80GB-HBM3 | gpus",
        "l4-shared: 2 CPU · 8 GiB · 1 GPU | ~accelerator=nvidia-l4,~gpu-sharing-strategy=mps",
        "cpu-small: 2 CPU · 7 GiB | !~accelerator",
        "cpu-small-windows: 2 CPU · 7 GiB | kubernetes.io/os=windows | os",
    ];
    assert_eq!(
        told(proposal::for_cluster(&cluster(&nodes))),
        expected.map(|text| text.replace('~', &format!("{GKE}-")))
    );
}

#[test]
fn a_pool_with_no_nodes_has_one_that_makes_it_grow() {
    let family = |name| format!("{{key: karpenter.k8s.aws/instance-family, operator: In, values: [{name}]}}");
    let snapshot = cluster(&[node_pool("burst", &family("p5en, g6")), node_pool("any", "")]);
    let proposals = proposal::for_cluster(&snapshot);
    let names = proposals.iter().map(|one| &one.template.name).collect_vec();
    assert_eq!(names, ["h200", "l4", "cpu-small", "cpu-medium", "cpu-large"]);
    for Proposal { template, .. } in &proposals {
        let set = PodSet::new("", 1, render::probe(template, "team", &snapshot).unwrap());
        assert_eq!(forecast::forecast(&snapshot, &[set]).verdict.to_string(), "scales", "{}", template.name);
    }
}

const KINDS: [(&str, &str); 6] = [
    (H100, "nvidia.com/gpu"),
    (H100, "nvidia.com/mig-1g.10gb"),
    ("nvidia.com/gpu.product: Tesla-T4-SHARED", "nvidia.com/gpu"),
    ("cloud.google.com/gke-accelerator: nvidia-tesla-t4", "nvidia.com/gpu"),
    (
        "cloud.google.com/gke-accelerator: nvidia-tesla-t4, cloud.google.com/gke-gpu-sharing-strategy: mps",
        "nvidia.com/gpu",
    ),
    ("amd.com/gpu.product-name: AMD_Instinct_MI300X_OAM", "amd.com/gpu"),
];

proptest! {
    #![proptest_config(seeded())]

    /// The node controller has tainted the nodes that are down, and other pods hold nothing but GPUs.
    #[test]
    fn a_templates_reach_agrees_with_the_totals(
        nodes in prop::collection::vec((0..KINDS.len(), 1..9_u32, 0..9_u32, 0..6, 0..3_usize), 1..10),
    ) {
        let objects = nodes.iter().enumerate().flat_map(|(number, &(kind, count, used, state, pool))| {
            let ((labels, resource), name) = (KINDS[kind], format!("n{number}"));
            let labels = format!("{labels}, {}", ["pool: a", "nodepool: b", "rack: c"][pool]);
            let size = format!("cpu: {}, memory: {}Gi, {resource}: {count}", count * 8, count * 32);
            let node = match state {
                0 => node(&name, &labels, &["node.kubernetes.io/unreachable"], &size)
                    .replace("status: {", "status: {conditions: [{type: Ready, status: Unknown}], "),
                1 => node(&name, &labels, &[], &size).replace("spec: {", "spec: {unschedulable: true, "),
                _ => node(&name, &labels, &["nvidia.com/gpu"][..number % 2], &size),
            };
            let spec = format!("nodeName: {name}, containers: [{{resources: {{limits: {{{resource}: {used}}}}}}}]");
            [node, format!("{{kind: Pod, metadata: {{name: {name}, namespace: team}}, spec: {{{spec}}}}}")]
        });
        let snapshot = cluster(&objects.collect_vec());
        let (stock, totals) = (Stock::of(&snapshot), pools::accelerators(&snapshot));
        let by_pool = pools::capacities(&snapshot).into_iter().flat_map(|(pool, _)| pool.accelerators).collect_vec();
        let proposals = proposal::for_cluster(&snapshot);
        for supply in totals.into_iter().map(|offer| offer.supply) {
            let mut reach = 0;
            for Proposal { template, .. } in proposals.iter().filter(|one| one.template.display_name == supply.model) {
                let pod = render::probe(template, "team", &snapshot).unwrap();
                let set = forecast::forecast(&snapshot, &[PodSet::new("", 99, pod.clone())]).sets.remove(0);
                let gets = forecast::accelerators_for(&pod, &set.possible(), &stock, &snapshot);
                prop_assert!(gets.iter().all(|it| it.model == supply.model), "{:?}", template);
                reach += i64::from(set.placed);
            }
            let in_pools: i64 = by_pool.iter().filter(|it| it.model == supply.model).map(|it| it.free).sum();
            prop_assert_eq!([reach, in_pools], [supply.free; 2], "{}", supply.model);
        }
    }
}
