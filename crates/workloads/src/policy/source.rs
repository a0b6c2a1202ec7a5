//! What to give the tool that owns a namespace, in place of an edit.

use berth_model::{StringMap, manager::Manager, problem::Problem};
use serde_json::{Value, json};

use super::{NODE_SELECTOR, Policy, TOLERATIONS};
use crate::yaml;

/// The policy as YAML, in the shape of the object that `manager` takes it from.
pub fn change_for(manager: Manager, namespace: &str, policy: &Policy) -> Result<String, Problem> {
    match manager {
        Manager::Che => yaml::print(&json!({ "spec": { "devEnvironments": policy } })),
        Manager::ArgoCd | Manager::Flux | Manager::Helm => manifest(namespace, policy),
    }
}

pub fn manifest(namespace: &str, policy: &Policy) -> Result<String, Problem> {
    let metadata = json!({ "name": namespace, "annotations": as_blocks(policy) });
    yaml::print(&json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata }))
}

/// Both annotations, with `null` for one that the policy does without.
pub fn annotation_patch(policy: &Policy) -> Value {
    let annotations = policy.written_over(&StringMap::new());
    [NODE_SELECTOR, TOLERATIONS].into_iter().map(|key| (key, json!(annotations.get(key)))).collect()
}

/// JSON on several lines is printed as a YAML block, which needs no escapes.
fn as_blocks(policy: &Policy) -> StringMap {
    let mut annotations = policy.written_over(&StringMap::new());
    for text in annotations.values_mut() {
        if let Ok(value) = text.parse::<Value>() {
            *text = format!("{value:#}\n");
        }
    }
    annotations
}
