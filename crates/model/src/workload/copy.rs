use serde::{Deserialize, Serialize};

use crate::{forecast::Change, form::Form, names, problem::FieldErrors};

/// How a copy of a workload differs from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CopyForm {
    pub name: String,
    /// The suggestions that were applied, as a JSON list of [`Change`]s. Blank for none.
    pub changes: String,
}

impl CopyForm {
    pub fn read_changes(&self) -> Result<Vec<Change>, FieldErrors> {
        let mut errors = FieldErrors::default();
        let text = if self.changes.is_empty() { "[]" } else { &self.changes };
        let changes = errors.note("changes", serde_json::from_str(text));
        errors.into_result(changes.unwrap_or_default())
    }

    pub fn with_changes(self, more: &[Change]) -> Result<Self, FieldErrors> {
        let all = [&self.read_changes()?, more].concat();
        Ok(Self { changes: serde_json::json!(all).to_string(), ..self })
    }
}

impl Form for CopyForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        let mut errors = FieldErrors::default();
        errors.note("name", names::subdomain(self.name.trim()));
        errors
    }
}
