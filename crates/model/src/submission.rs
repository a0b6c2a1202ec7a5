//! What submitting a manifest does to each of its objects.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::forecast::Forecast;

/// What to do about an object whose name exists. Each allows more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Existing {
    Refuse,
    /// Show what would change, and write nothing.
    Ask,
    Update,
    /// Update, or where a field is immutable, delete and create anew.
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    Create,
    Update,
    Replace,
    Unchanged,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Step {
    pub kind: String,
    pub name: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub effect: Effect,
    /// Unified, with secrets masked. Empty for a new object.
    pub diff: String,
    /// The fields that cannot be changed in place.
    pub immutable: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    pub items: Vec<Step>,
    /// One for each workload.
    pub forecasts: Vec<Forecast>,
}

impl Existing {
    pub fn allows(self, effect: Effect) -> bool {
        match effect {
            Effect::Create | Effect::Unchanged => true,
            Effect::Update => self >= Self::Update,
            Effect::Replace => self == Self::Replace,
        }
    }
}

impl Step {
    /// What it would do, as a sentence; `None` if it touches nothing that exists.
    pub fn consequence(&self) -> Option<String> {
        match self.effect {
            Effect::Update => Some(format!("{self} exists, and would be updated.")),
            Effect::Replace => {
                let fields = crate::words::list(&self.immutable, 5);
                Some(format!("{self} would have to be deleted and made anew, because {fields} cannot be changed."))
            }
            Effect::Create | Effect::Unchanged => None,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}
