//! What the editors of rules and of declared pools have in common.

use axum::http::Method;
use berth_model::{
    form::{Basis, SpecPreview},
    manager::Manager,
};
use leptos::prelude::*;
use serde::Serialize;

use super::{
    copy_as::{self, CopyAs, Input},
    managed, overwritten, rival, saving_changes,
};
use crate::{urls, visit::Visit};

pub struct SpecEditor<'a> {
    /// In the plural it is also the API's route.
    pub noun: &'a str,
    pub name: &'a str,
    pub basis: &'a Basis,
    pub manager: Option<Manager>,
    pub preview: Option<&'a SpecPreview>,
}

impl SpecEditor<'_> {
    /// Who else writes to it.
    pub fn notices(&self) -> AnyView {
        let yaml = self.preview.map(|preview| preview.yaml.clone());
        (self.newer(), self.manager.map(|manager| managed(manager, self.noun, yaml))).into_any()
    }

    /// What saving would do to what is stored. Beside a newer revision, its notice says that.
    pub fn changes(&self) -> Option<AnyView> {
        if self.basis.is_edit() {
            return self.newer().is_none().then(|| saving_changes(self.diff()));
        }
        let taken = format!("Another {} has this name.", self.noun);
        self.stored().map(|_| view! { <p class="banner">{taken}</p> }.into_any())
    }

    pub fn copy(&self, visit: &Visit, spec: &impl Serialize) -> Option<AnyView> {
        let (yaml, route) = (&self.preview?.yaml, format!("{}s/{}", self.noun, urls::escape(self.name.trim())));
        let cli = Some(copy_as::command(&["kubectl", "apply"], Input::Text(yaml)));
        Some(
            CopyAs { yaml: Some(yaml.clone()), curl: copy_as::curl_json(visit, Method::PUT, &route, spec), cli }.view(),
        )
    }

    fn newer(&self) -> Option<AnyView> {
        rival(self.noun, self.basis, self.stored(), overwritten(self.diff()))
    }

    fn stored(&self) -> Option<&str> {
        self.preview?.revision.as_deref()
    }

    fn diff(&self) -> Option<String> {
        self.preview?.diff.clone()
    }
}
