//! What the previews of rules and of declared pools have in common.

use axum::http::Method;
use berth_model::{
    form::{Basis, SpecPreview},
    manager::Manager,
    pool::PoolForm,
    problem::Problem,
};
use leptos::prelude::*;
use serde::Serialize;

use crate::{
    components::{
        copy_as::{self, CopyAs, Input},
        managed, overwritten, saving_changes,
    },
    forms::Preview,
    urls,
    visit::Visit,
};

pub(super) struct Spec<'a, S> {
    /// In the plural it is also the API's route.
    pub noun: &'a str,
    pub name: &'a str,
    pub basis: &'a Basis,
    pub manager: Option<Manager>,
    pub content: S,
}

pub fn of_pool(
    visit: &Visit,
    form: &PoolForm,
    manager: Option<Manager>,
    found: Result<SpecPreview, Problem>,
) -> Preview {
    let spec = Spec { noun: "pool", name: &form.name, basis: &form.basis, manager, content: form.draft().0 };
    super::assemble(visit, form, found, |found, preview| spec.fill(visit, found, None, preview))
}

impl<S: Serialize> Spec<'_, S> {
    /// `reach` is what else saving would do.
    pub fn fill(&self, visit: &Visit, found: SpecPreview, reach: Option<AnyView>, preview: &mut Preview) {
        let (Preview { outlook, panels, .. }, copy) = (preview, self.copy(visit, &found));
        let SpecPreview { revision, diff, yaml, .. } = found;
        let changes = match &revision {
            Some(stored) if self.basis.is_behind(stored) => {
                (outlook.newer, panels.newer) = (revision, overwritten(diff).to_html());
                None
            }
            _ if self.basis.is_edit() => Some(saving_changes(diff)),
            Some(_) => {
                Some(view! { <p class="banner">{format!("Another {} has this name.", self.noun)}</p> }.into_any())
            }
            None => None,
        };
        panels.notices = self.manager.map(|manager| managed(manager, self.noun, Some(yaml))).to_html();
        panels.effects = (changes, reach, copy).to_html();
    }

    /// What is not filled in yet would be copied as blank.
    fn copy(&self, visit: &Visit, SpecPreview { errors, yaml, .. }: &SpecPreview) -> AnyView {
        if !errors.is_empty() {
            return copy_as::not_yet();
        }
        let route = format!("{}s/{}", self.noun, urls::escape(self.name.trim()));
        let cli = Some(copy_as::command(&["kubectl", "apply"], Input::Text(yaml)));
        CopyAs { yaml: Some(yaml.clone()), curl: copy_as::curl_json(visit, Method::PUT, &route, &self.content), cli }
            .view()
    }
}
