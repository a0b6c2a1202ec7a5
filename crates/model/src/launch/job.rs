use serde::{Deserialize, Serialize};

use super::{Queued, Runtime, RuntimeForm, SizeForm};
use crate::{
    form::{chosen, image, optional, parse_count},
    names::{self, require},
    problem::FieldErrors,
    resources::Resources,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobForm {
    pub name: String,
    pub image: String,
    /// A line for `sh`. Blank means the image's own command.
    pub command: String,
    pub template: String,
    pub size: SizeForm,
    pub pods: String,
    /// Blank means `pods`.
    pub completions: String,
    pub queue: String,
    pub topology: String,
    #[serde(flatten)]
    pub runtime: RuntimeForm,
}

/// A [`JobForm`] without mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub name: String,
    pub image: String,
    pub command: Option<String>,
    pub template: String,
    pub requests: Resources,
    pub pods: u32,
    pub completions: u32,
    pub queued: Queued,
    pub runtime: Runtime,
}

impl JobForm {
    pub fn starter(template: &str) -> Self {
        Self { image: "python:3.13".to_owned(), template: template.to_owned(), pods: "1".to_owned(), ..Self::default() }
    }

    /// Changes how many pods run at a time, and keeps how many must finish.
    pub(super) fn run_at_once(&mut self, pods: u32) {
        let asked = std::mem::replace(&mut self.pods, pods.to_string());
        if self.completions.trim().is_empty() {
            self.completions = asked;
        }
    }

    pub fn parse(&self) -> Result<Job, FieldErrors> {
        let mut errors = FieldErrors::default();
        let name = self.name.trim().to_owned();
        errors.note("name", names::dns_label(&name, 63));
        let mut count = |field: &str, text: &str| {
            let count = parse_count(text).and_then(|count| require(count > 0, "Enter 1 or more.").map(|()| count));
            errors.note(field, count).unwrap_or_default()
        };
        let pods = count("pods", &self.pods);
        let completions = optional(&self.completions).map_or(pods, |text| count("completions", &text));
        let job = Job {
            name,
            image: image(&self.image, "python:3.13", &mut errors),
            command: optional(&self.command),
            template: chosen("template", &self.template, &mut errors),
            requests: self.size.read("size", &self.template, &mut errors),
            pods,
            completions,
            runtime: self.runtime.read(&mut errors),
            queued: Queued::read(&self.queue, &self.topology, &mut errors),
        };
        errors.into_result(job)
    }
}
