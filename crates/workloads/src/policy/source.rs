//! What to give the tool that owns a namespace, in place of an edit.

use berth_model::{StringMap, problem::Problem, views::Manager};
use serde_json::{Value, json};

use super::Policy;
use crate::yaml;

/// The policy as YAML, in the shape of the object that `manager` takes it from.
pub fn change_for(manager: Manager, namespace: &str, policy: &Policy) -> Result<String, Problem> {
    yaml::print(&match manager {
        Manager::Che => json!({ "spec": { "devEnvironments": policy } }),
        Manager::ArgoCd | Manager::Flux | Manager::Helm => json!({
            "apiVersion": "v1",
            "kind": "Namespace",
            "metadata": { "name": namespace, "annotations": as_blocks(policy) },
        }),
    })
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
