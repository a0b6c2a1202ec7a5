//! Compute templates: a size, and the nodes to run it on.

use serde::{Deserialize, Serialize};

use crate::{StringMap, names, resources::Resources, taints::Toleration};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Template {
    pub name: String,
    /// Requests, and equal limits, of a pod set's first container.
    pub resources: Resources,
    pub node_selector: StringMap,
    pub tolerations: Vec<Toleration>,
}

/// A template's ConfigMap that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("Template {name} is broken at the key {key}: {cause}")]
pub struct BrokenTemplate {
    pub name: String,
    pub key: String,
    pub cause: String,
}

impl Template {
    /// The name is a ConfigMap's name and also a label's value.
    pub fn check_name(name: &str) -> names::Checked {
        names::subdomain(name).and_then(|()| names::label_value(name))
    }
}
