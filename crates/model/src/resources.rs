//! Resource names, and amounts of them in plain words.

use std::collections::BTreeMap;

use crate::quantity::Quantity;

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const EPHEMERAL_STORAGE: &str = "ephemeral-storage";
pub const PODS: &str = "pods";
pub const NVIDIA_GPU: &str = "nvidia.com/gpu";
pub const TPU: &str = "google.com/tpu";
pub const NEURON: &str = "aws.amazon.com/neuron";

/// Amounts by resource name.
pub type Resources = BTreeMap<String, Quantity>;

pub fn is_gpu(resource: &str) -> bool {
    resource.ends_with("/gpu")
}

/// A GPU, a part of one, or another maker's chip for the same work.
pub fn is_accelerator(resource: &str) -> bool {
    const STARTS: [&str; 3] = ["nvidia.com/gpu.", "nvidia.com/mig-", "amd.com/cpx_"];
    const OTHERS: [&str; 5] = [TPU, NEURON, "gpu.intel.com/i915", "gpu.intel.com/xe", "habana.ai/gaudi"];
    is_gpu(resource) || STARTS.iter().any(|start| resource.starts_with(start)) || OTHERS.contains(&resource)
}

pub fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with("hugepages-")
}

/// A resource that a device plugin or an admin advertises. It comes in whole numbers and is never overcommitted.
pub fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/") && !resource.starts_with("requests.")
}

pub fn is_bytes(resource: &str) -> bool {
    resource == MEMORY || resource == EPHEMERAL_STORAGE || is_huge_pages(resource)
}

/// One amount as people say it: `0.5 CPU`, `64 GiB`, `2 GPUs`, `4 vpc.amazonaws.com/efa`.
pub fn describe(resource: &str, amount: Quantity) -> String {
    match resource {
        CPU => format!("{} CPU", thousandths(amount.to_millis().into())),
        MEMORY => describe_bytes(amount),
        PODS => crate::words::count(amount.to_units(), "pod"),
        NVIDIA_GPU => crate::words::count(amount.to_units(), "GPU"),
        _ if is_bytes(resource) => format!("{} {resource}", describe_bytes(amount)),
        _ => format!("{amount} {resource}"),
    }
}

/// Rounded down to whole cores or whole units of bytes, unless there are fewer than ten. For what is free, and totals.
pub fn rounded(resource: &str, amount: Quantity) -> Quantity {
    let units = [40, 30, 20].map(|shift| Quantity::units(1 << shift));
    let unit =
        if is_bytes(resource) { units.into_iter().find(|unit| amount >= *unit) } else { Some(Quantity::units(1)) };
    let whole = unit.and_then(|unit| Some(unit * amount.holds(unit).filter(|count| (10..u32::MAX).contains(count))?));
    whole.unwrap_or(amount)
}

/// As [`describe`], for an amount that stands alone in a sentence, where `64 GiB` would not say of what.
pub fn describe_alone(resource: &str, amount: Quantity) -> String {
    describe(resource, amount) + if resource == MEMORY { " of memory" } else { "" }
}

/// Several amounts, CPU and memory first: `8 CPU · 64 GiB · 1 GPU`.
pub fn describe_all(resources: &Resources) -> String {
    let mut amounts: Vec<_> = resources.iter().collect();
    amounts.sort_by_key(|(name, _)| rank(name));
    amounts.into_iter().map(|(name, amount)| describe(name, *amount)).collect::<Vec<_>>().join(" · ")
}

/// Sorts CPU first, then memory, then GPUs.
pub fn rank(resource: &str) -> [bool; 3] {
    [resource != CPU, resource != MEMORY, !is_accelerator(resource)]
}

fn describe_bytes(amount: Quantity) -> String {
    let bytes = i128::from(amount.to_units());
    let units = [(40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|(shift, _)| bytes.abs() >> shift > 0) {
        Some((shift, unit)) => format!("{} {unit}", thousandths(((bytes * 100) >> shift) * 10)),
        None => crate::words::count(bytes, "byte"),
    }
}

fn thousandths(value: i128) -> String {
    let sign = if value < 0 { "-" } else { "" };
    let text = format!("{sign}{}.{:03}", value.abs() / 1000, value.abs() % 1000);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
