//! A compute template in a ConfigMap, in KubeRay's format.

use std::collections::BTreeMap;

use berth_model::{
    StringMap,
    names::{self, Checked},
    quantity::Quantity,
    resources::{self, CPU, EPHEMERAL_STORAGE, MEMORY, NVIDIA_GPU},
    taints::Toleration,
    template::{BrokenTemplate, Template},
};
use berth_placement::api::{ConfigMap, Kind};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// KubeRay reads a fraction in `cpu` as 0, so `cpu` is rounded up and the fraction has a key of its own.
const EXACT_CPU: &str = "berth.cpu";
const DEFAULT_MEMORY_UNIT: &str = "Gi";

/// The ConfigMap's keys, one field each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredTemplate {
    pub name: String,
    pub cpu: u32,
    pub exact_cpu: Option<Quantity>,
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

/// The template in a ConfigMap.
pub fn read(config_map: &ConfigMap) -> Result<Template, BrokenTemplate> {
    StoredTemplate::read(config_map)?.template()
}

impl StoredTemplate {
    pub fn read(config_map: &ConfigMap) -> Result<Self, BrokenTemplate> {
        let keys = Keys(config_map);
        Ok(Self {
            name: config_map.metadata.name.clone(),
            cpu: keys.whole("cpu")?,
            exact_cpu: keys.parse(EXACT_CPU, str::parse)?,
            memory: keys.whole("memory")?,
            memory_unit: keys.text("memory_unit").to_owned(),
            gpu: keys.whole("gpu")?,
            gpu_accelerator: keys.text("gpu_accelerator").to_owned(),
            extended_resources: keys.json("extended_resources")?,
            tolerations: keys.json("tolerations")?,
            node_selector: keys.json("node_selector")?,
        })
    }

    /// What the keys mean, if pods can be made from them.
    pub fn template(&self) -> Result<Template, BrokenTemplate> {
        let broken = |key: &str, cause: String| BrokenTemplate { name: self.name.clone(), key: key.to_owned(), cause };
        self.checks().try_for_each(|(key, checked)| checked.map_err(|cause| broken(key, cause)))?;
        let memory = format!("{}{}", self.memory, or(&self.memory_unit, DEFAULT_MEMORY_UNIT)).parse::<Quantity>();
        let memory = memory.ok().filter(|memory| memory.is_whole() && self.memory_unit != "m");
        let memory = memory.ok_or_else(|| broken("memory_unit", "Use a unit such as Gi or Mi.".to_owned()))?;
        // A tool that knows only `cpu` may have changed it since, and then `cpu` is right.
        let cpu = self.exact_cpu.filter(|exact| exact.to_units() == i64::from(self.cpu));
        let cpu = cpu.unwrap_or(Quantity::units(self.cpu.into()));

        let devices = self.extended_resources.iter().map(|(name, count)| (name.as_str(), *count));
        let devices = [(or(&self.gpu_accelerator, NVIDIA_GPU), self.gpu)].into_iter().chain(devices);
        let devices =
            devices.filter(|(_, count)| *count > 0).map(|(name, count)| (name, Quantity::units(count.into())));
        let resources = [(CPU, cpu), (MEMORY, memory)].into_iter().chain(devices);
        Ok(Template {
            name: self.name.clone(),
            resources: resources.map(|(name, amount)| (name.to_owned(), amount)).collect(),
            node_selector: self.node_selector.clone(),
            tolerations: self.tolerations.clone(),
        })
    }

    fn checks(&self) -> impl Iterator<Item = (&'static str, Checked)> {
        let above_zero =
            |amount| if amount > 0 { Ok(()) } else { Err("It must be a whole number above 0.".to_owned()) };
        let about = |subject: &str, checked: Checked| checked.map_err(|advice| format!("{subject}: {advice}"));
        let fixed = [
            ("cpu", above_zero(self.cpu)),
            ("memory", above_zero(self.memory)),
            (
                "gpu_accelerator",
                if self.gpu > 0 { names::device(or(&self.gpu_accelerator, NVIDIA_GPU)) } else { Ok(()) },
            ),
        ];
        let extended = self.extended_resources.keys().map(move |name| {
            let is_native = name == EPHEMERAL_STORAGE || resources::is_huge_pages(name);
            ("extended_resources", about(name, if is_native { Ok(()) } else { names::device(name) }))
        });
        let tolerations = self.tolerations.iter().map(move |one| ("tolerations", about(&one.to_string(), one.check())));
        let selector = self.node_selector.iter().map(move |(key, value)| {
            ("node_selector", about(key, names::label_key(key).and_then(|()| names::label_value(value))))
        });
        fixed.into_iter().chain(extended).chain(tolerations).chain(selector)
    }

