//! The address that opens a launch form again as it was typed.
//!
//! Addresses end up in logs and in browsers' histories, so an input stays out unless it is listed here. Commands,
//! variables, repositories and manifests may hold secrets.

use berth_model::launch::LaunchForm;
use serde_json::json;

use crate::routes::Route;

/// Marks a query that holds a whole form.
pub const DRAFT: &str = "draft";

const FORM_FIELDS: &[&str] = &[
    "kind",
    "name",
    "image",
    "template",
    "size",
    "pods",
    "completions",
    "time_limit",
    "ide",
    "home_size",
    "port",
    "ready_path",
    "secret_refs",
    "volume_size",
    "storage_class",
    "storage",
    "head_template",
    "head_size",
    "head_guards",
    "autoscaling",
    "keep_cluster",
    "claims",
    "shared_memory",
    "service_account",
    "queue",
    "topology",
];
const WORKER_FIELDS: &[&str] = &["name", "template", "size", "replicas", "min_replicas", "max_replicas"];

pub fn of(ns: &str, form: &LaunchForm, picked: &str) -> String {
    let query = serde_qs::to_string(&json!(form)).unwrap_or_default();
    let inputs = form_urlencoded::parse(query.as_bytes())
        .filter(|(name, value)| is_allowed(name) && (value != "false" || !is_switch(name)));
    let inputs: Vec<_> = inputs.collect();
    let values = inputs.iter().map(|(name, value)| (name.as_ref(), value.as_ref()));
    Route::Launch.url_with(ns, &Vec::from_iter(values.chain([("picked", picked), (DRAFT, "1")])))
}

fn is_switch(input: &str) -> bool {
    ["autoscaling", "keep_cluster", "head_guards"].iter().any(|switch| input.starts_with(switch))
}

/// `input` is a name like `workers[0][replicas]`.
fn is_allowed(input: &str) -> bool {
    let path: Vec<_> = input.split('[').map(|part| part.trim_end_matches(']')).collect();
    match path.as_slice() {
        ["workers", _, field, ..] => WORKER_FIELDS.contains(field),
        [field, ..] => FORM_FIELDS.contains(field),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_input_goes_into_the_address() {
        for input in ["name", "size[asked][cpu]", "claims[0][key]", "workers[1][size][asked][nvidia.com/gpu]"] {
            assert!(is_allowed(input), "{input}");
        }
        for input in [
            "command",
            "entrypoint",
            "repository",
            "manifest",
            "env[0][value]",
            "secrets[0][value]",
            "registry_password",
            "plan",
            "press",
        ] {
            assert!(!is_allowed(input), "{input}");
        }
        for unknown in ["", "token", "name_of_secret", "workers", "workers[0][env]"] {
            assert!(!is_allowed(unknown), "{unknown}");
        }
    }
}
