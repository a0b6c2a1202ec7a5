use serde::Serialize;
use utoipa::ToSchema;

use super::NodeMap;
use crate::{
    forecast::{Forecast, Verdict},
    layers::{Field, Source},
};

/// What would happen if the launch form were submitted now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LaunchPreview {
    pub workloads: Vec<WorkloadPreview>,
    /// About the manifests as a whole.
    pub warnings: Vec<String>,
    /// Every object as it would be written, with secrets masked.
    pub yaml: String,
}

impl LaunchPreview {
    /// The worst of the workloads' verdicts.
    pub fn verdict(&self) -> Option<Verdict> {
        self.workloads.iter().map(|workload| workload.forecast.verdict).max()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadPreview {
    /// Its nodes are counted, not named; the maps name them.
    pub forecast: Forecast,
    /// One for each of the forecast's pod sets, in the same order.
    pub pod_sets: Vec<PodSetView>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PodSetView {
    pub map: NodeMap,
    /// The largest free slot, and how far the set could grow.
    pub notes: Vec<String>,
    pub sources: Vec<SourceRow>,
}

/// One thing that the pods get, and who gave it.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SourceRow {
    pub field: Field,
    pub value: String,
    pub from: Source,
    /// For a row that narrows the choice: the nodes left after it and the rows above.
    pub nodes_left: Option<usize>,
    /// Those that pools would add for the pods, which pass every row.
    pub new_nodes: u32,
}
