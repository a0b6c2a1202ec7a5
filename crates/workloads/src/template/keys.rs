//! A template, key by key. `docs/templates.md` describes the format.

use std::str::FromStr;

use berth_k8s::is_default;
use berth_model::{
    StringMap,
    resources::{CPU, MEMORY, Resources},
    template::{Fault, Part, Template},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use super::KubeRayKeys;
use crate::reading::bounds;

/// The amounts that KubeRay's whole numbers cannot hold.
const EXACT: &str = "berth.resources";
const DISPLAY_NAME: &str = "berth.display-name";
const DESCRIPTION: &str = "berth.description";
const DISABLED: &str = "berth.disabled";
const LIMITS: &str = "berth.limits";
const RANGES: &str = "berth.ranges";
const NODE_AFFINITY: &str = "berth.node-affinity";
const LABELS: &str = "berth.labels";
const ANNOTATIONS: &str = "berth.annotations";
const PRIORITY_CLASS: &str = "berth.priority-class";
const RUNTIME_CLASS: &str = "berth.runtime-class";
const QUEUE: &str = "berth.queue";
const OFFERED_TO: &str = "berth.offered-to";
const LOCKED: &str = "berth.locked";

pub(super) const AMOUNTS: [&str; 7] =
    [CPU, MEMORY, "memory_unit", "gpu", "gpu_accelerator", "extended_resources", EXACT];
const SETTINGS: [&str; 15] = [
    "tolerations",
    "node_selector",
    DISPLAY_NAME,
    DESCRIPTION,
    DISABLED,
    LIMITS,
    RANGES,
    NODE_AFFINITY,
    LABELS,
    ANNOTATIONS,
    PRIORITY_CLASS,
    RUNTIME_CLASS,
    QUEUE,
    OFFERED_TO,
    LOCKED,
];

/// Who a catalog's template is for. That is up to the catalog's admin, and a file from elsewhere seldom says it.
pub(super) const AUDIENCE: [&str; 2] = [OFFERED_TO, LOCKED];
/// What a hardware profile has no field for.
pub(super) const BEYOND_PROFILES: [&str; 5] = [NODE_AFFINITY, LABELS, ANNOTATIONS, PRIORITY_CLASS, RUNTIME_CLASS];

/// A key, and what is wrong with it.
pub(super) type KeyFault = (&'static str, String);

pub(super) fn known() -> impl Iterator<Item = &'static str> {
    AMOUNTS.into_iter().chain(SETTINGS)
}

pub(super) fn read(name: &str, data: &StringMap) -> (Template, Option<KeyFault>) {
    let mut keys = Reader::of(data);
    let kuberay = KubeRayKeys::read_with(&mut keys);
    let rounded = keys.note("memory_unit", kuberay.resources()).unwrap_or_default();
    let exact: Resources = keys.json(EXACT);
    let template = Template {
        name: name.to_owned(),
        display_name: keys.text(DISPLAY_NAME),
        description: keys.text(DESCRIPTION),
        disabled: keys.switch(DISABLED),
        resources: refined(rounded, &exact),
        limits: keys.json(LIMITS),
        ranges: keys.json(RANGES),
        node_selector: kuberay.node_selector.clone(),
        node_affinity: keys.parse(NODE_AFFINITY, FromStr::from_str),
        tolerations: kuberay.tolerations.clone(),
        labels: keys.json(LABELS),
        annotations: keys.json(ANNOTATIONS),
        priority_class: keys.text(PRIORITY_CLASS),
        runtime_class: keys.text(RUNTIME_CLASS),
        queue: keys.text(QUEUE),
        offered_to: keys.parse(OFFERED_TO, FromStr::from_str),
        locked: keys.switch(LOCKED),
    };
    let at_key = |fault: &Fault| (key_of(fault, &kuberay, &exact), fault.to_string());
    let fault = keys.fault.or_else(|| kuberay.clash()).or_else(|| template.faults().first().map(at_key));
    (template, fault)
}

/// A tool that knows only KubeRay's keys may have changed one since, and then that one is right.
fn refined(mut rounded: Resources, exact: &Resources) -> Resources {
    let as_written = KubeRayKeys::nearest(exact).resources().unwrap_or_default();
    for (resource, amount) in exact {
        if as_written.get(resource) == rounded.get(resource) {
            rounded.insert(resource.clone(), *amount);
        }
    }
    rounded
}

fn key_of(fault: &Fault, kuberay: &KubeRayKeys, exact: &Resources) -> &'static str {
    match (fault.part, fault.subject.as_str()) {
        (Part::Resources, resource) if exact.contains_key(resource) => EXACT,
        (Part::Resources, CPU) => CPU,
        (Part::Resources, MEMORY) => MEMORY,
        (Part::Resources, resource) if kuberay.extended_resources.contains_key(resource) => "extended_resources",
        (Part::Resources, _) => "gpu_accelerator",
        (Part::Limits, _) => LIMITS,
        (Part::Ranges, _) => RANGES,
        (Part::NodeSelector, _) => "node_selector",
        (Part::NodeAffinity, _) => NODE_AFFINITY,
        (Part::Tolerations, _) => "tolerations",
        (Part::Labels, _) => LABELS,
        (Part::Annotations, _) => ANNOTATIONS,
        (Part::PriorityClass, _) => PRIORITY_CLASS,
        (Part::RuntimeClass, _) => RUNTIME_CLASS,
        (Part::Queue, _) => QUEUE,
        (Part::OfferedTo, _) => OFFERED_TO,
    }
}

