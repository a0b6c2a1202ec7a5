use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::WorkloadName;
use crate::{layers::SourceRow, quantity::Quantity};

/// A LocalQueue of Kueue, with the quota of its ClusterQueue.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueueView {
    pub name: String,
    pub cluster_queue: String,
    /// Empty if it has none.
    pub cohort: String,
    /// Why it admits nothing.
    pub trouble: Option<String>,
    pub quota: Vec<QuotaRow>,
    pub checks: Vec<String>,
    /// Those that wait come first, in Kueue's order. A long queue lists only some.
    pub workloads: Vec<QueuedWorkload>,
    pub more_workloads: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct QuotaRow {
    pub flavor: String,
    pub resource: String,
    pub nominal: Quantity,
    /// By every namespace. More than `nominal` is borrowed.
    pub used: Quantity,
    /// With what can be borrowed.
    pub available: Quantity,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueuedWorkload {
    /// The job that Kueue's Workload stands for, or else that Workload.
    pub workload: WorkloadName,
    pub created: Option<Timestamp>,
    pub state: QueueState,
    /// Kueue's own words on that state.
    pub message: String,
    /// Berth's words on why it has no quota, for the first few that wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    pub checks: Vec<CheckView>,
    /// What its flavors and checks add when it starts.
    pub added: Vec<Addition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Addition {
    pub pod_set: String,
    #[serde(flatten)]
    pub row: SourceRow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum QueueState {
    /// It has no quota yet.
    Waiting,
    /// It has quota, and waits for its checks.
    Checking,
    /// A check rejected it, or someone switched it off.
    Deactivated,
    Admitted,
    Finished,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct CheckView {
    pub name: String,
    pub state: CheckState,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum CheckState {
    #[default]
    Pending,
    Ready,
    Retry,
    Rejected,
}
