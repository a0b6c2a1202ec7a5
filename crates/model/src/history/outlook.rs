use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::forecast::{Forecast, PoolOutcome, Verdict};

const MOST_CAUSES: usize = 10;

/// What the history keeps of a forecast. Its size does not grow with the cluster's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outlook {
    pub verdict: Verdict,
    pub summary: String,
    pub causes: Vec<String>,
    pub pod_sets: Vec<PodSetCounts>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodSetCounts {
    pub name: String,
    pub count: u32,
    pub placed: u32,
    pub feasible_nodes: usize,
    /// The pools in which its pods could land, with those that would grow for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pools: Option<Vec<String>>,
}

impl From<&Forecast> for Outlook {
    fn from(forecast: &Forecast) -> Self {
        let pod_sets = forecast.pod_sets.iter().map(|set| PodSetCounts {
            name: set.name.clone(),
            count: set.count,
            placed: set.placed,
            feasible_nodes: set.feasible.len(),
            pools: set.node_pools.clone().map(|mut pools| {
                pools.extend(
                    set.pools.iter().filter(|one| one.outcome == PoolOutcome::Grows).map(|one| one.pool.clone()),
                );
                pools.sort();
                pools.dedup();
                pools
            }),
        });
        Self {
            verdict: forecast.verdict,
            summary: forecast.summary.clone(),
            causes: forecast.causes().take(MOST_CAUSES).collect(),
            pod_sets: pod_sets.collect(),
        }
    }
}
