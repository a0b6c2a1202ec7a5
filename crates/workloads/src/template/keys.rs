//! A template, key by key. `docs/templates.md` describes the format.

use berth_k8s::is_default;
use berth_model::{
    StringMap,
    resources::{CPU, MEMORY, Resources},
    template::{FIELDS, Fault, Field, Section, Template},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use super::KubeRayKeys;
use crate::reading::bounds;

/// The amounts that KubeRay's whole numbers cannot hold.
const EXACT: &str = "berth.resources";

pub(super) const AMOUNTS: [&str; 7] =
    [CPU, MEMORY, "memory_unit", "gpu", "gpu_accelerator", "extended_resources", EXACT];
const PLACEMENT: [&str; 2] = ["tolerations", "node_selector"];

/// A key, and what is wrong with it.
pub(super) type KeyFault = (&'static str, String);

pub(super) fn known() -> impl Iterator<Item = &'static str> {
    AMOUNTS.into_iter().chain(PLACEMENT).chain(FIELDS.iter().map(|field| field.key))
}

/// Who a catalog's template is for. That is up to the catalog's admin, and a file from elsewhere seldom says it.
pub(super) fn audience() -> impl Iterator<Item = &'static str> {
    Field::within(Section::Sharing).map(|field| field.key)
}

/// What a hardware profile has no field for.
pub(super) fn beyond_profiles() -> impl Iterator<Item = &'static str> {
    let fields = Field::within(Section::Scheduling).chain(Field::within(Section::Metadata));
    fields.filter(|field| field.name != "queue").map(|field| field.key)
}

pub(super) fn read(name: &str, data: &StringMap) -> (Template, Option<KeyFault>) {
    let mut keys = Reader::of(data);
    let kuberay = KubeRayKeys::read_with(&mut keys);
    let rounded = keys.note("memory_unit", kuberay.resources()).unwrap_or_default();
    let exact: Resources = keys.json(EXACT);
    let mut template = Template {
        name: name.to_owned(),
        resources: refined(rounded, &exact),
        node_selector: kuberay.node_selector.clone(),
        tolerations: kuberay.tolerations.clone(),
        ..Template::default()
    };
    for field in FIELDS {
        let text = keys.text(field.key);
        // Plain text is never parsed, so it needs no bounds.
        let is_parsed = field.section != Section::Identity;
        let bounded = if is_parsed { bounds::check_setting(&text) } else { Ok(()) };
        keys.note(field.key, bounded.and_then(|()| field.set(&mut template, &text)));
    }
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
    if let Some(field) = FIELDS.iter().find(|field| field.name == fault.field) {
        return field.key;
    }
    match (fault.field, fault.subject.as_str()) {
        ("nodeSelector", _) => "node_selector",
        ("tolerations", _) => "tolerations",
        (_, resource) if exact.contains_key(resource) => EXACT,
        (_, CPU) => CPU,
        (_, MEMORY) => MEMORY,
        (_, resource) if kuberay.extended_resources.contains_key(resource) => "extended_resources",
        _ => "gpu_accelerator",
    }
}

pub(super) fn write(template: &Template) -> StringMap {
    let kuberay = KubeRayKeys::of(template);
    let rounded = kuberay.resources().unwrap_or_default();
    let mut exact = template.resources.clone();
    exact.retain(|resource, amount| rounded.get(resource) != Some(amount));
    let own = FIELDS.iter().map(|field| (field.key, field.text(template))).chain([(EXACT, as_json(&exact))]);
    let mut data = kuberay.data();
    data.extend(own.filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key.to_owned(), text)));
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
