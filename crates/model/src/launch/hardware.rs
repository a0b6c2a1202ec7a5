//! What a pod set is to run on: a template, or a model of GPU and a count.

use super::SizeForm;
use crate::{
    form::chosen,
    problem::FieldErrors,
    resources::{self, Resources},
};

/// With neither a template nor a model, it is a small pod without GPUs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hardware {
    pub template: Option<String>,
    pub model: Option<String>,
    /// For each pod, whichever resource stands for them.
    pub gpus: Option<u32>,
    pub requests: Resources,
    /// Where to show a mistake in it that only the cluster can tell.
    pub field: String,
}

impl Hardware {
    /// In a form, this and a model take the place of a template's name, which never has a colon.
    pub const BY_MODEL: &str = "gpu:";

    /// `fields` are the names of the two inputs.
    pub(super) fn read(fields: [&str; 2], choice: &str, size: &SizeForm, errors: &mut FieldErrors) -> Self {
        let (choice, field) = (chosen(fields[0], choice, errors), fields[0].to_owned());
        let mut requests = size.read(fields[1], &choice, errors);
        let Some(model) = choice.strip_prefix(Self::BY_MODEL) else {
            return Self { template: Some(choice), requests, field, ..Self::default() };
        };
        let gpu = requests.keys().find(|name| resources::is_accelerator(name)).cloned();
        let gpus = gpu.and_then(|gpu| requests.remove(&gpu)?.to_units().try_into().ok());
        Self { template: None, model: (!model.is_empty()).then(|| model.to_owned()), gpus, requests, field }
    }
}
