//! The editor of a namespace's policy.

use berth_browser::functions::{Done, Failure};
use berth_model::{cluster::NodeChoices, manager::Manager, policy::PolicyForm};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    placement::placement_fields,
    shell::{self, Editor, Opening},
};
use crate::{
    controls::field,
    forms::{Agreement, Preview},
    functions::policy::{preview_policy, save_policy},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct PolicyEditor {
    pub namespace: String,
    /// The one that is being given to the namespace, if any.
    pub pool: String,
    pub manager: Option<Manager>,
}

impl Editor for PolicyEditor {
    type Form = PolicyForm;
    /// Whether the form holds what is stored.
    type Facts = bool;

    async fn preview(self, form: PolicyForm, _: String) -> Result<Preview<bool>, Failure> {
        preview_policy(self.namespace, form, self.manager).await
    }

    async fn submit(self, form: PolicyForm, _: Agreement) -> Result<Done, Failure> {
        save_policy(self.namespace, form, self.pool).await
    }
}

#[island]
pub fn PolicyIsland(opening: Opening<PolicyEditor>, choices: NodeChoices, was_saved: bool) -> impl IntoView {
    let is_managed = opening.editor.manager.is_some();
    let (shell, form, is_stored) = shell::start(opening);
    let saved = move || (was_saved && is_stored.get()).then_some("Saved. This is the namespace's policy now.");
    let inputs = view! {
        <p class="toned ok said" role="status">{saved}</p>
        {placement_fields(field!(form.placement, flattened), &choices)}
    };
    shell.stored("policy", field!(form.basis), "Save policy", is_managed, inputs.into_any())
}
