//! Azure's names: a family, the CPUs and features, then a version. `Standard_E16ps_v5` has 16 Arm CPUs and much memory.

use super::{InstanceType, Provider, cpus, nvidia};

/// The name, the GiB, the model and the GPUs.
const ACCELERATED: [(&str, u32, &str, u32); 17] = [
    ("NC4as_T4_v3", 28, "T4", 1),
    ("NC8as_T4_v3", 56, "T4", 1),
    ("NC16as_T4_v3", 110, "T4", 1),
    ("NC64as_T4_v3", 440, "T4", 4),
    ("NC6s_v3", 112, "V100", 1),
    ("NC12s_v3", 224, "V100", 2),
    ("NC24s_v3", 448, "V100", 4),
    ("NV36ads_A10_v5", 440, "A10", 1),
    ("NV72ads_A10_v5", 880, "A10", 2),
    ("NC24ads_A100_v4", 220, "A100", 1),
    ("NC48ads_A100_v4", 440, "A100", 2),
    ("NC96ads_A100_v4", 880, "A100", 4),
    ("ND96asr_v4", 900, "A100", 8),
    ("ND96amsr_A100_v4", 1900, "A100", 8),
    ("NC40ads_H100_v5", 320, "H100", 1),
    ("NC80adis_H100_v5", 640, "H100", 2),
    ("ND96isr_H100_v5", 1900, "H100", 8),
];

pub(super) const PROVIDER: Provider = Provider {
    group: "karpenter.azure.com",
    prefix: "karpenter.azure.com/sku-",
    labels: &["name", "family", "version", "cpu", "memory", "gpu-name", "gpu-manufacturer", "gpu-count"],
    parse,
    family,
    usual: &["D", "E", "F", "N"],
};

fn family(name: &str) -> Vec<String> {
    if name == "N" {
        return ACCELERATED.map(|(name, ..)| format!("Standard_{name}")).into();
    }
    let series = [("s_v5", 96), ("s_v6", 128), ("s_v4", 64), ("s_v3", 64), ("ps_v5", 64)];
    let series = if name == "F" { &[("s_v2", 72)][..] } else { &series };
    let sizes = |&(series, largest)| {
        let sizes = [2, 4, 8, 16, 32, 48].into_iter().chain([largest]);
        sizes.map(move |cpus| format!("Standard_{name}{cpus}{series}"))
    };
    series.iter().flat_map(sizes).collect()
}

fn parse(name: &str) -> Option<InstanceType> {
    let short = name.strip_prefix("Standard_")?;
    let (family, rest) = short.split_at(short.find(|c: char| c.is_ascii_digit())?);
    let features = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let cpus = cpus(rest.strip_suffix(features)?)?;
    let version = features.rsplit_once("_v").map_or("1", |(_, version)| version);
    let has = |feature| features.split('_').next().is_some_and(|features| features.contains(feature));
    let accelerated = ACCELERATED.into_iter().find(|(own, ..)| *own == short);
    let gibibytes = match family {
        "F" => cpus * 2,
        "D" | "B" => cpus * if has('l') { 2 } else { 4 },
        "E" | "L" => cpus * 8,
        _ => accelerated?.1,
    };
    let labels = [("name", name), ("family", family.get(..1)?), ("version", version)]
        .map(|(end, value)| (end, value.to_owned()));
    let accelerator = accelerated.map(|(_, _, model, count)| nvidia(model, count));
    Some(InstanceType {
        labels: labels.into(),
        cpus,
        mebibytes: gibibytes << 10,
        pods: 110,
        is_arm: has('p'),
        accelerator,
    })
}
