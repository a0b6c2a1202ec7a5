//! What Spark's processes ask of a node. A pod's memory is the JVM's heap and an overhead, in whole mebibytes.

use berth_k8s::{BadField, Requirements};
use berth_model::{
    layers::ResourceKey,
    quantity::Quantity,
    resources::{self, CPU, MEMORY},
};
use serde_json::{Value, json};

use super::{Process, number, read, setting, settings};

const DEFAULT_HEAP: u64 = 1_024;
/// Spark does not start with less.
const LEAST_HEAP: u64 = 450;
const LEAST_OVERHEAD: u64 = 384;
const MEBIBYTE: u64 = 1 << 20;

/// What a process needs beside its heap.
struct Overhead {
    given: Option<u64>,
    factor: f64,
    least: u64,
    /// An executor's memory off the heap, and Python's.
    more: u64,
}

/// Whether a field or a setting of this name bears on a size.
pub(super) fn reads(key: &str) -> bool {
    const AMOUNTS: [&str; 12] = [
        "amount",
        "coreLimit",
        "coreRequest",
        "cores",
        "enabled",
        "memory",
        "memoryLimit",
        "memoryOverhead",
        "memoryOverheadFactor",
        "minMemoryOverhead",
        "size",
        "vendor",
    ];
    let is_variable = key.contains("Env.");
    !is_variable && key.rsplit('.').next().is_some_and(|last| AMOUNTS.contains(&last))
}

/// Spark overwrites a pod template's request for CPU, and its memory.
pub(super) fn give_own(process: Process, object: &Value, size: &mut Requirements) -> Result<(), BadField> {
    let Requirements { requests, limits } = size;
    requests.retain(|name, _| name != CPU && name != MEMORY);
    limits.remove(MEMORY);
    let amount = |field: &str, key: &str| read(object, &process.at(field), &process.conf(key), quantity);
    let request = amount("/coreRequest", "kubernetes.{}.request.cores")?.or(amount("/cores", "{}.cores")?);
    requests.extend(request.map(|cores| (CPU.to_owned(), cores)));
    limits.extend(amount("/coreLimit", "kubernetes.{}.limit.cores")?.map(|cores| (CPU.to_owned(), cores)));
    if let Some(heap) = read(object, &process.at("/memory"), &process.conf("{}.memory"), mebibytes)? {
        requests.insert(MEMORY.to_owned(), Overhead::of(process, object)?.total(heap));
    }
    // The operator reads this one itself, and takes Kubernetes' units too.
    let limit = read(object, &process.at("/memoryLimit"), "", |text| {
        let binary = text.trim_end_matches('b').strip_suffix(['k', 'm', 'g', 't', 'p']);
        quantity(&binary.map_or_else(|| text.to_owned(), |_| text.trim_end_matches('b').to_uppercase() + "i"))
    })?;
    limits.extend(limit.map(|limit| (MEMORY.to_owned(), limit)));

    let prefix = process.conf("{}.resource.");
    for (key, vendor) in settings(object, &prefix) {
        let Some(device) = key.strip_suffix(".vendor") else { continue };
        let count = number(object, "", &format!("{prefix}{device}.amount"))?;
        limits.extend(count.map(|count| (format!("{vendor}/{device}"), Quantity::units(count.into()))));
    }
    let name = process.field(object, "gpu").and_then(|gpu| gpu["name"].as_str()).filter(|name| !name.is_empty());
    let count = number(object, &process.at("/gpu/quantity"), "")?.filter(|count| *count > 0);
    limits.extend(name.zip(count).map(|(name, count)| (name.to_owned(), Quantity::units(count.into()))));
    Ok(())
}

pub(super) fn give_defaults(process: Process, object: &Value, size: &mut Requirements) -> Result<(), BadField> {
    size.requests.entry(CPU.to_owned()).or_insert(Quantity::units(1));
    let memory = *size.requests.entry(MEMORY.to_owned()).or_insert(Overhead::of(process, object)?.total(DEFAULT_HEAP));
    size.limits.entry(MEMORY.to_owned()).or_insert(memory);
    Ok(())
}

/// Spark has fields for CPU, memory and one kind of device. This gives the names of the rest.
pub(crate) fn drop_inexpressible(size: &mut Requirements) -> Vec<String> {
    let device = size.limits.keys().find(|name| resources::is_extended(name)).cloned();
    let has_field = |name: &String| name == CPU || name == MEMORY || device.as_ref() == Some(name);
    size.requests.retain(|name, _| has_field(name));
    size.limits.extract_if(.., |name, _| !has_field(name)).map(|(name, _)| name).collect()
}

