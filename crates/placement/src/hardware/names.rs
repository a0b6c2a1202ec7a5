//! From what vendors call a card to what people do: `NVIDIA-H100-80GB-HBM3`, `nvidia-h100-80gb` and `h100` are one.

use berth_model::accelerator::Accelerator;
use itertools::Itertools;

/// Makers, brands, sockets and kinds of memory, each perhaps with a number.
const NOISE: [&str; 11] =
    ["NVIDIA", "TESLA", "GEFORCE", "AMD", "INSTINCT", "SXM", "PCIE", "OAM", "HBM", "MEGA", "GENERATION"];

/// The cards that are sold in one size only.
const SIZES: [(&str, u32); 9] = [
    ("T4", 16),
    ("T4G", 16),
    ("L4", 24),
    ("A10", 24),
    ("A10G", 24),
    ("L40", 48),
    ("L40S", 48),
    ("H200", 141),
    ("B200", 180),
];

/// For the others, by how the name of an instance type begins.
const SIZES_OF_TYPES: [(&str, u32); 9] = [
    ("p3.", 16),
    ("p4d.", 40),
    ("p4de.", 80),
    ("p5.", 80),
    ("a2-highgpu-", 40),
    ("a2-megagpu-", 40),
    ("Standard_ND96asr_", 40),
    ("Standard_ND96amsr_", 80),
    ("Standard_ND96isr_H100", 80),
];

/// The sizes in which cards are sold. A driver reports less, since error correction takes some.
const ADVERTISED: [u32; 14] = [8, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 180, 192, 288];

const TPUS: [(&str, &str); 2] = [("v5-lite", "v5e"), ("v5lite", "v5e")];

/// `product` may end in a MIG profile and in `SHARED`, as NVIDIA's operator writes it.
pub(super) fn accelerator(product: &str, mebibytes: Option<u32>) -> Accelerator {
    let mut found = Accelerator::default();
    let upper = product.to_uppercase();
    let (mut words, mut card) = (upper.split(['-', '_', ' ']).filter(|word| !word.is_empty()), Vec::new());
    while let Some(word) = words.next() {
        let stem = word.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        match word.strip_suffix("GB").and_then(|number| number.parse().ok()) {
            Some(gigabytes) => found.gigabytes = Some(gigabytes),
            None if word == "MIG" => found.mig = words.next().map(str::to_lowercase),
            None if word == "SHARED" => found.shared = true,
            None if NOISE.contains(&stem) => {}
            None if stem.len() > 3 => card.push(capitalized(word)),
            None => card.push(word.to_owned()),
        }
    }
    found.card = if card.is_empty() { upper.clone() } else { card.join(" ") };
    let usual = SIZES.into_iter().find(|(card, _)| *card == found.card).map(|(_, gigabytes)| gigabytes);
    found.gigabytes = found.gigabytes.or(mebibytes.map(advertised)).or(usual);
    let profile = found.mig.take();
    sliced(found, profile.as_deref())
}

pub(super) fn mebibytes_of_type(name: &str) -> Option<u32> {
    SIZES_OF_TYPES.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, gigabytes)| gigabytes << 10)
}

/// The slice of `card` with this MIG profile, if there is one.
pub(super) fn sliced(card: Accelerator, profile: Option<&str>) -> Accelerator {
    let Some(profile) = profile else { return card };
    let gigabytes = profile.split_once("gb").and_then(|(start, _)| start.rsplit('.').next()?.parse().ok());
    Accelerator { gigabytes, mig: Some(profile.to_owned()), ..card }
}

/// From GKE's `tpu-v5-lite-podslice` or `tpu7x`.
pub(super) fn tpu(name: &str) -> Accelerator {
    let parts = name.trim_start_matches("tpu").split('-');
    let version = parts.filter(|part| !["", "podslice", "slice", "device"].contains(part)).join("-");
    let version = TPUS.into_iter().find(|(long, _)| *long == version).map_or(version.as_str(), |(_, short)| short);
    Accelerator { card: format!("TPU {version}").trim_end().to_owned(), ..Accelerator::default() }
}

fn advertised(mebibytes: u32) -> u32 {
    let reported = mebibytes.div_ceil(1024);
    let is_just_above = |size: &u32| (reported..=reported + reported / 15).contains(size);
    // H100 NVL has 94, which is no 96.
    ADVERTISED.into_iter().find(is_just_above).filter(|_| reported != 94).unwrap_or(reported)
}

fn capitalized(word: &str) -> String {
    word.chars().take(1).chain(word.chars().skip(1).flat_map(char::to_lowercase)).collect()
}
