use crate::{
    forecast::{Forecast, Verdict},
    layers::SourceRow,
    node_map::NodeMap,
};

/// What would happen if the launch form were submitted now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LaunchPreview {
    pub workloads: Vec<WorkloadPreview>,
    /// Every object as it would be written, with secrets masked.
    pub yaml: String,
    /// Whether a request that names no queue would get one.
    pub has_usual_queue: bool,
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

/// What would happen if a workload were run again.
#[derive(Clone, Debug, PartialEq)]
pub struct CopyPreview {
    /// The suggestions that were applied to it, a sentence each.
    pub changes: Vec<String>,
    pub workload: WorkloadPreview,
}
