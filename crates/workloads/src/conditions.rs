//! Statuses with conditions, kept as Kubernetes' conventions ask.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::json::items;

/// `old` with the fields and conditions of `new`. A condition keeps its time until its status changes, and conditions
/// of other types stay, so a status in which nothing is new comes back equal.
pub fn update(old: &Value, new: &Value, now: Timestamp) -> Value {
    let mut conditions = items(&old["conditions"]).to_vec();
    for condition in items(&new["conditions"]) {
        let before = conditions.iter_mut().find(|before| before["type"] == condition["type"]);
        let lasting = before.as_deref().filter(|before| before["status"] == condition["status"]);
        let since = lasting.and_then(|before| before.get("lastTransitionTime").cloned()).unwrap_or(json!(now));
        let mut dated = json!({ "lastTransitionTime": since });
        json_patch::merge(&mut dated, condition);
        match before {
            Some(before) => *before = dated,
            None => conditions.push(dated),
        }
    }
    let mut status = old.clone();
    json_patch::merge(&mut status, new);
    json_patch::merge(&mut status, &json!({ "conditions": conditions }));
    status
}
