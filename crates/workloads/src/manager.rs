//! Tools that own an object, and may undo an edit to it.

use berth_model::manager::Manager;
use serde_json::Value;

/// Che comes first because it overwrites what the others wrote, and Helm last because the others drive it.
pub fn of(object: &Value) -> Option<Manager> {
    let (labels, annotations) = (&object["metadata"]["labels"], &object["metadata"]["annotations"]);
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
