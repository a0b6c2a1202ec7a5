//! What each tab's inputs are built from.

use berth_model::{
    forecast::Verdict,
    forms::{JobForm, LaunchForm, SizeForm, WorkspaceForm},
    views::{LaunchPreview, TemplateCard},
};
use leptos::prelude::*;

use super::{job, manifest, ray, size, workspace};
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

    /// The template and the size of a form that has only one pod set.
    pub fn template(self) -> AnyView {
        let Self { draft, cards, .. } = self;
        let current = Memo::new(move |_| match draft.form.get() {
            LaunchForm::Job(JobForm { template, size, .. })
            | LaunchForm::Workspace(WorkspaceForm { template, size, .. }) => (template, size),
            _ => (String::new(), SizeForm::default()),
        });
        let (chosen, size) = (Signal::derive(move || current.get().0), Signal::derive(move || current.get().1));
        view! {
            <TemplatePicker name="template" cards chosen errors=draft.errors open=true />
            {size::fields(self, "size".to_owned(), chosen, size)}
        }
        .into_any()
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
