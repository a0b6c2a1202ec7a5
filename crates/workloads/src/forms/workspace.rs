use berth_model::forms::Workspace;
use serde_json::{Value, json};

use super::pod;
use crate::json::omit_empty;

pub(super) fn manifest(workspace: &Workspace) -> Value {
    let project = |url| json!({ "name": workspace.name, "git": { "remotes": { "origin": url } } });
    let template = omit_empty(json!({
        "attributes": {
            "controller.devfile.io/storage-type": workspace.storage,
            "pod-overrides": { "metadata": pod::choice_of(&workspace.template) },
        },
        "projects": workspace.repository.iter().map(project).collect::<Value>(),
        "components": [{ "name": "tools", "container": { "image": workspace.image } }],
    }));
    json!({
        "apiVersion": "workspace.devfile.io/v1alpha2",
        "kind": "DevWorkspace",
        "metadata": { "name": workspace.name },
        "spec": { "started": true, "template": template },
    })
}
