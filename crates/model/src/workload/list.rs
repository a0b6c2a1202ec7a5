//! The list of workloads, as the API and `berth ls` give it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{WorkloadName, WorkloadRow, WorkloadState};
use crate::launch::Intent;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct WorkloadQuery {
    /// Only those of this kind, which may be written as for `kubectl`.
    pub kind: String,
    /// Only those of this name.
    pub name: String,
    /// How many to pass over.
    pub offset: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkloadList {
    /// The newest first, and at most 500.
    pub items: Vec<WorkloadItem>,
    /// How many come after these.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkloadItem {
    #[serde(flatten)]
    pub workload: WorkloadName,
    /// Where Berth serves several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    pub state: WorkloadState,
    /// Why it is in that state, in a few words.
    pub cause: String,
    /// Known if it was launched through Berth, and the caller may read the history.
    pub owner: Option<String>,
    pub intent: Option<Intent>,
    pub hardware: Option<String>,
    pub created: Option<Timestamp>,
}

impl From<WorkloadRow> for WorkloadItem {
    fn from(WorkloadRow { summary, cause, hardware, launched_by, .. }: WorkloadRow) -> Self {
        let (workload, state, intent, created) = (summary.workload, summary.state, summary.intent, summary.created);
        Self { workload, cluster: None, state, cause, owner: launched_by, intent, hardware, created }
    }
}
