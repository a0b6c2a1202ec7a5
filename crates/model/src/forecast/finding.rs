use serde::{Deserialize, Serialize};

use super::Nodes;

/// An error or a warning on a forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Nodes>,
}

/// What a finding is about. Scripts match on these, so a code is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    MalformedPolicy,
    MalformedTemplate,
    TemplateNotFound,
    /// The API server turned down a dry run.
    DryRunFailed,
    StaleSnapshot,
}

impl Code {
    pub fn says(self, message: impl Into<String>) -> Finding {
        Finding { code: self, message: message.into(), nodes: None }
    }
}