pub(super) fn write(template: &Template) -> StringMap {
    let kuberay = KubeRayKeys::of(template);
    let rounded = kuberay.resources().unwrap_or_default();
    let mut exact = template.resources.clone();
    exact.retain(|resource, amount| rounded.get(resource) != Some(amount));
    let own = [
        (EXACT, as_json(&exact)),
        (DISPLAY_NAME, template.display_name.clone()),
        (DESCRIPTION, template.description.clone()),
        (DISABLED, as_json(&template.disabled)),
        (LIMITS, as_json(&template.limits)),
        (RANGES, as_json(&template.ranges)),
        (NODE_AFFINITY, template.node_affinity.to_string()),
        (LABELS, as_json(&template.labels)),
        (ANNOTATIONS, as_json(&template.annotations)),
        (PRIORITY_CLASS, template.priority_class.clone()),
        (RUNTIME_CLASS, template.runtime_class.clone()),
        (QUEUE, template.queue.clone()),
        (OFFERED_TO, template.offered_to.to_string()),
        (LOCKED, as_json(&template.locked)),
    ];
    let mut data = kuberay.data();
    data.extend(own.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key.to_owned(), text)));
    data
}

/// Empty for a value that need not be stored.
pub(super) fn as_json<T: Serialize + Default + PartialEq>(value: &T) -> String {
    if is_default(value) { String::new() } else { json!(value).to_string() }
}

/// Reads keys one by one. One that is absent or wrong gives its zero value, and the first wrong one is noted.
pub(super) struct Reader<'a> {
    data: &'a StringMap,
    fault: Option<KeyFault>,
}

impl<'a> Reader<'a> {
    pub fn of(data: &'a StringMap) -> Self {
        Self { data, fault: None }
    }

    pub fn text(&self, key: &str) -> String {
        self.data.get(key).map_or("", |text| text.trim()).to_owned()
    }

    pub fn whole(&mut self, key: &'static str) -> u32 {
        self.parse(key, |text| text.parse().map_err(|_| format!("{text:?} is not a whole number.")))
    }

    pub fn json<T: DeserializeOwned + Default>(&mut self, key: &'static str) -> T {
        self.parse(key, |text| {
            serde_json::from_str(text).map(Option::unwrap_or_default).map_err(|error| error.to_string())
        })
    }

    fn switch(&mut self, key: &'static str) -> bool {
        self.parse(key, |text| text.to_lowercase().parse().map_err(|_| format!("{text:?} is neither true nor false.")))
    }

    fn parse<T: Default>(&mut self, key: &'static str, parse: impl Fn(&str) -> Result<T, String>) -> T {
        let text = self.text(key);
        if text.is_empty() {
            T::default()
        } else {
            self.note(key, bounds::check_setting(&text).and_then(|()| parse(&text))).unwrap_or_default()
        }
    }

    fn note<T>(&mut self, key: &'static str, read: Result<T, String>) -> Option<T> {
        read.map_err(|cause| _ = self.fault.get_or_insert((key, cause))).ok()
    }
}
