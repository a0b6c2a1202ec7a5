//! Where a workload's pods would land, and why. `docs/forecast.md` works through an example.

mod cause;
mod finding;
mod nodes;
mod pools;
mod queue;
mod room;
mod start;
mod suggestion;
mod summary;
mod victims;

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    cause::{Cause, ClaimState, Filter, Lack, Nearness},
    finding::{Code, Finding},
    nodes::Nodes,
    pools::{PoolAnswer, PoolOutcome, ScaleUp},
    queue::{Answer, FlavorChoice, QueueForecast, SkippedFlavor},
    room::{FreeSlot, Growth, Room, Supply},
    start::{Awaited, Start},
    suggestion::{Amendment, Change, Suggestion},
    summary::summarize,
    victims::{Victim, Victims},
};
use crate::{
    layers::{Conflict, Resolved},
    price::Cost,
};

/// From best to worst, so the verdict on a whole is the greatest of its parts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// Every pod has a place now.
    Fits,
    /// The pods fit once a node pool grows.
    Scales,
    /// It starts once the scheduler or Kueue has evicted other work.
    Preempts,
    /// It could run, but the room or quota is in use now. Also a Job that runs in waves.
    Waits,
    /// It rests on something that Berth cannot read, which an error names.
    Unknown,
    /// It would not fit even on an empty cluster with every known pool grown. Also a rollout that can never proceed.
    Unschedulable,
    /// The API server, a webhook or the kind's operator would refuse it or its pods.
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
    #[serde(flatten)]
    pub victims: Victims,
    /// For a workload that Kueue would queue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<QueueForecast>,
    /// For `waits`. Also for `scales`, once Berth has seen its pools grow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// `None` where a price is missing.
    #[serde(default)]
    pub cost: Option<Cost>,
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
    /// The scheduler's choice for each pod in turn, with a tie broken by name. On a flavor with a topology, Kueue's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landing: Vec<Landing>,
    /// Where a tie or the scheduler's sampling of a large cluster leaves `landing` open: the nodes that it may pick.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_of: Option<Nodes>,
    /// For a set that starts only once others have completed: how many steps come before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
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
    pub const ALL: [Self; 8] = [
        Self::Fits,
        Self::Scales,
        Self::Preempts,
        Self::Waits,
        Self::Unknown,
        Self::Unschedulable,
        Self::Rejected,
        Self::Conflict,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Fits => "fits",
            Self::Scales => "scales",
            Self::Preempts => "preempts",
            Self::Waits => "waits",
            Self::Unknown => "unknown",
            Self::Unschedulable => "unschedulable",
            Self::Rejected => "rejected",
            Self::Conflict => "conflict",
        }
    }

    /// Whether the pods would start without waiting for other work to end.
    pub fn starts(self) -> bool {
        self <= Self::Preempts
    }

    /// Whether no pod would be made.
    pub fn blocks(self) -> bool {
        self >= Self::Rejected
    }
}

impl Forecast {
    /// Whether it is rejected by Berth's own reading of the rules, which the cluster has not confirmed.
    pub fn is_presumed_rejected(&self) -> bool {
        self.verdict == Verdict::Rejected && self.errors.iter().all(|error| error.code != Code::DryRunFailed)
    }

    /// The namespaces of the workloads and pods that it does not name yet.
    pub fn hidden_namespaces(&self) -> impl Iterator<Item = &str> {
        self.victims.namespaces().chain(self.start.iter().flat_map(|start| start.awaited.namespaces()))
    }

    pub fn reveal(&mut self, may_list: impl Fn(&str) -> bool) {
        self.victims.reveal(&may_list);
        self.start.iter_mut().for_each(|start| start.awaited.reveal(&may_list));
    }

    /// Every sentence that says why the verdict is not better.
    pub fn causes(&self) -> impl Iterator<Item = String> {
        let conflicts = self.conflicts.iter().map(Conflict::to_string);
        let errors = self.errors.iter().map(|error| error.message.clone());
        conflicts
            .chain(errors)
            .chain(self.pod_sets.iter().filter_map(|set| set.shortage.clone()))
            .chain(self.victims.sentence(self.queue.as_ref().is_some_and(|queue| queue.preempts > 0)))
    }
}

impl Refusal {
    pub fn new(cause: Cause, nodes: Nodes) -> Self {
        Self { filter: cause.filter(), reason: cause.to_string(), cause, nodes }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}
