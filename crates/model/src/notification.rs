//! What people are told about their workloads.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::workload::NamespacedName;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Notification {
    pub at: Timestamp,
    /// Where Berth serves several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    #[serde(flatten)]
    pub name: NamespacedName,
    /// Who launched it through Berth.
    pub owner: Option<String>,
    pub event: Milestone,
    /// A sentence more, or empty.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Milestone {
    Started,
    Failed,
    Preempted,
    /// Its time limit is near.
    Stopping,
}

impl Milestone {
    pub fn word(self) -> &'static str {
        match self {
            Self::Started => "started",
            Self::Failed => "failed",
            Self::Preempted => "preempted",
            Self::Stopping => "stopping",
        }
    }

    /// It follows the workload's name in a sentence.
    pub fn predicate(self) -> &'static str {
        match self {
            Self::Started => "has started",
            Self::Failed => "has failed",
            Self::Preempted => "was preempted",
            Self::Stopping => "is about to be stopped",
        }
    }
}
