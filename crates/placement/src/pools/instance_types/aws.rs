//! EC2's names: a category, a generation and attributes, then a size. `m6gd.4xlarge` has 16 Graviton CPUs.

use berth_model::resources::NEURON;

use super::{Accelerator, InstanceType, NVIDIA, Provider, cpus};

/// In multiples of `xlarge`, which has four CPUs.
const MULTIPLES: [u32; 9] = [1, 2, 4, 8, 12, 16, 24, 32, 48];

/// The families, the resource, the model, the GiB for each `xlarge`, and the accelerators of each size.
type Accelerated = (&'static [&'static str], &'static str, &'static str, u32, &'static [(u32, u32)]);

const G_SIZES: &[(u32, u32)] = &[(1, 1), (2, 1), (4, 1), (8, 1), (12, 4), (16, 1), (24, 4), (48, 8)];
const ACCELERATED: [Accelerated; 13] = [
    (&["g4dn"], NVIDIA, "t4", 16, &[(1, 1), (2, 1), (4, 1), (8, 1), (12, 4), (16, 1), (24, 8)]),
    (&["g4ad"], "amd.com/gpu", "radeon-pro-v520", 16, &[(1, 1), (2, 1), (4, 1), (8, 2), (16, 4)]),
    (&["g5"], NVIDIA, "a10g", 16, G_SIZES),
    (&["g5g"], NVIDIA, "t4g", 8, &[(1, 1), (2, 1), (4, 1), (8, 1), (16, 2)]),
    (&["g6"], NVIDIA, "l4", 16, G_SIZES),
    (&["g6e"], NVIDIA, "l40s", 32, G_SIZES),
    (&["p3"], NVIDIA, "v100", 30, &[(2, 1), (8, 4), (16, 8)]),
    (&["p4d", "p4de"], NVIDIA, "a100", 48, &[(24, 8)]),
    (&["p5"], NVIDIA, "h100", 42, &[(4, 1), (48, 8)]),
    (&["p5e", "p5en"], NVIDIA, "h200", 42, &[(48, 8)]),
    (&["p6-b200"], NVIDIA, "b200", 42, &[(48, 8)]),
    (&["inf2"], NEURON, "inferentia2", 16, &[(1, 1), (8, 1), (24, 6), (48, 12)]),
    (&["trn1", "trn1n"], NEURON, "trainium", 16, &[(2, 1), (32, 16)]),
];

pub(super) const fn provider(group: &'static str, prefix: &'static str) -> Provider {
    Provider {
        group,
        prefix,
        labels: &[
            "category",
            "family",
            "generation",
            "size",
            "cpu",
            "memory",
            "gpu-name",
            "gpu-manufacturer",
            "gpu-count",
        ],
        parse,
        family,
        usual: &[
            "m7i", "c7i", "r7i", "m6i", "c6i", "r6i", "m5", "c5", "r5", "m4", "c4", "r4", "t3", "i4i", "x2idn", "m8g",
            "c8g", "r8g", "m7g", "c7g", "r7g", "m6g", "c6g", "r6g", "t4g", "g4dn", "g4ad", "g5", "g5g", "g6", "g6e",
            "p3", "p4d", "p5", "p5en", "p6-b200", "inf2", "trn1",
        ],
    }
}

struct Family<'a> {
    category: &'a str,
    generation: u32,
    is_arm: bool,
    accelerated: Option<Accelerated>,
    /// In multiples of `xlarge`.
    largest: u32,
}

impl<'a> Family<'a> {
    fn named(name: &'a str) -> Option<Self> {
        let (category, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let attributes = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let generation = rest.strip_suffix(attributes)?.parse().ok()?;
        let is_arm = attributes.starts_with('g') || name == "a1";
        let accelerated = ACCELERATED.into_iter().find(|(families, ..)| families.contains(&name));
        let largest = match (category, generation) {
            _ if accelerated.is_some() => accelerated?.4.last()?.0,
            ("t", _) => 2,
            _ if attributes.ends_with("flex") => 16,
            ("x" | "i", _) => {
                if is_arm {
                    16
                } else {
                    32
                }
            }
            (_, ..=4) => {
                if category == "c" {
                    8
                } else {
                    16
                }
            }
            (_, 5) => 24,
            (_, 6 | 7) if is_arm => 16,
            (_, 6) if attributes.starts_with('i') => 32,
            _ => 48,
        };
        Some(Self { category, generation, is_arm, accelerated, largest })
    }
}

fn family(name: &str) -> Vec<String> {
    let Some(family) = Family::named(name) else { return Vec::new() };
    let multiples = MULTIPLES.into_iter().filter(|multiple| *multiple <= family.largest);
    let sizes = multiples.map(|multiple| if multiple == 1 { "xlarge".to_owned() } else { format!("{multiple}xlarge") });
    ["large".to_owned()].into_iter().chain(sizes).map(|size| format!("{name}.{size}")).collect()
}

fn parse(name: &str) -> Option<InstanceType> {
    let (family_name, size) = name.split_once('.')?;
    let Family { category, generation, is_arm, accelerated, largest } = Family::named(family_name)?;
    // In eighths of a CPU: the smallest sizes halve only their memory.
    let eighths = match size {
        "nano" => 1,
        "micro" => 2,
        "small" => 4,
        "medium" => 8,
        "large" => 16,
        "xlarge" => 32,
        "metal" => 32 * largest,
        _ => 32 * cpus(size.strip_suffix("xlarge").or_else(|| size.strip_prefix("metal-")?.strip_suffix("xl"))?)?,
    };
    let cpus = (eighths / 8).max(if category == "t" { 2 } else { 1 });
    let (gibibytes, accelerator) = match (accelerated, category) {
        (Some((_, resource, model, gibibytes, sizes)), _) => {
            let &(_, count) = sizes.iter().find(|(multiple, _)| multiple * 4 == cpus)?;
            (gibibytes, Some(Accelerator { resource, model, count }))
        }
        (_, "a" | "c") => (8, None),
        (_, "m" | "t" | "h" | "im") => (16, None),
        (_, "r" | "i" | "z" | "d") => (32, None),
        (_, "x") => (64, None),
        _ => return None,
    };
    let pods = match cpus {
        ..=1 => 8,
        2 => 29,
        3..=8 => 58,
        9..=63 => 234,
        _ => 737,
    };
    let labels =
        [("category", category), ("family", family_name), ("size", size)].map(|(end, value)| (end, value.to_owned()));
    let labels = labels.into_iter().chain([("generation", generation.to_string())]).collect();
    Some(InstanceType { labels, cpus, mebibytes: eighths * gibibytes * 32, pods, is_arm, accelerator })
}