    pub fn config_map(&self, namespace: &str) -> Value {
        let extended = Some(&self.extended_resources).filter(|extended| !extended.is_empty());
        let always = [
            ("name", self.name.clone()),
            ("namespace", namespace.to_owned()),
            ("cpu", self.cpu.to_string()),
            ("memory", self.memory.to_string()),
            ("memory_unit", or(&self.memory_unit, DEFAULT_MEMORY_UNIT).to_owned()),
            ("gpu", self.gpu.to_string()),
            ("gpu_accelerator", self.gpu_accelerator.clone()),
            ("extended_resources", json!(extended).to_string()),
        ];
        let if_set = [
            (!self.tolerations.is_empty()).then(|| ("tolerations", json!(self.tolerations).to_string())),
            (!self.node_selector.is_empty()).then(|| ("node_selector", json!(self.node_selector).to_string())),
            self.exact_cpu.map(|cpu| (EXACT_CPU, cpu.to_string())),
        ];
        let (label, value) = Kind::TEMPLATE_LABEL;
        json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {
                "name": self.name,
                "namespace": namespace,
                "labels": { label: value, "ray.io/compute-template": self.name },
            },
            "data": always.into_iter().chain(if_set.into_iter().flatten()).collect::<Value>(),
        })
    }
}

impl From<&Template> for StoredTemplate {
    fn from(template: &Template) -> Self {
        let whole = |amount: Quantity| u32::try_from(amount.to_units()).unwrap_or(u32::MAX);
        let mut rest = template.resources.clone();
        let cpu = rest.remove(CPU).unwrap_or_default();
        let (memory, memory_unit) = in_largest_unit(rest.remove(MEMORY).unwrap_or_default());
        let gpu = rest.keys().find(|name| resources::is_gpu(name)).cloned().and_then(|name| rest.remove_entry(&name));
        let (accelerator, gpu) = gpu.unwrap_or_default();
        Self {
            name: template.name.clone(),
            cpu: whole(cpu),
            exact_cpu: Some(cpu).filter(|cpu| !cpu.is_whole()),
            memory,
            memory_unit: memory_unit.to_owned(),
            gpu: whole(gpu),
            gpu_accelerator: if accelerator == NVIDIA_GPU { String::new() } else { accelerator },
            extended_resources: rest.into_iter().map(|(name, amount)| (name, whole(amount))).collect(),
            tolerations: template.tolerations.clone(),
            node_selector: template.node_selector.clone(),
        }
    }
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

fn or<'a>(text: &'a str, default: &'a str) -> &'a str {
    if text.is_empty() { default } else { text }
}

struct Keys<'a>(&'a ConfigMap);

impl Keys<'_> {
    fn text(&self, key: &str) -> &str {
        self.0.data.get(key).map_or("", |text| text.trim())
    }

    fn parse<T, E: ToString>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, BrokenTemplate> {
        let parsed = Some(self.text(key)).filter(|text| !text.is_empty()).map(parse).transpose();
        let name = &self.0.metadata.name;
        parsed.map_err(|cause| BrokenTemplate { name: name.clone(), key: key.to_owned(), cause: cause.to_string() })
    }

    fn whole(&self, key: &str) -> Result<u32, BrokenTemplate> {
        let whole = |text: &str| text.parse().map_err(|_| format!("{text:?} is not a whole number."));
        self.parse(key, whole).map(Option::unwrap_or_default)
    }

    fn json<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T, BrokenTemplate> {
        Ok(self.parse(key, |text| serde_json::from_str::<Option<T>>(text))?.flatten().unwrap_or_default())
    }
}
