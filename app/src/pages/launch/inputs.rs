//! What each tab's inputs are built from.

use berth_model::{
    forecast::Verdict,
    forms::LaunchForm,
    views::{LaunchPreview, TemplateCard},
};
use leptos::prelude::*;

use super::{job, manifest, ray, workspace};
use crate::{
    components::{FieldError, Tag, TemplatePicker, TextField},
    forms::Draft,
};

#[derive(Clone, Copy)]
pub struct Inputs {
    pub draft: Draft<LaunchForm>,
    pub cards: Memo<Vec<TemplateCard>>,
    pub preview: Memo<LaunchPreview>,
}

impl Inputs {
    /// The inputs of the draft's tab, holding the draft's values.
    pub fn view(self) -> AnyView {
        let form = self.draft.form.get_untracked();
        let kind = form.kind().slug();
        let fields = match form {
            LaunchForm::RayCluster(form) => ray::cluster(self, form),
            LaunchForm::RayJob(form) => ray::job(self, form),
            LaunchForm::Job(form) => job::fields(self, form),
            LaunchForm::Workspace(form) => workspace::fields(self, form),
            LaunchForm::Yaml(form) => manifest::fields(self, form),
        };
        view! { <input type="hidden" name="kind" value=kind /> {fields} }.into_any()
    }

    pub fn text(self, name: &'static str, label: &'static str, value: String, placeholder: &'static str) -> AnyView {
        let errors = self.draft.errors;
        view! { <TextField name label value errors placeholder /> }.into_any()
    }

    /// `options` are values with their texts.
    pub fn select(
        self,
        name: &'static str,
        label: &'static str,
        chosen: &str,
        options: Vec<(String, String)>,
    ) -> AnyView {
        let error = FieldError::new(name, name.to_owned(), self.draft.errors);
        let option = |(value, text): (String, String)| {
            let is_chosen = value == chosen;
            view! { <option value=value selected=is_chosen>{text}</option> }
        };
        let options = options.into_iter().map(option).collect_view();
        view! {
            <div class="field">
                <label for=name>{label}</label>
                <select id=name name=name aria-invalid=move || error.invalid() aria-describedby=move || error.described_by()>
                    {options}
                </select>
                {error.view()}
            </div>
        }
        .into_any()
    }

    /// The template picker of a form that has only one.
    pub fn template(self) -> AnyView {
        let Self { draft, cards, .. } = self;
        let chosen = Signal::derive(move || match &*draft.form.read() {
            LaunchForm::Job(job) => job.template.clone(),
            LaunchForm::Workspace(workspace) => workspace.template.clone(),
            _ => String::new(),
        });
        view! { <TemplatePicker name="template" cards chosen errors=draft.errors open=true /> }.into_any()
    }

    /// How one pod set fares in the forecast.
    pub fn fit(self, pod_set: &str) -> Option<AnyView> {
        let preview = self.preview.read();
        let set = preview.workloads.first()?.forecast.pod_sets.iter().find(|set| set.name == pod_set)?;
        let text = match set.verdict {
            Verdict::Waits => format!("{} of {} fit", set.placed, set.count),
            verdict => verdict.to_string(),
        };
        let tone = set.verdict.into();
        Some(view! { <Tag tone text /> }.into_any())
    }
}

pub fn switch(name: &'static str, label: &'static str, about: &'static str, is_on: bool) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" role="switch" name=name value="true" checked=is_on />
            <span>{label} " " <small>{about}</small></span>
        </label>
    }
    .into_any()
}
