//! Tools that own a namespace, and what to give them in place of an edit.

use berth_model::{StringMap, problem::Problem, views::Manager};
use serde_json::{Value, json};

use super::Policy;
use crate::yaml;

/// Che comes first because it overwrites what the others wrote, and Helm last because the others drive it.
pub fn manager_of(namespace: &Value) -> Option<Manager> {
    let (labels, annotations) = (&namespace["metadata"]["labels"], &namespace["metadata"]["annotations"]);
    let has = |keys: &[&str]| keys.iter().any(|key| labels.get(key).or(annotations.get(key)).is_some());
    let is_che = labels["app.kubernetes.io/part-of"] == "che.eclipse.org"
        && labels["app.kubernetes.io/component"] == "workspaces-namespace";
    let marks = [
        (Manager::Che, is_che),
        (Manager::ArgoCd, has(&["argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"])),
        (Manager::Flux, has(&["kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name"])),
        (Manager::Helm, has(&["meta.helm.sh/release-name"]) || labels["app.kubernetes.io/managed-by"] == "Helm"),
    ];
    marks.into_iter().find_map(|(manager, is_marked)| is_marked.then_some(manager))
}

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
