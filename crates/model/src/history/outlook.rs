use serde::{Deserialize, Serialize};

use crate::forecast::{Forecast, Verdict};

const MOST_CAUSES: usize = 10;

/// What the history keeps of a forecast. Its size does not grow with the cluster's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outlook {
    pub verdict: Verdict,
    pub summary: String,
    pub causes: Vec<String>,
    pub pod_sets: Vec<PodSetCounts>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PodSetCounts {
    pub name: String,
    pub count: u32,
    pub placed: u32,
    pub feasible_nodes: usize,
}

impl From<&Forecast> for Outlook {
    fn from(forecast: &Forecast) -> Self {
        let pod_sets = forecast.pod_sets.iter().map(|set| PodSetCounts {
            name: set.name.clone(),
            count: set.count,
            placed: set.placed,
            feasible_nodes: set.feasible.len(),
        });
        Self {
            verdict: forecast.verdict,
            summary: forecast.summary.clone(),
            causes: forecast.causes().take(MOST_CAUSES).collect(),
            pod_sets: pod_sets.collect(),
        }
    }
}
