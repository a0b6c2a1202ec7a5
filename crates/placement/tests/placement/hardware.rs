use berth_k8s::{Kind, Object};
use berth_placement::{pools, snapshot::Snapshot};
use itertools::Itertools;

use crate::fixtures::*;

/// Each as `model by resource: free/total, most on one node`.
fn totals(objects: impl IntoIterator<Item = Object>) -> Vec<String> {
    let supplies = pools::accelerators(&objects.into_iter().collect()).into_iter().map(|offer| offer.supply);
    supplies
        .map(|it| format!("{} by {}: {}/{}, {}", it.model, it.resource, it.free, it.total, it.most_on_one_node))
        .collect()
}

#[test]
fn every_vendors_labels_give_the_name_that_people_use() {
    const NVIDIA: &str = "nvidia.com/gpu";
    let product = |name: &str, mebibytes: u32| format!("{NVIDIA}.product: {name}, {NVIDIA}.memory: '{mebibytes}'");
    let (gke, of_type) = ("cloud.google.com/gke", "node.kubernetes.io/instance-type");
    for (labels, resource, expected) in [
        (product("NVIDIA-H100-80GB-HBM3", 81559), NVIDIA, "H100 80 GB"),
        (product("NVIDIA-H100-NVL", 95830), NVIDIA, "H100 NVL 94 GB"),
        (product("NVIDIA-H200", 143_771), NVIDIA, "H200 141 GB"),
        (product("Tesla-V100-SXM2-32GB", 32768), NVIDIA, "V100 32 GB"),
        (product("NVIDIA-RTX-A6000", 46068), NVIDIA, "RTX A6000 48 GB"),
        (product("NVIDIA-GeForce-RTX-2080-Ti", 11264), NVIDIA, "RTX 2080 TI 11 GB"),
        (product("Tesla-T4-SHARED", 15360), NVIDIA, "T4 16 GB shared"),
        (product("Tesla-T4", 15360), "nvidia.com/gpu.shared", "T4 16 GB shared"),
        (product("NVIDIA-L4", 23034) + ", nvidia.com/gpu.replicas: '2'", NVIDIA, "L4 24 GB shared"),
        (product("NVIDIA-A100-SXM4-40GB-MIG-1g.5gb", 4864), NVIDIA, "A100 MIG 1g.5gb"),
        (product("NVIDIA-A100-SXM4-40GB-MIG-1g.5gb-SHARED", 4864), NVIDIA, "A100 MIG 1g.5gb shared"),
        (product("NVIDIA-A100-SXM4-80GB-SHARED", 81920), "nvidia.com/mig-3g.40gb", "A100 MIG 3g.40gb"),
        (product("NVIDIA-L4", 23034), "gpu.intel.com/i915", "Intel GPU"),
        ("karpenter.k8s.aws/instance-gpu-name: a10g".into(), NVIDIA, "A10G 24 GB"),
        (format!("{gke}-accelerator: nvidia-h100-mega-80gb"), NVIDIA, "H100 80 GB"),
        (format!("{gke}-accelerator: nvidia-l4, {gke}-gpu-sharing-strategy: mps"), NVIDIA, "L4 24 GB shared"),
        (
            format!("{gke}-accelerator: nvidia-tesla-a100, {gke}-gpu-partition-size: 2g.10gb"),
            NVIDIA,
            "A100 MIG 2g.10gb",
        ),
        (format!("{gke}-tpu-accelerator: tpu-v5-lite-podslice"), "google.com/tpu", "TPU v5e"),
        (format!("{gke}-tpu-accelerator: tpu-v6e-slice"), "google.com/tpu", "TPU v6e"),
        (format!("kubernetes.azure.com/accelerator: nvidia, {of_type}: Standard_NC24ads_A100_v4"), NVIDIA, "A100"),
        (format!("{of_type}: p5.48xlarge"), NVIDIA, "H100 80 GB"),
        (format!("{of_type}: trn1.32xlarge"), "aws.amazon.com/neuron", "Trainium"),
        (
            "amd.com/gpu.product-name: AMD_Instinct_MI300X_OAM, amd.com/gpu.vram: 192G".into(),
            "amd.com/gpu",
            "MI300X 192 GB",
        ),
        (String::new(), NVIDIA, "NVIDIA GPU"),
    ] {
        let found = totals([node("a", &labels, "", &format!("{resource}: 2"))]);
        assert_eq!(found, [format!("{expected} by {resource}: 2/2, 2")], "{labels}");
    }
}

