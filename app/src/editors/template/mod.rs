//! The one form for a template that is new, edited, duplicated or made from a node pool.

mod amounts;
mod settings;

use berth_browser::functions::{Done, Failure};
use berth_model::{cluster::NodeChoices, manager::Manager, template::TemplateForm};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    placement::{is_edit, metadata_fields, placement_fields},
    shell::{self, Editor, Opening},
};
use crate::{
    controls::field,
    forms::{Agreement, Preview},
    functions::templates::{preview_template, save_template},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct TemplateEditor {
    pub namespace: String,
    pub manager: Option<Manager>,
}

impl Editor for TemplateEditor {
    type Form = TemplateForm;
    type Facts = ();

    async fn preview(self, form: TemplateForm, _: String) -> Result<Preview, Failure> {
        preview_template(self.namespace, form, self.manager).await
    }

    async fn submit(self, form: TemplateForm, _: Agreement) -> Result<Done, Failure> {
        save_template(self.namespace, form).await
    }
}

#[island]
pub fn TemplateIsland(opening: Opening<TemplateEditor>, choices: NodeChoices, is_catalog: bool) -> impl IntoView {
    let is_managed = opening.editor.manager.is_some();
    let (shell, form, _) = shell::start(opening);
    let inputs = view! {
        {settings::identity(form)}
        {amounts::table(field!(form.resources), &choices.extended_resources, settings::following(form))}
        {placement_fields(field!(form.placement, flattened), &choices)}
        {settings::scheduling(form)}
        {metadata_fields(field!(form.labels), field!(form.annotations))}
        {settings::audience(form, is_catalog)}
    };
    let text = if is_edit(field!(form.basis)) { "Save template" } else { "Create template" };
    shell.stored("template", field!(form.basis), text, is_managed, inputs.into_any())
}
