//! How a workload that exists differs from what today's template, policy and rules would make of it.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    forecast::Forecast,
    layers::{Field, Source},
    manager::Manager,
};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drift {
    /// Empty if it is up to date.
    pub changes: Vec<DriftRow>,
    /// Of the workload as it would be, unless that is as it is.
    pub forecast: Option<Forecast>,
    pub restart: Restart,
    /// How many pods it has that have not ended.
    pub pods: usize,
    /// Why it cannot be re-applied, whatever the forecast.
    pub obstacle: Option<String>,
    /// A tool that owns it, and may undo the change.
    pub manager: Option<Manager>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DriftRow {
    pub pod_set: String,
    pub field: Field,
    pub before: Option<String>,
    pub after: Option<String>,
    /// Who gives the new value, or gave the one that goes.
    pub from: Source,
}

/// What becomes of a workload's pods when its pod templates change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Restart {
    Rolling,
    AllAtOnce,
    /// The workload cannot be changed, so it is replaced.
    Anew,
    SecondCluster,
    NewPodsOnly,
    NextRun,
    /// No pod template changes.
    Nothing,
}

impl fmt::Display for Restart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rolling => "Its pods restart, a few at a time.",
            Self::AllAtOnce => "All its pods stop, and new ones start.",
            Self::Anew => "It is deleted and made anew: its pods stop, and its work starts from the beginning.",
            Self::SecondCluster => {
                "A second Ray cluster starts beside this one, \
                 and takes over once it is ready. That needs room for both."
            }
            Self::NewPodsOnly => {
                "No pod restarts. Those that run stay where they are, \
                 and only new ones get the change."
            }
            Self::NextRun => "No pod restarts. The next run gets the change.",
            Self::Nothing => "No pod restarts.",
        })
    }
}
