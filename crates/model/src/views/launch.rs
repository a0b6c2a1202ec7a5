use serde::{Deserialize, Serialize};

use super::NodeMap;
use crate::{
    forecast::Forecast,
    layers::{Field, Source},
};

/// What would happen if the launch form were submitted now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LaunchPreview {
    /// Its nodes are counted, not named; the maps name them.
    pub forecast: Forecast,
    /// One for each of the forecast's pod sets, in the same order.
    pub pod_sets: Vec<PodSetView>,
    pub yaml: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodSetView {
    pub map: NodeMap,
    /// The largest free slot, and how far the set could grow.
    pub notes: Vec<String>,
    pub sources: Vec<SourceRow>,
}

/// One thing that the pods get, and who gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceRow {
    pub field: Field,
    pub value: String,
    pub from: Source,
    /// For a row that narrows the choice: the nodes left after it and the rows above.
    pub nodes_left: Option<usize>,
}
