use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    quantity::Quantity,
    resources::{self, Resources},
    words,
};

/// The room on the nodes that suit a pod set, before any of the workload is placed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Room {
    /// One for each resource that the pods request.
    pub supply: Vec<Supply>,
    /// The node with the most free of the scarcest of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_slot: Option<FreeSlot>,
    /// Set when enough is free in all, but not in large enough pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragmentation: Option<String>,
    /// Set for a group that an autoscaler may grow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Supply {
    pub resource: String,
    /// For one pod.
    pub needs: Quantity,
    pub free: Quantity,
    pub allocatable: Quantity,
    /// On one node.
    pub most_free: Quantity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FreeSlot {
    pub node: Arc<str>,
    #[schema(value_type = BTreeMap<String, Quantity>)]
    pub free: Resources,
}

/// In pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Growth {
    /// What the autoscaler may ask for.
    pub most: u32,
    /// How many of those fit now, with the rest of the workload at its present size.
    pub fits: u32,
    /// About how many would once pools grow, if that is more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with_pools: Option<u32>,
}

impl Room {
    /// The largest slot and the growth, a sentence each.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        // One that lacks something altogether is no slot, and the shortage says what is lacking.
        let slot = self.largest_slot.as_ref().filter(|slot| !slot.free.values().any(|amount| amount.is_zero()));
        let slot = slot.map(|FreeSlot { node, free }| {
            let free = free.iter().map(|(resource, amount)| (resource.clone(), resources::rounded(resource, *amount)));
            format!("The largest free slot is {} on {node}.", resources::describe_all(&free.collect()))
        });
        let growth = self.growth.map(|Growth { most, fits, with_pools }| {
            let (pods, how) = with_pools.map_or((fits, ""), |pods| (pods, ", with new nodes"));
            match most {
                _ if pods >= Growth::UNBOUNDED => format!("It could grow without a bound{how}."),
                _ if pods == most => format!("It could grow to its maximum of {}{how}.", words::count(most, "pod")),
                Growth::UNBOUNDED.. => format!("It could grow to {}{how}.", words::count(pods, "pod")),
                _ => format!("It could grow to {pods} of its maximum of {}{how}.", words::count(most, "pod")),
            }
        });
        slot.into_iter().chain(growth)
    }
}

impl Growth {
    /// KubeRay's maximum when none is set.
    pub const UNBOUNDED: u32 = i32::MAX.unsigned_abs();
}
