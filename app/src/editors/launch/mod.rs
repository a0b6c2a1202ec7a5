//! The launch form, which has one tab for each kind of work.

mod button;
mod hardware;
mod manifest;
mod queue;
mod ray;
mod runtime;
mod work;
mod workspace;

use berth_browser::functions::{Done, Failure};
use berth_model::launch::{LaunchForm, LaunchKind};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::{
    button::launch_button,
    queue::{LEVELS, QUEUES},
    runtime::CLAIMS,
};
use super::shell::{self, Editor, Opening, Previewed};
use crate::{
    controls::field,
    forms::{Agreement, LaunchFacts, Preview},
    functions::launch::{apply_suggestion, launch, preview_launch},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct LaunchEditor {
    pub namespace: String,
}

impl Editor for LaunchEditor {
    type Form = LaunchForm;
    type Facts = LaunchFacts;

    async fn preview(self, form: LaunchForm, picked: String) -> Result<Preview<LaunchFacts>, Failure> {
        preview_launch(self.namespace, form, picked).await
    }

    async fn submit(self, form: LaunchForm, agreement: Agreement) -> Result<Done, Failure> {
        launch(self.namespace, form, agreement).await
    }

    async fn apply(self, form: LaunchForm, amendment: String) -> Result<LaunchForm, Failure> {
        apply_suggestion(self.namespace, form, amendment).await
    }

    fn settle(form: &mut LaunchForm, facts: &LaunchFacts) {
        form.offer_sizes(&facts.templates);
    }
}

#[island]
pub fn LaunchIsland(opening: Opening<LaunchEditor>) -> impl IntoView {
    let kind = opening.form.kind();
    let (shell, form, facts) = shell::start(opening);
    let fields = match kind {
        LaunchKind::RayCluster => ray::cluster(field!(form as LaunchForm::RayCluster), facts),
        LaunchKind::RayJob => ray::job(field!(form as LaunchForm::RayJob), facts),
        LaunchKind::Notebook | LaunchKind::Train | LaunchKind::Serve | LaunchKind::Job => {
            work::fields(kind.intent(), kind.title(), form.part("", LaunchForm::work, LaunchForm::work_mut), facts)
        }
        LaunchKind::Workspace => workspace::fields(field!(form as LaunchForm::Workspace), facts),
        LaunchKind::Yaml => manifest::fields(field!(form as LaunchForm::Yaml), facts),
    };
    let inputs = view! {
        <input type="hidden" name="kind" value=kind.slug() />
        {fields}
    };
    let submit = launch_button(shell, Signal::derive(move || facts.read().verdict));
    let layout = if kind == LaunchKind::Yaml { "split wide" } else { "split" };
    shell.page(layout, Previewed::Forecast, submit, ().into_any(), inputs.into_any())
}
