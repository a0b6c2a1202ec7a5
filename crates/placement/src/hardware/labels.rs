//! What a node's labels say of its accelerators.

use berth_model::{
    StringMap,
    accelerator::Accelerator,
    quantity::Quantity,
    resources::{self, CPU, NEURON, NVIDIA_GPU, Resources, TPU},
};

use super::{Offering, names};
use crate::{pools::accelerator_of_type, well_known::INSTANCE_TYPE};

const TPU_NAME: &str = "cloud.google.com/gke-tpu-accelerator";
/// GKE refuses a pod with TPUs that does not select one.
pub const TPU_TOPOLOGY: &str = "cloud.google.com/gke-tpu-topology";

/// The labels by which a cloud names a node's accelerator. Its autoscaler knows them before the node exists.
pub const CLOUD_NAMES: [&str; 10] = [
    "karpenter.k8s.aws/instance-gpu-name",
    "karpenter.k8s.aws/instance-accelerator-name",
    "eks.amazonaws.com/instance-gpu-name",
    "eks.amazonaws.com/instance-accelerator-name",
    "k8s.amazonaws.com/accelerator",
    "karpenter.azure.com/sku-gpu-name",
    "kubernetes.azure.com/sku-gpu-name",
    "karpenter.k8s.gcp/instance-gpu-name",
    "cloud.google.com/gke-accelerator",
    TPU_NAME,
];

/// Those that a maker's own software adds. Each is about the resources of its domain.
pub const MAKER_NAMES: [&str; 4] =
    ["nvidia.com/gpu.product", "amd.com/gpu.product-name", "beta.amd.com/gpu.product-name", "gpu.intel.com/product"];

const GKE_PARTITION: &str = "cloud.google.com/gke-gpu-partition-size";
const GKE_SHARING: &str = "cloud.google.com/gke-gpu-sharing-strategy";
const MEBIBYTES: [&str; 3] =
    ["karpenter.k8s.aws/instance-gpu-memory", "eks.amazonaws.com/instance-gpu-memory", "nvidia.com/gpu.memory"];
const AMD_MEMORY: &str = "amd.com/gpu.vram";

/// The labels in which nodes with the same card may differ.
pub const QUALIFIERS: [&str; 8] = [
    GKE_PARTITION,
    GKE_SHARING,
    MEBIBYTES[0],
    MEBIBYTES[1],
    MEBIBYTES[2],
    AMD_MEMORY,
    "nvidia.com/gpu.replicas",
    TPU_TOPOLOGY,
];

/// One for each accelerator that a node with these labels and resources has any of.
pub(crate) fn offerings(labels: &StringMap, allocatable: &Resources) -> Vec<Offering> {
    let present =
        allocatable.iter().filter(|(name, amount)| resources::is_accelerator(name) && **amount > Quantity::ZERO);
    present.map(|(name, _)| Offering { accelerator: accelerator(name, labels), resource: name.clone() }).collect()
}

/// A node's hardware in a few words, which are the same while its devices fail.
pub(crate) fn describe(labels: &StringMap, allocatable: &Resources) -> String {
    let offered = offerings(labels, allocatable).into_iter().map(|offering| offering.accelerator);
    let labelled = || product(NVIDIA_GPU, labels).map(|_| accelerator(NVIDIA_GPU, labels));
    match offered.max_by_key(|one| one.mig.is_some()).or_else(labelled) {
        Some(Accelerator { card, mig: Some(_), .. }) => format!("{card} MIG"),
        Some(accelerator) => accelerator.to_string(),
        None => format!("{}-CPU", allocatable.get(CPU).map_or(0, |cpus| cpus.to_units())),
    }
}

fn accelerator(resource: &str, labels: &StringMap) -> Accelerator {
    let label = |key: &str| labels.get(key).map(String::as_str);
    if resource == TPU {
        return names::tpu(label(TPU_NAME).unwrap_or_default());
    }
    let of_amd = || label(AMD_MEMORY)?.strip_suffix('G')?.parse::<u32>().ok()?.checked_mul(1024);
    let mebibytes = MEBIBYTES.into_iter().rev().find_map(|key| label(key)?.parse().ok()).or_else(of_amd);
    let mebibytes = mebibytes.or_else(|| names::mebibytes_of_type(label(INSTANCE_TYPE)?));
    let card = product(resource, labels).map_or_else(
        || Accelerator { card: unnamed(resource).to_owned(), ..Accelerator::default() },
        |product| names::accelerator(product, mebibytes),
    );
    let own = resource.trim_end_matches(".shared");
    let replicas = label(&format!("{own}.replicas")).and_then(|replicas| replicas.parse::<u32>().ok());
    let profile = own.strip_prefix("nvidia.com/mig-");
    // The product's suffix is about whole cards only.
    let is_shared = (card.shared && profile.is_none()) || replicas > Some(1) || label(GKE_SHARING).is_some();
    let shared = own != resource || resource.starts_with("amd.com/cpx_") || is_shared;
    Accelerator { shared, ..names::sliced(card, profile.or(label(GKE_PARTITION))) }
}

/// From the most exact source that there is.
fn product<'a>(resource: &str, labels: &'a StringMap) -> Option<&'a str> {
    let domain = resource.split('/').next()?;
    let of_maker = MAKER_NAMES.into_iter().filter(|key| key.contains(domain));
    // Integrated graphics are not what a cloud names.
    let of_cloud = CLOUD_NAMES.into_iter().filter(|_| domain != "gpu.intel.com");
    let named = of_maker.chain(of_cloud).find_map(|key| labels.get(key).filter(|name| !name.is_empty()));
    named.map(String::as_str).or_else(|| accelerator_of_type(labels.get(INSTANCE_TYPE)?, resource))
}

fn unnamed(resource: &str) -> &'static str {
    match resource.split('/').next().unwrap_or_default() {
        _ if resource == NEURON => "Neuron",
        "nvidia.com" => "NVIDIA GPU",
        "amd.com" => "AMD GPU",
        "gpu.intel.com" => "Intel GPU",
        "habana.ai" => "Gaudi",
        _ => "GPU",
    }
}
