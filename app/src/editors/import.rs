//! Templates from a file: an export, or Open Data Hub's hardware profiles.

use berth_browser::functions::{Done, Failure};
use berth_model::template::ImportForm;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::shell::{self, Editor, Opening, Previewed};
use crate::{
    controls::{Button, Card, field, manifest_field},
    forms::{Agreement, Press, Preview},
    functions::templates::{import_templates, preview_import},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct ImportEditor {
    pub namespace: String,
}

impl Editor for ImportEditor {
    type Form = ImportForm;
    type Facts = ();

    async fn preview(self, form: ImportForm, _: String) -> Result<Preview, Failure> {
        preview_import(self.namespace, form.manifest).await
    }

    async fn submit(self, form: ImportForm, agreement: Agreement) -> Result<Done, Failure> {
        import_templates(self.namespace, form.manifest, agreement).await
    }
}

#[island]
pub fn ImportIsland(opening: Opening<ImportEditor>) -> impl IntoView {
    let (shell, form, _) = shell::start(opening);
    let submit = view! { <Button press=Press::SUBMIT text="Import" class="primary" /> }.into_any();
    let text = manifest_field(field!(form.manifest), Signal::default());
    let input = view! { <Card label="File">{text}</Card> };
    shell.page("split wide", Previewed::Preview, submit, ().into_any(), input.into_any())
}
