//! What every form gives its pods beside hardware: variables, secrets and volumes.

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
    /// Names, and values to store in a Secret.
    pub secrets: Vec<Pair>,
    /// Names, each with a `SECRET/KEY` that exists.
    pub secret_refs: Vec<Pair>,
    pub registry_user: String,
    pub registry_password: String,
    /// Claims and their mount paths.
    pub claims: Vec<Pair>,
    /// Of the claims that do not exist. Blank means that none is made.
    pub volume_size: String,
    /// Of every claim that is made. Blank for the default.
    pub storage_class: String,
    pub shared_memory: String,
    pub service_account: String,
}

/// A [`RuntimeForm`] without mistakes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Runtime {
    pub env: Vec<(String, Variable)>,
    /// A user and a password.
    pub registry_login: Option<(String, String)>,
    pub mounts: Vec<Mount>,
    pub volume_size: Option<Quantity>,
    pub storage_class: Option<String>,
    pub shared_memory: Option<Quantity>,
    pub service_account: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Variable {
    Plain(String),
    Secret(String),
    FromSecret { name: String, key: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mount {
    pub claim: String,
    pub path: String,
}

impl Runtime {
    pub const SHARED_MEMORY_PATH: &str = "/dev/shm";

    /// The names and values of the variables that go into a new Secret.
    pub fn secrets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.env.iter().filter_map(|(name, variable)| match variable {
            Variable::Secret(value) => Some((name.as_str(), value.as_str())),
            _ => None,
        })
    }
}

impl RuntimeForm {
    /// Empties the inputs that must not be kept anywhere.
    pub fn forget_secrets(&mut self) {
        self.secrets.iter_mut().for_each(|secret| secret.value.clear());
        self.registry_password.clear();
    }

    pub(super) fn read(&self, errors: &mut FieldErrors) -> Runtime {
        let mut size = |field: &str, text: &str| errors.note(field, parse_memory(&optional(text)?));
        let mut runtime = Runtime {
            volume_size: size("volume_size", &self.volume_size),
            storage_class: optional(&self.storage_class),
            shared_memory: size("shared_memory", &self.shared_memory),
            service_account: optional(&self.service_account),
            registry_login: optional(&self.registry_user).zip(optional(&self.registry_password)),
            ..Runtime::default()
        };
        if let Some(account) = &runtime.service_account {
            errors.note("service_account", names::subdomain(account));
        }
        if self.registry_user.trim().is_empty() != self.registry_password.trim().is_empty() {
            errors.add("registry_password", "A registry takes both a user and a password.");
        }
        self.read_variables(&mut runtime.env, errors);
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

    fn read_variables(&self, env: &mut Vec<(String, Variable)>, errors: &mut FieldErrors) {
        type Reader = fn(&str) -> Result<Variable, &'static str>;
        let lists: [(_, _, Reader); 3] = [
            ("env", &self.env, |value| Ok(Variable::Plain(value.to_owned()))),
            ("secrets", &self.secrets, secret),
            ("secret_refs", &self.secret_refs, secret_key),
        ];
        for (field, rows, read) in lists {
            for (row, name, value) in filled(rows) {
                // A secret's name is also its key in the Secret.
                let is_allowed =
                    |c: char| if field == "secrets" { is_key(c) } else { c.is_ascii_graphic() && c != '=' };
                let is_name = !name.is_empty() && name.chars().all(is_allowed);
                let named = require(is_name, "Enter a name without spaces or '=', like LOG_LEVEL.");
                let unique = require(env.iter().all(|(other, _)| other != name), "This variable is already set.");
                errors.note(format!("{field}[{row}][key]"), named.and(unique));
                env.extend(errors.note(format!("{field}[{row}][value]"), read(value)).map(|it| (name.to_owned(), it)));
            }
        }
    }
}

/// A key file must end in a line break, and a token must not.
fn secret(text: &str) -> Result<Variable, &'static str> {
    let ending = if text.contains('\n') { "\n" } else { "" };
    optional(text).map(|text| Variable::Secret(text + ending)).ok_or("Enter its value.")
}

fn secret_key(text: &str) -> Result<Variable, &'static str> {
    let is_valid =
        |(name, key): &(&str, &str)| names::subdomain(name).is_ok() && !key.is_empty() && key.chars().all(is_key);
    let (name, key) = text.split_once('/').filter(is_valid).ok_or("Enter a Secret and its key, like hub/token.")?;
    Ok(Variable::FromSecret { name: name.to_owned(), key: key.to_owned() })
}

fn is_key(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_.".contains(character)
}
