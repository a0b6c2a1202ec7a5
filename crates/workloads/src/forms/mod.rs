//! The manifests that the launch page's forms stand for.

mod job;
mod pod;
mod ray;
mod workspace;

use berth_model::{form::optional, launch::LaunchForm, problem::FieldErrors};

use crate::render::{Options, TemplateChoice, Treatment};

/// A form as the text and options that every other entry point gives.
pub fn manifest(form: &LaunchForm, namespace: &str) -> Result<(String, Options), FieldErrors> {
    let mut options = Options { head_guards: form.head_guards(), ..Options::new(namespace) };
    let text = match form {
        LaunchForm::RayCluster(form) => ray::cluster(&form.parse()?).to_string(),
        LaunchForm::RayJob(form) => ray::job(&form.parse()?).to_string(),
        LaunchForm::Job(form) => job::manifest(&form.parse()?).to_string(),
        LaunchForm::Workspace(form) => workspace::manifest(&form.parse()?).to_string(),
        LaunchForm::Yaml(form) => {
            if !form.template.is_empty() {
                options.templates.push(TemplateChoice { pod_set: None, name: form.template.clone() });
            }
            options.queue = optional(&form.queue);
            if form.resize {
                options.treatment = Treatment::Resized;
            }
            form.manifest.clone()
        }
    };
    Ok((text, options))
}
