//! A copy of a workload under a new name.

use berth_browser::functions::{Done, Failure};
use berth_model::{
    forecast::Verdict,
    workload::{CopyForm, WorkloadName},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    launch::launch_button,
    shell::{self, Editor, Opening, Previewed},
};
use crate::{
    controls::{Card, Fields, TextField, field, hidden},
    forms::{Agreement, Preview},
    functions::copy::{apply_to_copy, preview_copy, run_again},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct CopyEditor {
    pub namespace: String,
    pub workload: WorkloadName,
}

impl Editor for CopyEditor {
    type Form = CopyForm;
    type Facts = Option<Verdict>;

    async fn preview(self, form: CopyForm, picked: String) -> Result<Preview<Option<Verdict>>, Failure> {
        preview_copy(self.namespace, self.workload, form, picked).await
    }

    async fn submit(self, form: CopyForm, agreement: Agreement) -> Result<Done, Failure> {
        run_again(self.namespace, self.workload, form, agreement).await
    }

    async fn apply(self, form: CopyForm, amendment: String) -> Result<CopyForm, Failure> {
        apply_to_copy(form, amendment).await
    }
}

#[island]
pub fn CopyIsland(opening: Opening<CopyEditor>) -> impl IntoView {
    let (shell, form, verdict) = shell::start(opening);
    let about =
        "The same work under a new name, placed by today's template, policy and rules. The original stays as it is.";
    let inputs = view! {
        <Card label="Launch a copy" about>
            <TextField field=field!(form.name) label="Name" />
            {hidden(field!(form.changes))}
            <Fields class="row">{shell.actions(Previewed::Forecast, launch_button(shell, verdict))}</Fields>
        </Card>
    };
    shell.form(shell.body("split", Previewed::Forecast, ().into_any(), inputs.into_any()))
}
