//! What each tab's inputs are built from.

use berth_model::{
    forecast::Verdict,
    launch::{LaunchForm, LaunchPreview, SizeForm},
    problem::FieldErrors,
    template::TemplateCard,
};
use leptos::prelude::*;

use super::{job, manifest, ray, size, workspace};
use crate::components::{Tag, TextField, template_picker};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub errors: &'a FieldErrors,
    pub cards: &'a [TemplateCard],
    pub preview: Option<&'a LaunchPreview>,
}

impl Inputs<'_> {
    pub fn view(self, form: LaunchForm) -> AnyView {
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
        view! { <TextField name label value errors=self.errors placeholder /> }.into_any()
    }

    /// A pod set's template and size, under these two names.
    pub fn template(self, [name, size_name]: [&str; 2], chosen: &str, size: &SizeForm, is_open: bool) -> AnyView {
        (template_picker(name, self.cards, chosen, self.errors, is_open), size::fields(self, size_name, chosen, size))
            .into_any()
    }

    /// How one pod set fares in the forecast.
    pub fn fit(self, pod_set: &str) -> Option<AnyView> {
        let set = self.preview?.workloads.first()?.forecast.pod_sets.iter().find(|set| set.name == pod_set)?;
        let text = match set.verdict {
            Verdict::Waits => format!("{} of {} fit", set.placed, set.count),
            verdict => verdict.to_string(),
        };
        Some(view! { <Tag tone=set.verdict.into() text /> }.into_any())
    }
}
