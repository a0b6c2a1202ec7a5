//! Whether one of Berth's checks can answer. Kueue holds back every queue whose check cannot.

use berth_k8s::{PlacementRule, kueue::AdmissionCheck};
use berth_placement::snapshot::Snapshot;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{conditions, json::read_at, rule};

#[derive(Debug, thiserror::Error)]
pub(super) enum Inactive {
    #[error("Its parameters must name a PlacementRule in the API group berth.dev.")]
    NoRule,
    #[error("The rule {0} does not exist.")]
    RuleNotFound(String),
    #[error("{0}")]
    RuleMalformed(String),
}

impl Inactive {
    fn reason(&self) -> &'static str {
        match self {
            Self::NoRule => "NoRule",
            Self::RuleNotFound(_) => "RuleNotFound",
            Self::RuleMalformed(_) => "RuleMalformed",
        }
    }
}

pub(super) fn rule_of<'a>(check: &AdmissionCheck, snapshot: &'a Snapshot) -> Result<&'a PlacementRule, Inactive> {
    let name = check.rule().ok_or(Inactive::NoRule)?;
    let rule = snapshot.named(name).ok_or_else(|| Inactive::RuleNotFound(name.to_owned()))?;
    rule::faults(rule).map_or(Ok(rule), |fault| Err(Inactive::RuleMalformed(fault)))
}

/// The status that an AdmissionCheck should have. `None` if it is another controller's.
pub fn status(object: &Value, snapshot: &Snapshot, now: Timestamp) -> Option<Value> {
    let check = read_at::<AdmissionCheck>(object, "").ok().filter(AdmissionCheck::is_berths)?;
    let (status, reason, message) = match rule_of(&check, snapshot) {
        Ok(rule) => ("True", "Active", format!("Berth answers with the rule {}.", rule.metadata.name)),
        Err(cause) => ("False", cause.reason(), cause.to_string()),
    };
    let generation = &object["metadata"]["generation"];
    let active = json!({
        "type": "Active",
        "status": status,
        "reason": reason,
        "message": message,
        "observedGeneration": generation,
    });
    Some(conditions::update(&object["status"], &json!({ "conditions": [active] }), now))
}
