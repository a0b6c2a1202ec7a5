use berth_model::launch::Workspace;
use serde_json::{Value, json};

use super::pod;
use crate::{
    json::{self, omit_empty},
    kinds::dev_workspace::place_of,
    render::TEMPLATE_ANNOTATION,
};

pub(super) fn manifest(workspace: &Workspace) -> Value {
    let project = |url| json!({ "name": workspace.name, "git": { "remotes": { "origin": url } } });
    let mut component = json!({ "name": "tools", "container": { "image": workspace.image } });
    for (resource, amount) in &workspace.requests {
        let (pointer, key) = place_of("", "requests", resource);
        if let Some(amounts) = json::object_at(&mut component, &pointer) {
            amounts.insert(key, json!(amount));
        }
    }
    let metadata = omit_empty(json!({
        "labels": pod::labels(workspace.queue.as_deref()),
        "annotations": { TEMPLATE_ANNOTATION: workspace.template },
    }));
    let template = omit_empty(json!({
        "attributes": {
            "controller.devfile.io/storage-type": workspace.storage,
            "pod-overrides": { "metadata": metadata },
        },
        "projects": workspace.repository.iter().map(project).collect::<Value>(),
        "components": [component],
    }));
    json!({
        "apiVersion": "workspace.devfile.io/v1alpha2",
        "kind": "DevWorkspace",
        "metadata": { "name": workspace.name },
        "spec": { "started": true, "template": template },
    })
}
