use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Verdict;

/// What Kueue would do with a workload. It may admit pods that fit no node, so there are two answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueueForecast {
    pub name: String,
    /// Empty if the queue does not exist.
    pub cluster_queue: String,
    pub quota: Answer,
    /// On the nodes of its flavors.
    pub nodes: Answer,
    /// One for each pod set and each group of resources that shares a flavor.
    pub flavors: Vec<FlavorChoice>,
    /// By pod set, where Kueue would admit fewer pods than were asked for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub admits: BTreeMap<String, u32>,
    /// How many workloads Kueue would preempt for it.
    #[serde(default)]
    pub preempts: usize,
    /// Whether its quota would be its queue's own or borrowed, and who could preempt it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tenure: Option<String>,
    /// The admission checks that it has to pass.
    pub checks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = QueueAnswer)]
pub struct Answer {
    pub verdict: Verdict,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlavorChoice {
    pub pod_set: String,
    pub resources: Vec<String>,
    /// If none has quota now, the first that could have. `None` if none ever could.
    pub flavor: Option<String>,
    pub borrows: bool,
    /// Every flavor that it does not get now, in the queue's order.
    pub skipped: Vec<SkippedFlavor>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SkippedFlavor {
    pub flavor: String,
    /// It follows the flavor's name in a sentence.
    pub reason: String,
}
