//! Compute Engine's names: a series, a shape, then the CPUs or the GPUs. `a2-highgpu-4g` has four A100s.

use super::{InstanceType, Provider, cpus, nvidia};

pub(super) const PROVIDER: Provider = Provider {
    group: "karpenter.k8s.gcp",
    prefix: "karpenter.k8s.gcp/instance-",
    labels: &["family", "cpu", "memory", "gpu-name", "gpu-count"],
    parse,
    family,
    usual: &["e2", "n2", "n2d", "n4", "c3", "t2a", "c4a", "g2", "a2", "a3"],
};

fn family(name: &str) -> Vec<String> {
    let (shapes, sizes): (&[&str], &[&str]) = match name {
        "g2" => (&["standard"], &["4", "8", "16", "24", "32", "48", "96"]),
        "a2" | "a3" => (&["highgpu"], &["1g", "2g", "4g", "8g"]),
        "e2" => (&["standard", "highcpu"], &["2", "4", "8", "16", "32"]),
        "t2a" | "t2d" => (&["standard"], &["2", "4", "8", "16", "32", "48"]),
        "c3" => (&["standard", "highmem"], &["4", "8", "22", "44", "88", "176"]),
        "n2" | "n2d" => (&["standard", "highmem"], &["2", "4", "8", "16", "32", "64", "96", "128"]),
        _ => (&["standard", "highmem"], &["2", "4", "8", "16", "32", "64"]),
    };
    shapes.iter().flat_map(|shape| sizes.iter().map(move |size| format!("{name}-{shape}-{size}"))).collect()
}

fn parse(name: &str) -> Option<InstanceType> {
    let mut parts = name.split('-');
    let (series, shape, size) = (parts.next()?, parts.next()?, parts.next()?);
    let number = cpus(size.trim_end_matches('g'))?;
    let (cpus, gibibytes, accelerator) = match (series, shape) {
        ("a2", "highgpu") => (12 * number, 85 * number, Some(nvidia("nvidia-tesla-a100", number))),
        ("a2", "ultragpu") => (12 * number, 170 * number, Some(nvidia("nvidia-a100-80gb", number))),
        ("a3", "highgpu" | "megagpu") => (26 * number, 234 * number, Some(nvidia("nvidia-h100-80gb", number))),
        ("g2", "standard") => {
            (number, 4 * number, Some(nvidia("nvidia-l4", if number % 24 == 0 { number / 12 } else { 1 })))
        }
        _ if series.starts_with(['a', 'g']) => return None,
        (_, "standard") => (number, 4 * number, None),
        (_, "highmem") => (number, 8 * number, None),
        (_, "highcpu") => (number, number * if matches!(series, "e2" | "n1" | "n2" | "n2d") { 1 } else { 2 }, None),
        _ => return None,
    };
    let labels = vec![("family", series.to_owned())];
    Some(InstanceType {
        labels,
        cpus,
        mebibytes: gibibytes << 10,
        pods: 110,
        is_arm: series.ends_with('a'),
        accelerator,
    })
}
