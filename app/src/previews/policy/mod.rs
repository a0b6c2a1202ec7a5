mod effects;
pub mod grant;
pub mod notices;

use axum::http::Method;
use berth_model::{
    manager::Manager,
    policy::{PolicyForm, PolicyPreview},
    problem::Problem,
};
use leptos::prelude::*;

use crate::{
    components::{
        copy_as::{self, CopyAs, Input},
        managed,
    },
    forms::Preview,
    urls,
    visit::Visit,
};

/// Its fact is whether the form holds what is stored.
pub fn of(
    visit: &Visit,
    form: &PolicyForm,
    manager: Option<Manager>,
    found: Result<PolicyPreview, Problem>,
    webhook: AnyView,
) -> Preview<bool> {
    let mut preview = super::assemble(visit, form, found, |found, Preview { facts, outlook, panels }| {
        *facts = found.is_unchanged;
        outlook.newer = form.basis.is_behind(&found.revision).then(|| found.revision.clone());
        panels.newer = view! { <p>"It is now: " <code>{found.stored.clone()}</code></p> }.to_html();
        panels.notices = manager.map(|manager| managed(manager, "namespace", found.change.clone())).to_html();
        let copy = copy(visit, &found).view();
        panels.effects = (effects::panels(&visit.ns, found), copy).to_html();
    });
    preview.panels.aside = webhook.to_html();
    preview
}

fn copy(visit: &Visit, PolicyPreview { yaml, json, patch, .. }: &PolicyPreview) -> CopyAs {
    let path = format!("namespaces/{}/policy", urls::escape(&visit.ns));
    CopyAs {
        yaml: Some(yaml.clone()),
        curl: copy_as::curl(visit, Method::PUT, &path, Input::Text(json)),
        cli: Some(copy_as::line(&["kubectl", "patch", "namespace", &visit.ns, "--type", "merge", "-p", patch])),
    }
}