#[test]
fn models_are_counted_apart_and_closed_nodes_have_none_free() {
    let with = |name, label, spec| node(name, label, spec, "nvidia.com/gpu: 8");
    let found = totals([
        with("a", "nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3", ""),
        with("b", "cloud.google.com/gke-accelerator: nvidia-h100-80gb", ""),
        with("c", "nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3", "unschedulable: true"),
        with("d", "nvidia.com/gpu.product: Tesla-T4-SHARED", ""),
        bound("one", "a", "", &asking("nvidia.com/gpu: 1")),
        bound("two", "b", "", &asking("nvidia.com/gpu: 3")),
    ]);
    assert_eq!(found, ["H100 80 GB by nvidia.com/gpu: 12/24, 7", "T4 16 GB shared by nvidia.com/gpu: 8/8, 8"]);
}

#[test]
fn a_neuron_chip_is_not_free_once_one_of_its_cores_is_taken() {
    let chips = node("a", "", "", "aws.amazon.com/neuron: 4, aws.amazon.com/neuroncore: 8");
    let found = totals([chips, bound("three", "a", "", &asking("aws.amazon.com/neuroncore: 3"))]);
    assert_eq!(found, ["Neuron by aws.amazon.com/neuron: 2/4, 2"]);
}

#[test]
fn devices_in_slices_count_as_many_as_could_be_had_together() {
    let device = |name: &str, profile: &str, counters: &[u32]| {
        let profile = if profile.is_empty() { String::new() } else { format!("profile: {{string: {profile}}}") };
        let counters = counters.iter().map(|number| format!("part-{number}: {{value: 1}}")).join(", ");
        format!(
            "{{name: {name}, attributes: {{productName: {{string: NVIDIA A100-SXM4-40GB}}, {profile}}}, \
             consumesCounters: [{{counterSet: card, counters: {{{counters}}}}}]}}"
        )
    };
    let devices =
        [device("whole", "", &[0, 1, 2]), device("left", "2g.10gb", &[0, 1]), device("right", "2g.10gb", &[1, 2])];
    let slice = |driver: &str| {
        let counters = "[{name: card, counters: {part-0: {value: 1}, part-1: {value: 1}, part-2: {value: 1}}}]";
        let spec =
            format!("driver: {driver}, nodeName: a, sharedCounters: {counters}, devices: [{}]", devices.join(", "));
        object(Kind::ResourceSlice, &format!("{{metadata: {{name: {driver}}}, spec: {{{spec}}}}}"))
    };
    let cluster = |allocatable: &str, more: Option<Object>| {
        let class = object(Kind::DeviceClass, "{metadata: {name: gpu}, spec: {extendedResourceName: nvidia.com/gpu}}");
        let host = node("a", "nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB", "", allocatable);
        totals(
            [host, class, slice("gpu.nvidia.com"), slice("nic.example.com"), release("1.36")].into_iter().chain(more),
        )
    };
    let expected =
        |free| ["A100 40 GB", "A100 MIG 2g.10gb"].map(|it| format!("{it} by nvidia.com/gpu: {free}/1, {free}"));
    assert_eq!(cluster("", None), expected(1));
    assert_eq!(cluster("nvidia.com/gpu: 1", None), expected(1), "a device plugin offers the same card");
    let held =
        "{metadata: {name: c}, status: {allocation: {devices: {results: [{driver: gpu.nvidia.com, device: left}]}}}}";
    for allocatable in ["", "nvidia.com/gpu: 1"] {
        assert_eq!(cluster(allocatable, Some(object(Kind::ResourceClaim, held))), expected(0));
    }
}

#[test]
fn each_node_is_in_the_pool_that_it_names_or_else_with_its_hardware() {
    let h100 = "nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3, node.kubernetes.io/instance-type: k3s";
    let snapshot = Snapshot::from_iter([
        node("a", "karpenter.sh/nodepool: spot", "", ""),
        node("b", "eks.amazonaws.com/nodegroup: system", "", ""),
        node("c", "node.kubernetes.io/instance-type: m5.large", "", ""),
        node("d", h100, "", "nvidia.com/gpu: 8"),
        node("broken", h100, "", "nvidia.com/gpu: 0"),
        node("e", "", "", "cpu: 63500m"),
    ]);
    let pools = pools::capacities(&snapshot)
        .into_iter()
        .map(|(pool, _)| format!("{} ({}) {}", pool.name, pool.nodes, pool.selector.keys().join(",")));
    let expected = [
        "64-CPU nodes (1) ",
        "H100 80 GB nodes (2) nvidia.com/gpu.product",
        "m5.large (1) node.kubernetes.io/instance-type",
        "spot (1) karpenter.sh/nodepool",
        "system (1) eks.amazonaws.com/nodegroup",
    ];
    assert_eq!(pools.sorted().collect_vec(), expected);
}
