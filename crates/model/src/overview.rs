use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    StringMap,
    accelerator::{AcceleratorOffer, AcceleratorSupply},
    node_map::Meters,
    paging::Sample,
    policy::BrokenNamespace,
    pool::UnreadablePool,
    quantity::Quantity,
    words,
    workload::WorkloadName,
};

/// What needs attention in the namespaces that a caller may read, and what is free.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Whether those are all of the cluster's namespaces.
    pub sees_all: bool,
    /// Causes that time does not cure come first.
    pub waiting: Vec<Waiting>,
    /// The jobs that wait for quota in a queue of Kueue.
    pub queued_jobs: Sample<Concern>,
    pub broken_namespaces: Sample<BrokenNamespace>,
    /// Their policy or a rule selects labels that no node or pool has.
    pub nodeless_namespaces: Sample<Concern>,
    pub refused_jobs: Sample<Concern>,
    pub broken_templates: Sample<Concern>,
    pub unfit_templates: Sample<Concern>,
    pub malformed_rules: Sample<Concern>,
    pub unreadable_pools: Sample<UnreadablePool>,
    /// What was not looked at, a sentence each.
    pub omissions: Vec<String>,
    pub accelerators: Vec<AcceleratorOffer>,
    /// Those with GPUs come first.
    pub pools: Vec<PoolCapacity>,
}

/// An object that is in trouble.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Concern {
    /// Empty if it has none.
    pub namespace: String,
    pub name: String,
    pub reason: String,
}

/// The pods that wait for one cause.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Waiting {
    pub cause: WaitCause,
    pub pods: usize,
    pub groups: Sample<WaitingPods>,
}

/// Waiting pods that are alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct WaitingPods {
    pub namespace: String,
    pub controller: Option<WorkloadName>,
    /// The first of them.
    pub pod: String,
    pub pods: usize,
    pub reason: Option<String>,
    /// What moving other pods would do for them, if that would help. Only the first few are looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum WaitCause {
    NoSuchNode,
    Reserved,
    TooLarge,
    Cordoned,
    Volume,
    Devices,
    Neighbours,
    NoRoom,
    Gated,
    OtherScheduler,
    /// It rests on something that Berth cannot read.
    Unknown,
    NewNodes,
    /// A node has room, and the scheduler has not acted yet.
    Placeable,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolCapacity {
    pub name: String,
    /// Empty if no label selects just these nodes.
    #[schema(inline)]
    pub selector: StringMap,
    pub nodes: usize,
    /// Nothing on these counts as free.
    pub cordoned: usize,
    /// The nodes that are not ready, on which nothing counts as free either.
    pub down: usize,
    #[serde(flatten)]
    pub meters: Meters,
    /// With those that only its new nodes would have.
    pub accelerators: Vec<AcceleratorSupply>,
    /// The most on one node. Set if its nodes have GPUs, or would.
    pub most_free_gpus: Option<Quantity>,
    pub growth: Option<PoolGrowth>,
    /// One of the namespace's templates whose pods land here and nowhere else.
    pub template: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PoolGrowth {
    /// `nodes` is set if its limit is a number of nodes.
    Open {
        nodes: Option<u32>,
    },
    AtLimit,
    /// `reason` follows the pool's name in a sentence.
    Halted {
        reason: String,
    },
}

impl WaitCause {
    /// Whether the pods may start without anyone changing anything.
    pub fn may_pass(self) -> bool {
        self >= Self::Neighbours
    }
}

impl fmt::Display for WaitCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoSuchNode => "No node is of the kind asked for",
            Self::Reserved => "Not allowed on reserved nodes",
            Self::TooLarge => "Too large for any node",
            Self::Cordoned => "The nodes are closed to new pods",
            Self::Volume => "Storage is missing or out of reach",
            Self::Devices => "Devices are missing",
            Self::Neighbours => "Other pods are in the way",
            Self::NoRoom => "Waiting for room",
            Self::Gated => "Held back on purpose",
            Self::OtherScheduler => "Left to another scheduler",
            Self::Unknown => "The cause is not known",
            Self::NewNodes => "Waiting for new nodes",
            Self::Placeable => "There is room, and no node is chosen yet",
        })
    }
}

impl fmt::Display for PoolGrowth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open { nodes: Some(nodes) } => write!(f, "can add {}", words::count(nodes, "node")),
            Self::Open { nodes: None } => f.write_str("can grow"),
            Self::AtLimit => f.write_str("at its limit"),
            Self::Halted { .. } => f.write_str("not growing now"),
        }
    }
}

/// How far a cluster has been set up for Berth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    pub has_template: bool,
    /// Whether it has a namespace policy or a rule.
    pub has_placement: bool,
    /// Whether the caller has launched a workload.
    pub has_launched: bool,
}
