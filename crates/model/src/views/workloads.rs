use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Standing;

/// Names a workload within a namespace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkloadName {
    pub kind: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadSummary {
    pub workload: WorkloadName,
    pub created: Option<Timestamp>,
    pub deleting: bool,
    pub pod_sets: Vec<PodSetSummary>,
    /// Why its pod sets cannot be read. It can still be deleted.
    pub unreadable: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodSetSummary {
    pub name: String,
    pub template: Option<String>,
    /// Set if it has a template.
    pub standing: Option<Standing>,
    pub wanted: u32,
    pub running: usize,
    /// The number that scaling sets, if this set can be scaled.
    pub replicas: Option<u32>,
    /// Waiting pods first. A large set lists only some.
    pub pods: Vec<PodSummary>,
    pub more_pods: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodSummary {
    pub name: String,
    pub phase: PodPhase,
    pub node: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PodPhase {
    #[default]
    Pending,
    Unknown,
    Failed,
    Running,
    /// Kubernetes has no such phase; `kubectl` shows it for a pod that is being deleted.
    Terminating,
    Succeeded,
}

impl fmt::Display for WorkloadName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

impl fmt::Display for PodPhase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
