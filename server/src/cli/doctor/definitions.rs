//! Whether the cluster has the definitions that `berth crds` prints.

use berth_cluster::{Api, Discovery, Scope};
use berth_k8s::Resource;
use berth_model::problem::Problem;
use serde_json::Value;

use super::finding::{Check, Finding};
use crate::cli::shipped;

const DEFINITION: &Resource =
    &Resource::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
const APPLY: &str = "Run `berth crds | kubectl apply --server-side --force-conflicts -f -`.";

pub async fn check(api: &Api, discovery: &Discovery) -> anyhow::Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for own in shipped::read::<Value>(shipped::CRDS)? {
        let [name, group] = [&own["metadata"]["name"], &own["spec"]["group"]].map(|it| it.as_str().unwrap_or_default());
        let missing = || Check::Crds.failure(format!("{name} is not installed."), APPLY);
        findings.push(match api.get(DEFINITION, Scope::Cluster, name).await {
            Ok(installed) => match first_gap(&own["spec"], &installed["spec"]) {
                None => Check::Crds.ok(format!("{name} is up to date.")),
                Some(path) => {
                    Check::Crds.failure(format!("{name} is not this release's: it differs at spec{path}."), APPLY)
                }
            },
            Err(Problem::NotFound(_)) => missing(),
            Err(Problem::Forbidden(_)) if !discovery.groups.contains_key(group) => missing(),
            Err(Problem::Forbidden(_)) => {
                Check::Crds.note(format!("{name} could not be read."), "Give the account the rights of berth-server.")
            }
            Err(problem) => Check::Crds.interrupted(problem),
        });
    }
    Ok(findings)
}

/// The path of the first part of `own` that `installed` lacks. It may have more, as the API server's defaults and a
/// later release's fields, and other descriptions.
fn first_gap(own: &Value, installed: &Value) -> Option<String> {
    match own {
        Value::Object(_) if !installed.is_object() => Some(String::new()),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, value)| !(*key == "description" && value.is_string()))
            .find_map(|(key, value)| Some(format!(".{key}{}", first_gap(value, &installed[key])?))),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            let is_anywhere = installed.as_array().into_iter().flatten().any(|other| first_gap(item, other).is_none());
            first_gap(item, &installed[index]).filter(|_| !is_anywhere).map(|path| format!("[{index}]{path}"))
        }),
        // The API server writes 1.0 as 1.
        Value::Number(_) => (own.as_f64() != installed.as_f64()).then(String::new),
        _ => (own != installed).then(String::new),
    }
}
