//! Whether Berth uses a declaration.

use berth_k8s::{BadField, WorkloadKind, workload_kind::Status};
use berth_model::rule::Condition;
use berth_placement::snapshot::Snapshot;
use serde_json::{Value, json};

use crate::kinds::built_in;

/// Why it does not. Lists and addresses name a kind without its group, so of two namesakes only the older counts.
pub fn fault(declared: &WorkloadKind, snapshot: &Snapshot) -> Option<BadField> {
    let taken = |cause| Some(BadField { path: "spec.kind".to_owned(), cause });
    if built_in().iter().any(|own| own.name() == declared.kind()) {
        return taken(format!("Berth knows a kind called {} already.", declared.kind()));
    }
    declared.fault().or_else(|| {
        let rank = |one: &WorkloadKind| (one.metadata.creation_timestamp.clone(), one.metadata.name.clone());
        let mut namesakes = snapshot.declarations().filter(|other| other.kind() == declared.kind());
        let older = namesakes.find(|other| rank(other) < rank(declared) && other.fault().is_none())?;
        taken(format!("{} declares a kind of this name already.", older.metadata.name))
    })
}

/// Its `status`, without the time of its condition.
pub fn status(stored: &Value, snapshot: &Snapshot) -> Value {
    let declared = berth_k8s::read::<WorkloadKind>(stored.clone());
    let (status, reason, message) = match declared.map_or_else(Some, |declared| fault(&declared, snapshot)) {
        Some(fault) => ("False", "Malformed", fault.to_string()),
        None => ("True", "Valid", "Berth places the workloads of this kind.".to_owned()),
    };
    let observed_generation = stored["metadata"]["generation"].as_i64();
    json!(Status {
        observed_generation,
        conditions: vec![Condition::ready(status, reason, message, observed_generation)]
    })
}
