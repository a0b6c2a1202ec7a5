use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Event, MakeRoom};
use crate::forecast::{Forecast, Verdict};

/// Why a pod that exists is waiting, by Berth's account, the scheduler's and the autoscaler's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Why {
    #[serde(flatten)]
    pub state: PodState,
    #[serde(flatten)]
    pub room: MakeRoom,
    /// Where a workload was asked about, the pod that the scheduler's message and the events are about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod: Option<String>,
    /// What the scheduler itself said when it last tried the pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduler_message: Option<String>,
    /// The newest first.
    pub autoscaler_events: Vec<Event>,
    /// Why the events could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events_problem: Option<String>,
}

impl Why {
    /// Whether it waits for other pods to leave, so that moving them might help.
    pub fn lacks_room(&self) -> bool {
        matches!(&self.state, PodState::Waiting(forecast) if forecast.verdict == Verdict::Waits)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum PodState {
    Waiting(Box<Forecast>),
    /// It is not waiting for a node; this says where it stands.
    NotWaiting {
        message: String,
    },
}
