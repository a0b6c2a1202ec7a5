//! Compute templates as they are stored: ConfigMaps in KubeRay's format, with keys of Berth's own for the rest.

pub mod catalog;
mod hardware_profile;
pub mod import;
mod keys;
mod kuberay_keys;
pub(crate) mod layer;
pub mod proposal;
pub(crate) mod sizing;

use berth_k8s::{ConfigMap, Kind, Meta};
use berth_model::{
    StringMap,
    problem::{FieldErrors, Problem},
    template::{BrokenTemplate, Template},
};
use serde_json::{Value, json};

pub use self::kuberay_keys::{KubeRayKeys, unseen_by_kuberay};
pub(crate) use self::layer::template_layer;
use crate::{
    reading::{bounds, read_strictly},
    revision,
};

pub fn read(config_map: &ConfigMap) -> Result<Template, BrokenTemplate> {
    match salvage(config_map) {
        (template, None) => Ok(template),
        (_, Some(broken)) => Err(broken),
    }
}

/// What can be read of a template, and the first key that cannot.
pub fn salvage(config_map: &ConfigMap) -> (Template, Option<BrokenTemplate>) {
    let name = &config_map.metadata.name;
    let (template, fault) = keys::read(name, &config_map.data);
    (template, fault.map(|(key, cause)| BrokenTemplate { name: name.clone(), key: key.to_owned(), cause }))
}

pub fn revision(config_map: &ConfigMap) -> String {
    revision::of(&config_map.data)
}

/// The data that holds `template`. Of `stored` it keeps the unknown keys, and the spelling of those that mean the same.
pub fn written_over(template: &Template, namespace: &str, stored: &StringMap) -> StringMap {
    let new = keys::write(template);
    let old = match keys::read(&template.name, stored) {
        (old, None) => Some(keys::write(&old)),
        (_, Some(_)) => None,
    };
    let mut data = stored.clone();
    for key in keys::known() {
        // KubeRay's amounts and the exact ones mean something only together.
        let is_same = |key: &&str| old.as_ref().is_some_and(|old| old.get(*key) == new.get(*key));
        if !if keys::AMOUNTS.contains(&key) { keys::AMOUNTS.iter().all(is_same) } else { is_same(&key) } {
            data.remove(key);
            data.extend(new.get(key).map(|text| (key.to_owned(), text.clone())));
        }
    }
    identified(data, &template.name, namespace)
}

/// Fails if a key would be too large to be read back.
pub fn check_size(template: &Template) -> Result<(), Problem> {
    let data = keys::write(template);
    data.iter().try_for_each(|(key, text)| bounds::check_setting(text).map_err(|cause| Problem::at(key, cause)))
}

/// KubeRay repeats the name and the namespace among the data.
pub fn identified(mut data: StringMap, name: &str, namespace: &str) -> StringMap {
    data.extend([("name", name), ("namespace", namespace)].map(|(key, text)| (key.to_owned(), text.to_owned())));
    data
}

pub fn stored(namespace: &str, name: &str, data: StringMap) -> ConfigMap {
    ConfigMap { metadata: Meta { name: name.to_owned(), namespace: namespace.to_owned(), ..Meta::default() }, data }
}

/// As it is created, and as it is exported for GitOps.
pub fn manifest(ConfigMap { metadata: Meta { name, namespace, .. }, data }: &ConfigMap) -> Value {
    let (label, value) = Kind::TEMPLATE_LABEL;
    json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "labels": { label: value, "ray.io/compute-template": name },
        },
        "data": data,
    })
}

/// Reads a request's body. `name` is for a body that has none.
pub fn from_request(body: &str, name: &str) -> Result<Template, Problem> {
    let mut template: Template = read_strictly(body, "template")?;
    let mut errors = FieldErrors::default();
    if template.name.is_empty() {
        name.clone_into(&mut template.name);
    } else if !name.is_empty() && template.name != name {
        errors.add("name", format!("It must be {name:?}, as in the path. To rename a template, duplicate it."));
    }
    errors.note("name", Template::check_name(&template.name));
    template.faults().iter().for_each(|fault| errors.add(fault.field, fault));
    Ok(errors.into_result(template)?)
}

#[derive(serde::Deserialize, utoipa::ToSchema)]
pub struct TemplateCopy {
    pub name: String,
}

impl TemplateCopy {
    pub fn from_request(body: &str) -> Result<Self, Problem> {
        read_strictly(body, "copy")
    }
}

#[derive(serde::Deserialize, utoipa::ToSchema)]
pub struct Publication {
    /// Of the proposals to publish.
    pub ids: Vec<String>,
}

impl Publication {
    pub fn from_request(body: &str) -> Result<Self, Problem> {
        read_strictly(body, "publication")
    }
}
