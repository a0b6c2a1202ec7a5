//! The kinds of workloads. Each is one [`KindSpec`], and [`ALL`] is their registry.

pub mod apps;
pub mod dev_workspace;
mod hooks;
pub mod job;
pub mod job_set;
pub mod pod;
mod queueing;
pub mod ray;
mod rolling;
mod slot;
mod spec;
mod submariner;

use berth_model::{
    StringMap,
    names::Checked,
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
    workload::WorkloadName,
};
use serde_json::Value;

pub(crate) use self::{
    hooks::{Check, Completion, Fault, Hooks, NoHooks, Variable, faults},
    queueing::ADMISSION_GATE,
    spec::{Data, Ends, Lineage, Trace},
};
pub use self::{
    queueing::{Hold, QUEUE_LABEL, Queueing},
    slot::{Form, Maker, Role, Slot},
    spec::{Audience, KindSpec, ScaleLimit},
};
use crate::json::{items, text};

pub static ALL: &[&KindSpec] = &[
    &ray::RAY_CLUSTER,
    &ray::RAY_JOB,
    &ray::RAY_SERVICE,
    &pod::POD,
    &job::JOB,
    &job::CRON_JOB,
    &apps::DEPLOYMENT,
    &apps::REPLICA_SET,
    &apps::STATEFUL_SET,
    &apps::DAEMON_SET,
    &job_set::JOB_SET,
    &dev_workspace::DEV_WORKSPACE,
    &submariner::SUBMARINER,
];

/// The name of a workload's only pod set, as in Kueue.
const MAIN: &str = "main";
/// Stands for a label value that will be new, so that no existing pod has it.
const NEW_UID: &str = "not-yet-known";

pub fn named(kind: &str) -> Option<&'static KindSpec> {
    ALL.iter().copied().find(|spec| spec.resource.kind == kind)
}

/// As `kubectl` takes a kind: in any case, as a plural, by its short name, or with its group.
pub fn typed(word: &str) -> Option<&'static KindSpec> {
    const SHORT: [(&str, &str); 6] = [
        ("po", "pod"),
        ("deploy", "deployment"),
        ("sts", "statefulset"),
        ("ds", "daemonset"),
        ("rs", "replicaset"),
        ("cj", "cronjob"),
    ];
    let word = word.split('.').next()?;
    let word = SHORT.into_iter().find(|(short, _)| *short == word).map_or(word, |(_, kind)| kind);
    ALL.iter()
        .copied()
        .find(|spec| [&spec.resource.kind, &spec.resource.plural].iter().any(|name| name.eq_ignore_ascii_case(word)))
}

/// `None` for an object that is no workload.
pub fn of(object: &Value) -> Option<&'static KindSpec> {
    ALL.iter().copied().find(|spec| spec.resource.describes(object))
}

/// The controller of a stored object.
pub fn owner(object: &Value) -> Option<WorkloadName> {
    let owner = items(&object["metadata"]["ownerReferences"]).iter().find(|owner| owner["controller"] == true)?;
    Some(WorkloadName { kind: text(&owner["kind"]), name: text(&owner["name"]) })
}

/// For an object that asks the API server for a name, a name like the one that it will get.
pub(crate) fn name_of(object: &Value) -> String {
    let metadata = &object["metadata"];
    let generated = || metadata["generateName"].as_str().map(|prefix| format!("{prefix}xxxxx"));
    metadata["name"].as_str().map(str::to_owned).or_else(generated).unwrap_or_default()
}

pub(crate) fn name_fault(checked: Checked) -> Vec<Fault> {
    let advice = checked.err().map(|advice| format!("is not valid. {}", advice.trim_end_matches('.')));
    advice.into_iter().map(|advice| ("/metadata/name".to_owned(), advice)).collect()
}

fn claim_volume(name: &str, claim: &str) -> Value {
    serde_json::json!({ "name": name, "persistentVolumeClaim": { "claimName": claim } })
}

fn labels<const N: usize>(pairs: [(&str, &str); N]) -> StringMap {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// An amount of zero is left out.
fn size(millicores: i64, mebibytes: u32) -> Resources {
    let amounts = [(CPU, Quantity::millis(millicores)), (MEMORY, Quantity::mebibytes(mebibytes))];
    amounts
        .into_iter()
        .filter(|(_, amount)| !amount.is_zero())
        .map(|(name, amount)| (name.to_owned(), amount))
        .collect()
}
