//! What a Job and a Ray job both give their pods.

use serde::{Deserialize, Serialize};

use crate::{
    form::{Pair, filled, optional, parse_memory},
    names::{self, require},
    problem::FieldErrors,
    quantity::Quantity,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuntimeForm {
    /// Names and values.
    pub env: Vec<Pair>,
    /// Claims and their mount paths.
    pub claims: Vec<Pair>,
    pub shared_memory: String,
    pub service_account: String,
}

/// A [`RuntimeForm`] without mistakes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Runtime {
    pub env: Vec<(String, String)>,
    pub mounts: Vec<Mount>,
    pub shared_memory: Option<Quantity>,
    pub service_account: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mount {
    pub claim: String,
    pub path: String,
}

impl Runtime {
    pub const SHARED_MEMORY_PATH: &str = "/dev/shm";
}

impl RuntimeForm {
    pub(super) fn read(&self, errors: &mut FieldErrors) -> Runtime {
        let mut runtime = Runtime::default();
        if let Some(size) = optional(&self.shared_memory) {
            runtime.shared_memory = errors.note("shared_memory", parse_memory(&size));
        }
        runtime.service_account = optional(&self.service_account);
        if let Some(account) = &runtime.service_account {
            errors.note("service_account", names::subdomain(account));
        }

        for (row, name, value) in filled(&self.env) {
            let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_graphic() && c != '=');
            let named = require(is_name, "Enter a name without spaces or '=', like LOG_LEVEL.");
            let unique = require(runtime.env.iter().all(|(other, _)| other != name), "This variable is already set.");
            errors.note(format!("env[{row}][key]"), named.and(unique));
            runtime.env.push((name.to_owned(), value.to_owned()));
        }
        for (row, claim, path) in filled(&self.claims) {
            let is_taken = runtime.mounts.iter().any(|other| other.path == path)
                || (runtime.shared_memory.is_some() && path == Runtime::SHARED_MEMORY_PATH);
            let absolute = require(path.starts_with('/'), "Enter a path from the root, like /data.");
            let unique = require(!is_taken, "Something else is mounted here.");
            errors.note(format!("claims[{row}][key]"), names::subdomain(claim));
            errors.note(format!("claims[{row}][value]"), absolute.and(unique));
            runtime.mounts.push(Mount { claim: claim.to_owned(), path: path.to_owned() });
        }
        runtime
    }
}
