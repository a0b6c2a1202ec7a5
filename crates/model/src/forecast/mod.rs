//! Where a workload's pods would land, and why. `docs/forecast.md` works through an example.

mod cause;
mod finding;
mod nodes;
mod pools;
mod queue;
mod room;
mod suggestion;

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    cause::{Cause, ClaimState, Filter},
    finding::{Code, Finding},
    nodes::Nodes,
    pools::{PoolAnswer, PoolOutcome, ScaleUp},
    queue::{Answer, FlavorChoice, QueueForecast, SkippedFlavor},
    room::{FreeSlot, Growth, Room, Supply},
    suggestion::{Change, Suggestion},
};
use crate::layers::{Conflict, Resolved};

/// From best to worst, so the verdict on a whole is the greatest of its parts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// Every pod has a place now.
    Fits,
    /// The pods fit once a node pool grows.
    Scales,
    /// It could run, but the room or quota is in use now.
    Waits,
    /// It rests on something that Berth cannot read, which an error names.
    Unknown,
    /// It would not fit even on an empty cluster with every known pool grown.
    Unschedulable,
    /// The API server would refuse it or its pods.
    Rejected,
    /// Layers disagree, or one is malformed.
    Conflict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    pub kind: String,
    pub name: String,
    pub namespace: String,
    pub verdict: Verdict,
    /// The verdict as a headline: "5 of 7 pods would start now".
    pub summary: String,
    /// The main pod set comes first.
    pub pod_sets: Vec<PodSetForecast>,
    pub conflicts: Vec<Conflict>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub suggestions: Vec<Suggestion>,
    /// The nodes that pools would add for it, pool by pool.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scale_up: Vec<ScaleUp>,
    /// For a workload that Kueue would queue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<QueueForecast>,
    /// For a kind that may be given in part: every field, and whether it is a default.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub completed: Vec<Completed>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Completed {
    pub field: String,
    /// A secret is masked.
    pub value: String,
    pub is_default: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodSetForecast {
    pub name: String,
    pub verdict: Verdict,
    pub count: u32,
    /// How many of `count` fit beside the other sets.
    pub placed: u32,
    /// Why the rest do not, in one sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortage: Option<String>,
    /// The nodes that would take one pod of this set now.
    pub feasible: Nodes,
    /// The nodes that would take one if other workloads left.
    pub busy: Nodes,
    /// The pools that those nodes are in. `None` if no label names pools, or if they are too many to tell anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_pools: Option<Vec<String>>,
    /// Every reason for every other node, in the scheduler's order.
    pub refused: Vec<Refusal>,
    /// One way to place the pods. The scheduler may pick other feasible nodes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landing: Vec<Landing>,
    /// Every pool that can grow, best first, if today's nodes do not hold the set or all that it may grow to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<PoolAnswer>,
    #[serde(flatten)]
    pub room: Room,
    #[serde(flatten)]
    pub resolved: Resolved,
}

/// One reason, and the nodes that it rules out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Refusal {
    pub filter: Filter,
    /// `cause` in words.
    pub reason: String,
    pub cause: Cause,
    pub nodes: Nodes,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Landing {
    pub node: Arc<str>,
    pub pods: u32,
}

impl Verdict {
    /// Whether the pods would start without anything else having to end.
    pub fn starts(self) -> bool {
        self <= Self::Scales
    }

    /// Whether no confirmation can make a submission go through.
    pub fn blocks(self) -> bool {
        self >= Self::Rejected
    }
}

impl Forecast {
    /// Every sentence that says why the verdict is not better.
    pub fn causes(&self) -> impl Iterator<Item = String> {
        let conflicts = self.conflicts.iter().map(Conflict::to_string);
        let errors = self.errors.iter().map(|error| error.message.clone());
        conflicts.chain(errors).chain(self.pod_sets.iter().filter_map(|set| set.shortage.clone()))
    }
}

/// The headline for a verdict on these pod sets. It does not promise a start that something else has to allow.
pub fn summarize(verdict: Verdict, pod_sets: &[PodSetForecast], scale_up: &[ScaleUp], warnings: &[Finding]) -> String {
    let condition = warnings.iter().filter(|_| verdict <= Verdict::Waits).find_map(|warning| match warning.code {
        Code::SchedulingGates => Some("It is held by scheduling gates. Without them"),
        Code::Suspended => Some("It is suspended. If it were resumed"),
        Code::OtherScheduler => Some("Another scheduler decides. With the default one"),
        _ => None,
    });
    let outcome = outcome(verdict, pod_sets, scale_up);
    condition.map(|condition| format!("{condition}, {}", outcome.to_lowercase())).unwrap_or(outcome)
}

fn outcome(verdict: Verdict, pod_sets: &[PodSetForecast], scale_up: &[ScaleUp]) -> String {
    let total = |number: fn(&PodSetForecast) -> u32| pod_sets.iter().map(number).map(u64::from).sum::<u64>();
    match (verdict, total(|set| set.placed), total(|set| set.count)) {
        (Verdict::Conflict, ..) => "The layers cannot be merged".to_owned(),
        (Verdict::Rejected, ..) => "Kubernetes would refuse this or its pods".to_owned(),
        (Verdict::Unschedulable, _, 1) => "The pod can never be placed".to_owned(),
        (Verdict::Unschedulable, _, all) => format!("These {all} pods can never all run at once"),
        (Verdict::Unknown, ..) => "Berth cannot tell whether it would start".to_owned(),
        (Verdict::Scales, ..) => format!("It would start once {}", ScaleUp::describe(scale_up)),
        (Verdict::Waits, _, 1) => "The pod would wait".to_owned(),
        (Verdict::Waits, placed, all) => format!("{placed} of {all} pods would start now"),
        (Verdict::Fits, _, 0) => "It starts no pods for now".to_owned(),
        (Verdict::Fits, _, 1) => "The pod would start now".to_owned(),
        (Verdict::Fits, _, 2) => "Both pods would start now".to_owned(),
        (Verdict::Fits, _, all) => format!("All {all} pods would start now"),
    }
}

impl Refusal {
    pub fn new(cause: Cause, nodes: Nodes) -> Self {
        Self { filter: cause.filter(), reason: cause.to_string(), cause, nodes }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fits => "fits",
            Self::Scales => "scales",
            Self::Waits => "waits",
            Self::Unknown => "unknown",
            Self::Unschedulable => "unschedulable",
            Self::Rejected => "rejected",
            Self::Conflict => "conflict",
        })
    }
}