impl Process {
    /// The field that gives the pod an amount, and its value. A request and its limit may share one.
    pub(crate) fn spell(self, object: &Value, key: ResourceKey, amount: Quantity) -> Option<(&'static str, Value)> {
        let has_request = self.field(object, "coreRequest").is_some()
            || setting(object, &self.conf("kubernetes.{}.request.cores")).is_some();
        let whole_mebibytes = u64::try_from(amount.to_units()).ok()? / MEBIBYTE;
        let heap = json!(format!("{}m", Overhead::of(self, object).ok()?.heap_within(whole_mebibytes)));
        Some(match key {
            // This also lets it run as many tasks.
            ResourceKey::Request(CPU) if amount.is_whole() && !has_request => ("cores", json!(amount.to_units())),
            ResourceKey::Request(CPU) => ("coreRequest", json!(amount.to_string())),
            ResourceKey::Limit(CPU) => ("coreLimit", json!(amount.to_string())),
            ResourceKey::Request(MEMORY) => ("memory", heap),
            ResourceKey::Limit(MEMORY) => ("memoryLimit", json!(format!("{whole_mebibytes}m"))),
            device => ("gpu", json!({ "name": device.resource(), "quantity": amount.to_units() })),
        })
    }
}

impl Overhead {
    fn of(process: Process, object: &Value) -> Result<Self, BadField> {
        let factor = |field: &str, key: &str| {
            let parse = |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
            read(object, field, key, |text| parse(text).ok_or("it is not a factor, such as 0.1"))
        };
        // The file's name tells Spark the language. It is never told `spec.type`.
        let file = object["spec"]["mainApplicationFile"].as_str().unwrap_or_default();
        let is_python = file.ends_with(".py");
        let usual = if is_python || file.ends_with(".R") || file.ends_with(".r") { 0.4 } else { 0.1 };
        let own = factor("", &process.conf("{}.memoryOverheadFactor"))?;
        let shared = factor("/spec/memoryOverheadFactor", "spark.kubernetes.memoryOverheadFactor")?;

        let off_heap = read(object, "", "spark.memory.offHeap.size", |text| java_bytes(text, 1))?
            .filter(|_| setting(object, "spark.memory.offHeap.enabled") == Some("true"));
        let python = read(object, "", "spark.executor.pyspark.memory", mebibytes)?.filter(|_| is_python);
        let more = off_heap.unwrap_or(0) / MEBIBYTE + python.unwrap_or(0);
        Ok(Self {
            given: read(object, &process.at("/memoryOverhead"), &process.conf("{}.memoryOverhead"), mebibytes)?,
            factor: own.or(shared).unwrap_or(usual),
            least: read(object, "", &process.conf("{}.minMemoryOverhead"), mebibytes)?.unwrap_or(LEAST_OVERHEAD),
            more: if process == Process::Executor { more } else { 0 },
        })
    }

    fn beside(&self, heap: u64) -> u64 {
        let computed = ((self.factor * heap as f64) as u64).max(self.least);
        self.given.unwrap_or(computed).saturating_add(self.more)
    }

    fn total(&self, heap: u64) -> Quantity {
        Quantity::mebibytes(heap.saturating_add(self.beside(heap)).try_into().unwrap_or(u32::MAX))
    }

    /// The largest heap with which the pod takes no more than `total`.
    fn heap_within(&self, total: u64) -> u64 {
        let (mut fits, mut is_over) = (LEAST_HEAP, total + 1);
        while fits + 1 < is_over {
            let heap = fits.midpoint(is_over);
            *(if heap.saturating_add(self.beside(heap)) <= total { &mut fits } else { &mut is_over }) = heap;
        }
        fits
    }
}

fn quantity(text: &str) -> Result<Quantity, &'static str> {
    text.parse().ok().filter(|amount| *amount >= Quantity::ZERO).ok_or("it is not an amount, such as 2 or 500m")
}

fn mebibytes(text: &str) -> Result<u64, &'static str> {
    java_bytes(text, MEBIBYTE).map(|bytes| bytes / MEBIBYTE)
}

/// Every unit is binary. `bare` is that of a number without one.
fn java_bytes(text: &str, bare: u64) -> Result<u64, &'static str> {
    let text = text.to_lowercase();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = ["k", "m", "g", "t", "p"].iter().position(|letter| unit.strip_suffix('b').unwrap_or(unit) == *letter);
    let unit = match unit {
        "" => Some(bare),
        "b" => Some(1),
        _ => power.map(|power| 1 << (10 * (power + 1))),
    };
    let bytes = number.parse::<u64>().ok().zip(unit).and_then(|(number, unit)| number.checked_mul(unit));
    bytes.ok_or("Spark takes a whole number and one of Java's units, as in 512m or 2g")
}
