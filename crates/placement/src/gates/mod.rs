//! Checks whose answer depends on where other pods are. Filters set them up from a snapshot, and packing tells them
//! of each pod that it places, as the scheduler tells its plugins through `AddPod`.

mod attachments;
mod attraction;
mod budget;
mod devices;
mod spread;

pub(crate) use self::{
    attachments::{Attachments, Wants},
    attraction::Attraction,
    budget::{Budget, Scope},
    devices::Devices,
    spread::Spread,
};
use crate::snapshot::{NodeId, NodeSet};

#[derive(Clone)]
pub(crate) enum Gate {
    Budget(Budget),
    Attachments(Attachments),
    Spread(Spread),
    Attraction(Attraction),
    Devices(Box<Devices>),
}

impl Gate {
    /// The nodes among `nodes` that it is shut for.
    pub fn refused(&self, nodes: &NodeSet) -> NodeSet {
        match self {
            Self::Budget(budget) => budget.refused(nodes),
            Self::Spread(spread) => spread.refused(nodes),
            Self::Devices(devices) => devices.refused(nodes),
            _ => nodes.select(|node| self.room(node) == 0),
        }
    }

    /// How many more pods it is sure to let onto `node` in a row.
    pub fn room(&self, node: NodeId) -> u32 {
        match self {
            Self::Budget(budget) => budget.room(node),
            Self::Attachments(attachments) => attachments.room(node),
            Self::Spread(spread) => spread.room(node),
            Self::Attraction(attraction) => attraction.room(node),
            Self::Devices(devices) => devices.room(node),
        }
    }

    /// Takes into account that `pods` of the workload's set `set` came to `node`, or left it if negative.
    pub fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        if self.heeds(set) {
            match self {
                Self::Budget(budget) => budget.spend(set, node, pods),
                Self::Attachments(attachments) => attachments.attach(set, node, pods),
                Self::Spread(spread) => spread.add(node, pods),
                Self::Attraction(attraction) => attraction.add(node, pods),
                Self::Devices(devices) => devices.observe(set, node, pods),
            }
        }
    }

    /// Takes into account that another pod left `node`, or came back if its weight is negative.
    pub fn relieve(&mut self, node: NodeId, weight: i64) {
        match self {
            _ if weight == 0 => {}
            Self::Budget(budget) => budget.refund(node, weight),
            Self::Attachments(attachments) => _ = attachments.left.entry(node).and_modify(|left| *left += weight),
            Self::Spread(spread) => spread.add(node, -weight),
            Self::Attraction(attraction) => attraction.add(node, -weight),
            // The scheduler evicts no pod for its devices.
            Self::Devices(_) => {}
        }
    }

    /// Whether pods of the workload's set `set` make any difference to it.
    pub fn heeds(&self, set: usize) -> bool {
        match self {
            Self::Budget(budget) => budget.cost(set) != 0,
            Self::Attachments(attachments) => attachments.heeds(set),
            Self::Spread(spread) => spread.counted_sets[set],
            Self::Attraction(attraction) => attraction.drawing_sets[set],
            Self::Devices(devices) => devices.heeds(set),
        }
    }

    /// Whether placing more pods can open it for a node that it is shut for.
    pub fn can_reopen(&self) -> bool {
        matches!(self, Self::Spread(_) | Self::Attraction(_))
    }

    /// Whether the node of the first pod decides where the others can go.
    pub fn follows_first(&self) -> bool {
        match self {
            Self::Attraction(_) => true,
            Self::Devices(devices) => devices.follows_first(),
            _ => false,
        }
    }

    /// The budget, if a pod on one node makes no difference to it on any other.
    pub fn local(&self) -> Option<&Budget> {
        match self {
            Self::Budget(budget) if budget.is_local() => Some(budget),
            _ => None,
        }
    }
}

/// A count that has room for anything that does not fit it.
fn saturated(pods: i64) -> u32 {
    u32::try_from(pods.max(0)).unwrap_or(u32::MAX)
}
