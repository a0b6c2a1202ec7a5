//! Creating or replacing an object without an apply, without losing hold of the fields that this sets.
//!
//! The API server credits them to an update, and an apply removes only what an apply set. So they are handed over.

use berth_model::problem::Problem;
use serde_json::Value;

use crate::{Address, request::FIELD_MANAGER};

/// Of its own, since what Berth's other updates set, such as a scale, should outlast an apply.
pub(crate) const REPLACER: &str = "berth-replace";
/// Controllers write their status right after a change.
const TRIES: usize = 8;

impl Address {
    /// The write itself has succeeded, so a failure here is only logged.
    pub(crate) async fn hand_over(&self) {
        if let Err(problem) = self.try_hand_over().await {
            tracing::warn!("a later submission of {self} will not remove what was just set: {problem}");
        }
    }

    async fn try_hand_over(&self) -> Result<(), Problem> {
        for _ in 0..TRIES {
            let Some(object) = self.get().await?.and_then(handed_over) else { return Ok(()) };
            match self.put(&object).await {
                Err(Problem::Changed(_)) => {}
                written => return written.map(drop),
            }
        }
        Err(Problem::Changed(self.to_string()))
    }
}

/// `None` if the replacer owns nothing.
fn handed_over(mut object: Value) -> Option<Value> {
    let entries = object.pointer_mut("/metadata/managedFields")?.as_array_mut()?;
    let mut replaced = entries.remove(entries.iter().position(|entry| entry["manager"] == REPLACER)?);
    match entries.iter_mut().find(|entry| entry["manager"] == FIELD_MANAGER && entry["operation"] == "Apply") {
        Some(applied) => json_patch::merge(&mut applied["fieldsV1"], &replaced["fieldsV1"]),
        None => {
            (replaced["manager"], replaced["operation"]) = (FIELD_MANAGER.into(), "Apply".into());
            entries.push(replaced);
        }
    }
    Some(object)
}
