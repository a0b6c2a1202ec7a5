use std::{collections::BTreeMap, fmt};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::QueuedWorkload;
use crate::{
    history::{Outlook, PodSetCounts},
    launch::Intent,
    layers::SourceRow,
};

/// Names a workload within a namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct WorkloadName {
    pub kind: String,
    pub name: String,
}

/// Names a workload within a cluster.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct NamespacedName {
    pub namespace: String,
    #[serde(flatten)]
    pub workload: WorkloadName,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadSummary {
    pub workload: WorkloadName,
    pub created: Option<Timestamp>,
    pub deleting: bool,
    pub state: WorkloadState,
    /// Set if it was launched as one.
    pub intent: Option<Intent>,
    /// Berth does not know its kind, and sees only its pods.
    pub foreign: bool,
    pub ending: Option<Ending>,
    pub pod_sets: Vec<PodSetSummary>,
    /// Why its pod sets cannot be read. It can still be deleted.
    pub unreadable: Option<String>,
}

/// A workload as a list shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadRow {
    pub namespace: String,
    pub summary: WorkloadSummary,
    /// Why it is in its state, in a few words.
    pub cause: String,
    /// The pod that the cause is about.
    pub pod: Option<String>,
    pub hardware: Option<String>,
    /// Known if it was launched through Berth, and the caller may read the history.
    pub launched_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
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

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PodSummary {
    pub name: String,
    pub phase: PodPhase,
    pub node: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum WorkloadState {
    /// It waits for Kueue, or for its next scheduled run.
    Queued,
    /// A pod is missing, or has no node.
    Pending,
    /// Every pod has a node, and some are not ready.
    Starting,
    Running,
    /// A container keeps failing.
    Crashing,
    /// It is suspended, or scaled to nothing.
    Stopped,
    Finished,
    Failed,
}

/// How a workload that runs to an end did so.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Ending {
    pub failed: bool,
    /// Its controller's words, or empty.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct WorkloadDetail {
    /// With all its pods.
    #[serde(flatten)]
    pub summary: WorkloadSummary,
    /// The controller that made it.
    pub owner: Option<WorkloadName>,
    /// Whether that is a workload too.
    #[serde(rename = "ownerIsWorkload")]
    pub owner_is_workload: bool,
    /// Set if Kueue has it, and the caller may know.
    pub queue: Option<QueuedWorkload>,
    /// Where a change restarts no pod: those that still have the values from before it.
    #[serde(rename = "outdatedPods")]
    pub outdated_pods: Vec<String>,
    /// Of its main container.
    pub image: Option<String>,
    /// With its arguments. Empty for the image's own.
    pub command: Vec<String>,
    /// Known if it was launched through Berth, and the caller may read the history.
    #[serde(rename = "launchedBy")]
    pub launched_by: Option<String>,
    /// When its time limit ends it, while that runs.
    pub deadline: Option<Timestamp>,
    /// What `open` leads to, such as `JupyterLab`.
    pub opens: Option<String>,
    #[serde(rename = "canStop")]
    pub can_stop: bool,
    #[serde(rename = "canResume")]
    pub can_resume: bool,
}

/// Where a workload's pods are, what sent them there, and what was expected.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    /// From its last submission through Berth.
    pub forecast: Option<PastForecast>,
    /// The label that names pools, if one does for every node.
    pub pool_label: Option<String>,
    pub pod_sets: Vec<PodSetPlacement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PastForecast {
    pub at: Timestamp,
    #[serde(flatten)]
    pub outlook: Outlook,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodSetPlacement {
    pub name: String,
    pub sources: Vec<SourceRow>,
    /// How many pods got a node in each pool. Nodes that are gone are under the empty name.
    pub landed: BTreeMap<String, usize>,
    /// How many have no node.
    pub waiting: usize,
}

/// The workloads that have pods on some nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Occupants {
    pub nodes: usize,
    pub items: Vec<Occupant>,
    /// Whether there may be others that the caller could read, which naming a namespace would find.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Occupant {
    pub namespace: String,
    #[serde(flatten)]
    pub workload: WorkloadName,
    pub pods: usize,
    /// A few of their nodes, in words.
    pub nodes: String,
}

impl PodSetPlacement {
    /// Where what happened is not what was forecast, in sentences.
    pub fn surprises(&self, forecast: &PodSetCounts) -> Vec<String> {
        let is_foreseen =
            |pool: &String| forecast.pools.as_ref().is_none_or(|pools| pool.is_empty() || pools.contains(pool));
        let strays = self.landed.iter().filter(|(pool, _)| !is_foreseen(pool));
        let strays = strays.map(|(pool, pods)| {
            format!("{} landed in {pool}, which the forecast did not expect.", crate::words::count(pods, "pod"))
        });
        let landed: usize = self.landed.values().sum();
        let is_short = self.waiting > 0 && landed < forecast.placed as usize;
        let short = is_short
            .then(|| format!("The forecast had room for {}, but only {landed} got a node so far.", forecast.placed));
        strays.chain(short).collect()
    }
}

impl PodSummary {
    pub fn waits_for_node(&self) -> bool {
        self.phase == PodPhase::Pending && self.node.is_none()
    }
}

impl fmt::Display for WorkloadName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

impl NamespacedName {
    pub fn new(namespace: &str, kind: &str, name: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            workload: WorkloadName { kind: kind.to_owned(), name: name.to_owned() },
        }
    }
}

impl fmt::Display for NamespacedName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.workload.kind, self.namespace, self.workload.name)
    }
}

impl fmt::Display for WorkloadState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}

impl fmt::Display for PodPhase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// How a pod set stands to its template as that is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// It has just what the current revision gives.
    Current,
    Outdated,
    /// The template is deleted or broken.
    Gone,
}
