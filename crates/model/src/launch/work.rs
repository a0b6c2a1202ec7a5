//! Work whose pods are all alike, on Kubernetes' own kinds: a notebook, a training run, an endpoint or a plain Job.

use serde::{Deserialize, Serialize};

use super::{Hardware, Ide, Intent, LaunchRequest, Queued, Runtime, RuntimeForm, SizeForm};
use crate::{
    form::{image, optional, parse_count, parse_duration, parse_memory},
    names::{self, require},
    problem::FieldErrors,
    quantity::Quantity,
};

/// It leaves room for a pod's index, and for the ending of a Secret's name.
const LONGEST_NAME: usize = 52;

/// Each intent reads only the fields that it has a use for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkForm {
    pub name: String,
    pub image: String,
    /// A line for `sh`. Blank means the image's own command.
    pub command: String,
    pub template: String,
    pub size: SizeForm,
    pub pods: String,
    /// Blank means `pods`.
    pub completions: String,
    /// Blank means none.
    pub time_limit: String,
    pub ide: String,
    pub home_size: String,
    pub port: String,
    /// Blank means that an open port is enough.
    pub ready_path: String,
    pub queue: String,
    pub topology: String,
    #[serde(flatten)]
    pub runtime: RuntimeForm,
}

/// A [`WorkForm`] without mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Work {
    pub name: String,
    pub image: String,
    /// Empty for the image's own.
    pub command: Vec<String>,
    pub hardware: Hardware,
    pub pods: u32,
    pub time_limit_seconds: Option<u32>,
    pub queued: Queued,
    pub runtime: Runtime,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Job { completions: u32 },
    Notebook { ide: Ide, home_size: Option<Quantity> },
    Train,
    Serve { port: u16, ready_path: Option<String> },
}

impl Purpose {
    pub fn intent(&self) -> Option<Intent> {
        match self {
            Self::Job { .. } => None,
            Self::Notebook { .. } => Some(Intent::Notebook),
            Self::Train => Some(Intent::Train),
            Self::Serve { .. } => Some(Intent::Serve),
        }
    }
}

impl WorkForm {
    /// Without an intent it is a plain Job.
    pub fn starter(intent: Option<Intent>, template: &str) -> Self {
        let text = str::to_owned;
        let time_limit = text(intent.and_then(Intent::usual_time_limit).unwrap_or_default());
        let form = Self { template: text(template), pods: text("1"), time_limit, ..Self::default() };
        match intent {
            None => Self { image: text("python:3.13"), ..form },
            Some(Intent::Notebook) => Self { ide: text(Ide::JupyterLab.slug()), home_size: text("10"), ..form },
            Some(Intent::Train) => Self { image: text("pytorch/pytorch:2.8.0-cuda12.8-cudnn9-runtime"), ..form },
            Some(Intent::Serve) => Self { port: text("8000"), ..form },
        }
    }

    /// Changes how many pods run at a time, and keeps how many must finish.
    pub(super) fn run_at_once(&mut self, pods: u32) {
        let asked = std::mem::replace(&mut self.pods, pods.to_string());
        if self.completions.trim().is_empty() {
            self.completions = asked;
        }
    }

    pub(super) fn command_words(&self) -> Vec<String> {
        optional(&self.command).map_or_else(Vec::new, |line| vec!["/bin/sh".into(), "-c".into(), line])
    }

    pub fn parse(&self, intent: Option<Intent>) -> Result<Work, FieldErrors> {
        let errors = &mut FieldErrors::default();
        let name = self.name.trim().to_owned();
        errors.note("name", intent.map_or(names::dns_label(&name, 63), |_| names::service_name(&name, LONGEST_NAME)));
        let pods = if intent == Some(Intent::Notebook) { 1 } else { count("pods", &self.pods, errors) };
        let purpose = self.purpose(intent, pods, errors);
        let ends = intent != Some(Intent::Serve);
        let work = Work {
            name,
            image: match purpose {
                Purpose::Notebook { ide, .. } if self.image.trim().is_empty() => ide.image().to_owned(),
                _ => image(&self.image, "python:3.13", errors),
            },
            command: self.command_words(),
            hardware: Hardware::read(["template", "size"], &self.template, &self.size, errors),
            pods,
            time_limit_seconds: unless_none(&self.time_limit)
                .filter(|_| ends)
                .and_then(|limit| errors.note("time_limit", parse_duration(&limit))),
            runtime: self.runtime.read(errors),
            queued: Queued::read(&self.queue, &self.topology, errors),
            purpose,
        };
        std::mem::take(errors).into_result(work)
    }

    fn purpose(&self, intent: Option<Intent>, pods: u32, errors: &mut FieldErrors) -> Purpose {
        match intent {
            None => Purpose::Job {
                completions: optional(&self.completions).map_or(pods, |text| count("completions", &text, errors)),
            },
            Some(Intent::Notebook) => Purpose::Notebook {
                ide: errors.note("ide", Ide::named(&self.ide).ok_or("Use jupyterlab or vscode.")).unwrap_or_default(),
                home_size: unless_none(&self.home_size).and_then(|size| errors.note("home_size", parse_memory(&size))),
            },
            Some(Intent::Train) => Purpose::Train,
            Some(Intent::Serve) => {
                let port = parse_count(&self.port).ok().and_then(|port| port.try_into().ok()).filter(|port| *port > 0);
                let ready_path = optional(&self.ready_path);
                let is_path = ready_path.as_ref().is_none_or(|path| path.starts_with('/'));
                errors.note("ready_path", require(is_path, "Enter a path, like /health."));
                let port = errors.note("port", port.ok_or("Enter a port from 1 to 65535.")).unwrap_or_default();
                Purpose::Serve { port, ready_path }
            }
        }
    }
}

fn unless_none(text: &str) -> Option<String> {
    optional(text).filter(|text| text != LaunchRequest::NONE)
}

fn count(field: &str, text: &str, errors: &mut FieldErrors) -> u32 {
    let count = parse_count(text).and_then(|count| require(count > 0, "Enter 1 or more.").map(|()| count));
    errors.note(field, count).unwrap_or_default()
}
