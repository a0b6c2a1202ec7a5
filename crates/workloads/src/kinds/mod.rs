//! The kinds of workloads. Each is one [`KindSpec`], and `registry` finds it.

pub mod apps;
mod coded;
pub mod declared;
pub mod dev_workspace;
mod exclusive;
mod hooks;
mod inference_service;
pub mod job;
pub mod job_set;
mod patch;
pub mod pod;
mod queueing;
pub mod ray;
mod registry;
mod replication_controller;
mod rolling;
mod slot;
pub(crate) mod spark;
mod spec;
mod submariner;
mod train_job;

use berth_model::{
    StringMap,
    names::Checked,
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
    workload::WorkloadName,
};
use serde_json::Value;

pub use self::{
    coded::Coded,
    patch::Patch,
    queueing::{Hold, QUEUE_LABEL, Queueing},
    registry::{all, built_in, is_known, named, of, typed},
    slot::{Form, Maker, Role, Slot},
    spec::{Audience, KindSpec, ScaleLimit},
};
pub(crate) use self::{
    coded::{Ends, Lineage, Trace},
    hooks::{Check, Completion, Fault, Hooks, NoHooks, Variable, faults},
    queueing::ADMISSION_GATE,
    registry::labelled,
    spec::{Data, Stop},
    train_job::forget_kueues_patch,
};
use crate::json::{items, text};

/// The name of a workload's only pod set, as in Kueue.
const MAIN: &str = "main";
/// Stands for a label value that will be new, so that no existing pod has it.
const NEW_UID: &str = "not-yet-known";

/// The controller of a stored object.
pub fn owner(object: &Value) -> Option<WorkloadName> {
    let owner = items(&object["metadata"]["ownerReferences"]).iter().find(|owner| owner["controller"] == true)?;
    Some(WorkloadName { kind: berth_k8s::kind_of(owner).into_owned(), name: text(&owner["name"]) })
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
