//! One pod: its containers, its events and its logs.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{PodSummary, WorkloadName};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodDetail {
    #[serde(flatten)]
    pub summary: PodSummary,
    pub created: Option<Timestamp>,
    /// The pod itself, if no kind that Berth knows made it.
    pub workload: WorkloadName,
    /// What was done to the pod as a whole, such as an eviction.
    pub fate: Option<String>,
    /// Init containers come last.
    pub containers: Vec<ContainerView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContainerView {
    pub name: String,
    pub image: String,
    pub is_init: bool,
    pub restarts: u64,
    pub state: ContainerState,
    /// How the run before this one ended.
    pub previous: Option<ContainerState>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct ContainerState {
    pub health: Health,
    /// In plain words: "Ran out of memory".
    pub summary: String,
    /// Kubernetes' word for it, or empty.
    pub reason: String,
    /// What to do about it, and the kubelet's message.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Health {
    Running,
    Starting,
    Finished,
    Failing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// When it last happened.
    pub at: Option<Timestamp>,
    pub about: WorkloadName,
    pub is_warning: bool,
    /// Who reported it, as they name themselves.
    pub source: String,
    pub reason: String,
    pub message: String,
    pub count: u64,
}

/// Which log of a pod to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LogQuery {
    /// Empty for the first.
    pub container: String,
    /// That of the run before the last restart.
    pub previous: bool,
    /// How many lines from the end.
    pub lines: Option<u32>,
}

/// Which lines of a workload's logs to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct LogsQuery {
    /// Empty for all its pods.
    pub pod: String,
    /// Empty for each pod's first.
    pub container: String,
    /// Those of the run before the last restart.
    pub previous: bool,
    /// How many lines from the end of each pod's log. The default is all.
    pub lines: Option<u32>,
    /// Only the lines with this text, in any case.
    pub find: String,
    /// Go on until the containers have ended.
    pub follow: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Log {
    #[schema(rename_all = "camelCase")]
    Read {
        text: String,
        /// Whether the lines were too long to give them all.
        is_cut: bool,
    },
    /// The pod has no node yet.
    NotStarted,
    /// Its node is a sandbox's, where no container runs.
    Simulated,
}

impl PodDetail {
    /// What most needs telling, in a few words.
    pub fn trouble(&self) -> Option<String> {
        let of_container = |container: &ContainerView| {
            let failing = |state: &&ContainerState| state.health == Health::Failing;
            let (now, before) = (Some(&container.state).filter(failing), container.previous.as_ref().filter(failing));
            let words = match (now, before) {
                (Some(now), Some(before)) if now.summary != before.summary => {
                    format!("{}. Last time: {}", now.summary, before.summary.to_lowercase())
                }
                (Some(now), _) => now.summary.clone(),
                (None, before) => format!("Restarted. Last time: {}", before?.summary.to_lowercase()),
            };
            Some(if self.containers.len() > 1 { format!("{}: {words}", container.name) } else { words })
        };
        self.fate.clone().or_else(|| self.containers.iter().find_map(of_container))
    }
}

impl Event {
    pub fn is_from_autoscaler(&self) -> bool {
        /// Karpenter's `FailedScheduling` is also the scheduler's reason, so its events are known by their source.
        const SOURCES: [&str; 2] = ["cluster-autoscaler", "karpenter"];
        /// These tell an autoscaler that goes by another name.
        const REASONS: [&str; 4] = ["TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp", "Nominated"];
        SOURCES.contains(&&*self.source) || REASONS.contains(&&*self.reason)
    }
}

impl LogQuery {
    pub const USUAL_LINES: u32 = 200;
    pub const MOST_LINES: u32 = 2000;
}
