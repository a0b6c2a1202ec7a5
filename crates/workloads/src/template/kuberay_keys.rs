//! The keys of a template that the KubeRay API server reads.

use std::collections::BTreeMap;

use berth_k8s::or_default;
use berth_model::{
    StringMap,
    quantity::Quantity,
    resources::{self, CPU, MEMORY, NVIDIA_GPU, Resources},
    taints::Toleration,
    template::{FIELDS, Template},
    words,
};
use serde_json::json;

use super::keys::{KeyFault, Reader, as_json};

const DEFAULT_MEMORY_UNIT: &str = "Gi";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KubeRayKeys {
    pub cpu: u32,
    pub memory: u32,
    /// Empty means `Gi`.
    pub memory_unit: String,
    pub gpu: u32,
    /// Empty means `nvidia.com/gpu`.
    pub gpu_accelerator: String,
    pub extended_resources: BTreeMap<String, u32>,
    pub tolerations: Vec<Toleration>,
    pub node_selector: StringMap,
}

impl KubeRayKeys {
    /// For data that is known to hold a template.
    pub fn read(data: &StringMap) -> Self {
        Self::read_with(&mut Reader::of(data))
    }

    pub(super) fn read_with(keys: &mut Reader) -> Self {
        Self {
            cpu: keys.whole(CPU),
            memory: keys.whole(MEMORY),
            memory_unit: keys.text("memory_unit"),
            gpu: keys.whole("gpu"),
            gpu_accelerator: keys.text("gpu_accelerator"),
            extended_resources: keys.json("extended_resources"),
            tolerations: keys.json("tolerations"),
            node_selector: keys.json("node_selector"),
        }
    }

    pub(super) fn of(template: &Template) -> Self {
        let Template { tolerations, node_selector, resources, .. } = template.clone();
        Self { tolerations, node_selector, ..Self::nearest(&resources) }
    }

    /// KubeRay reads anything but a whole number as 0, so amounts are rounded up. One too large for it is left out.
    pub(super) fn nearest(resources: &Resources) -> Self {
        let mut rest = resources.clone();
        let (memory, memory_unit) = in_largest_unit(rest.remove(MEMORY).unwrap_or_default());
        let whole = |(name, amount): (String, Quantity)| Some((name, u32::try_from(amount.to_units()).ok()?));
        let mut rest: BTreeMap<_, _> = rest.into_iter().filter_map(whole).collect();
        let gpu = rest.keys().find(|name| resources::is_gpu(name)).cloned().and_then(|name| rest.remove_entry(&name));
        let (accelerator, gpu) = gpu.unwrap_or_default();
        Self {
            cpu: rest.remove(CPU).unwrap_or_default(),
            memory,
            memory_unit: memory_unit.to_owned(),
            gpu,
            gpu_accelerator: if accelerator == NVIDIA_GPU { String::new() } else { accelerator },
            extended_resources: rest,
            ..Self::default()
        }
    }

    /// The amounts above zero. Only the unit of memory can make this fail.
    pub(super) fn resources(&self) -> Result<Resources, String> {
        let memory =
            format!("{}{}", self.memory, or_default(&self.memory_unit, DEFAULT_MEMORY_UNIT)).parse::<Quantity>();
        let memory = memory.ok().filter(|memory| memory.is_whole() && self.memory_unit != "m");
        let counts = [(CPU, self.cpu), (or_default(&self.gpu_accelerator, NVIDIA_GPU), self.gpu)].into_iter();
        let counts = counts.chain(self.extended_resources.iter().map(|(name, count)| (name.as_str(), *count)));
        let amounts = counts.map(|(name, count)| (name, Quantity::units(count.into())));
        let amounts = amounts.chain([(MEMORY, memory.ok_or("Use a unit such as Gi or Mi.")?)]);
        Ok(amounts.filter(|(_, amount)| !amount.is_zero()).map(|(name, amount)| (name.to_owned(), amount)).collect())
    }

    /// A key that names a resource which has a key of its own.
    pub(super) fn clash(&self) -> Option<KeyFault> {
        let extended = self.extended_resources.keys().map(|name| ("extended_resources", name));
        let mut names = extended.chain((self.gpu > 0).then_some(("gpu_accelerator", &self.gpu_accelerator)));
        let (key, name) = names.find(|(_, name)| [CPU, MEMORY].contains(&name.as_str()))?;
        Some((key, format!("{name} has a key of its own.")))
    }

    pub fn data(&self) -> StringMap {
        let extended = Some(&self.extended_resources).filter(|extended| !extended.is_empty());
        let always = [
            (CPU, self.cpu.to_string()),
            (MEMORY, self.memory.to_string()),
            ("memory_unit", or_default(&self.memory_unit, DEFAULT_MEMORY_UNIT).to_owned()),
            ("gpu", self.gpu.to_string()),
            ("gpu_accelerator", self.gpu_accelerator.clone()),
            ("extended_resources", json!(extended).to_string()),
        ];
        let if_set = [("tolerations", as_json(&self.tolerations)), ("node_selector", as_json(&self.node_selector))];
        let all = always.into_iter().chain(if_set.into_iter().filter(|(_, text)| !text.is_empty()));
        all.map(|(key, text)| (key.to_owned(), text)).collect()
    }
}

/// How the KubeRay API server 1.7 would use a template otherwise than Berth does.
pub fn unseen_by_kuberay(template: &Template) -> Vec<String> {
    let seen = KubeRayKeys::nearest(&template.resources).resources().unwrap_or_default();
    let amounts =
        template.resources.iter().filter(|(name, amount)| seen.get(*name) != Some(amount)).map(|(name, amount)| {
            let meant = resources::describe_alone(name, *amount);
            match seen.get(name) {
                Some(seen) => format!("KubeRay gives {} in place of {meant}.", resources::describe_alone(name, *seen)),
                None => format!("KubeRay leaves out {meant}."),
            }
        });
    let has_seconds = template.tolerations.iter().any(|one| one.toleration_seconds.is_some());
    let placement =
        [(!template.node_selector.is_empty(), "the node selector"), (has_seconds, "the tolerations' seconds")];
    let placement = placement.into_iter().filter_map(|(is_set, what)| is_set.then_some(what));
    let fields = FIELDS.iter().filter(|field| !field.text(template).is_empty());
    let ignored = words::list(placement.chain(fields.filter_map(|field| field.unseen_by_kuberay)), usize::MAX);
    let narrowed = template.tolerations.iter().filter(|one| one.effect.is_none());
    let narrowed = narrowed.map(|one| format!("KubeRay tolerates {one} only with the effect PreferNoSchedule."));
    amounts.chain((!ignored.is_empty()).then(|| format!("KubeRay ignores {ignored}."))).chain(narrowed).collect()
}

/// A size as a whole number of some unit; rounded up to mebibytes if no unit divides it.
fn in_largest_unit(memory: Quantity) -> (u32, &'static str) {
    const UNITS: [(u64, &str); 6] =
        [(1 << 30, "Gi"), (1_000_000_000, "G"), (1 << 20, "Mi"), (1_000_000, "M"), (1 << 10, "Ki"), (1000, "k")];
    let bytes = memory.to_units().unsigned_abs();
    let mut exact = UNITS.into_iter().filter(|(size, _)| bytes.is_multiple_of(*size));
    let exact = exact.find_map(|(size, unit)| Some((u32::try_from(bytes / size).ok()?, unit)));
    exact.unwrap_or((u32::try_from(bytes.div_ceil(1 << 20)).unwrap_or(u32::MAX), "Mi"))
}
