//! Numbers as people type them into a form.

use crate::{
    limits::{MOST_REPLICAS, beyond},
    names::require,
    quantity::Quantity,
    resources::{self, CPU},
};

/// Kubernetes and KubeRay keep counts in 32-bit signed integers.
const LARGEST_COUNT: u32 = i32::MAX.unsigned_abs();

pub(crate) fn parse_count(text: &str) -> Result<u32, String> {
    let count = text.trim().parse::<u64>().map_err(|_| "Enter a whole number, 0 or more.")?;
    u32::try_from(count).ok().filter(|count| *count <= LARGEST_COUNT).ok_or_else(|| "That is too many.".to_owned())
}

pub fn parse_replicas(text: &str) -> Result<u32, String> {
    let replicas = parse_count(text)?;
    require(replicas <= MOST_REPLICAS, &format!("That is {}.", beyond(MOST_REPLICAS, "replicas"))).map(|()| replicas)
}

/// In seconds, from text like `90m`, `12 hours` or `1d 12h`. A bare number means hours.
pub(crate) fn parse_duration(text: &str) -> Result<u32, &'static str> {
    const UNITS: [(&str, u32); 5] =
        [("hours", 3_600), ("hrs", 3_600), ("minutes", 60), ("days", 86_400), ("seconds", 1)];
    let mut rest = text.trim();
    let mut total = Some(0_u32);
    while total.is_some() && !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let is_bare = unit.trim().is_empty() && number != text.trim();
        let unit = UNITS.into_iter().find(|(name, _)| !is_bare && name.starts_with(unit.trim()));
        let part = number.parse::<u32>().ok().zip(unit).and_then(|(number, (_, seconds))| number.checked_mul(seconds));
        (total, rest) = (total.zip(part).and_then(|(total, part)| total.checked_add(part)), after);
    }
    total.filter(|total| (1..=LARGEST_COUNT).contains(total)).ok_or("Enter a time, like 90m, 12h or 3d.")
}

/// An amount of any resource, 0 included.
pub fn parse_amount(resource: &str, text: &str) -> Result<Quantity, String> {
    match resource {
        _ if text.trim() == "0" => Ok(Quantity::ZERO),
        CPU => parse_cpu(text),
        _ if resources::is_bytes(resource) => parse_memory(text),
        _ => parse_count(text).map(|count| Quantity::units(count.into())),
    }
}

/// Text that [`parse_amount`] reads as this amount.
pub fn print_amount(resource: &str, amount: Quantity) -> String {
    let text = amount.to_string();
    let would_mean_gibibytes =
        resources::is_bytes(resource) && !amount.is_zero() && text.ends_with(|c: char| c.is_ascii_digit());
    match resource {
        _ if would_mean_gibibytes => format!("{}.{:03}k", amount.to_units() / 1000, amount.to_units() % 1000),
        _ if resource != CPU && !resources::is_bytes(resource) => amount.to_units().to_string(),
        _ => text,
    }
}

fn parse_cpu(text: &str) -> Result<Quantity, String> {
    let cpu: Quantity = text.parse().map_err(|_| "Enter cores, like 2, 0.5 or 500m.")?;
    require(cpu >= Quantity::millis(1), "Enter at least 1m, a thousandth of a core.")?;
    require(cpu <= Quantity::units(LARGEST_COUNT.into()), "That is too many.")?;
    Ok(cpu.as_stored())
}

/// A bare number means GiB, as it does in KubeRay's templates. `4 GiB` and `4GB` are understood too.
pub(crate) fn parse_memory(text: &str) -> Result<Quantity, String> {
    let text = text.replace(' ', "");
    let is_bare = text.ends_with(|c: char| c.is_ascii_digit());
    let quantity = match text.strip_suffix("iB") {
        _ if is_bare => format!("{text}Gi"),
        Some(stem) => format!("{stem}i"),
        None => text.strip_suffix('B').filter(|stem| stem.ends_with(['M', 'G', 'T'])).unwrap_or(&text).to_owned(),
    };
    let memory: Quantity = quantity.parse().map_err(|_| "Enter GiB, like 4 or 1.5, or a size like 512Mi.")?;
    require(!text.ends_with('m'), "A lowercase m means thousandths of a byte. For mebibytes write Mi.")?;
    require(memory >= Quantity::mebibytes(1), "Enter at least 1Mi.")?;
    require(memory <= Quantity::mebibytes(LARGEST_COUNT), "That is too much. A bare number means GiB.")?;
    Ok(if memory.is_whole() { memory } else { Quantity::mebibytes(whole_mebibytes(memory)) })
}

/// `0.1` GiB is no whole number of bytes, and Kubernetes warns about those.
fn whole_mebibytes(memory: Quantity) -> u32 {
    u32::try_from(memory.to_units().unsigned_abs().div_ceil(1 << 20)).unwrap_or(LARGEST_COUNT)
}
