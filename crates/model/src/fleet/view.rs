use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    StringMap,
    accelerator::{AcceleratorOffer, AcceleratorSupply},
    forecast::Verdict,
    node_map::{Measure, Meter, Meters, NodeMap, Tile},
    paging::Sample,
    pool::PoolCard,
    quantity::Quantity,
    resources::Resources,
    taints::Taint,
    workload::PodPhase,
};

/// What the fleet's address asks for. An empty text asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct FleetQuery {
    /// `pool`, `zone` or a label's key.
    pub group: String,
    pub colour: Measure,
    #[param(ignore)]
    pub view: FleetView,
    /// Words of a node's name, labels or taints.
    pub find: String,
    /// The name of one group.
    pub only: String,
    pub page: usize,
    pub node: String,
    /// Whose pod or template is laid over the map. By itself it is the overlay.
    pub namespace: String,
    /// It outranks `template`.
    pub pod: String,
    pub template: String,
    /// How many of the template's to forecast.
    pub pods: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FleetView {
    #[default]
    Map,
    Table,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fleet {
    /// In the whole cluster, as are the meters.
    pub nodes: usize,
    pub meters: Meters,
    pub accelerators: Vec<AcceleratorOffer>,
    /// For each of Kueue's flavors that has a topology.
    pub topologies: Vec<TopologyRoom>,
    pub map: NodeMap,
    pub overlay: Option<OverlaySummary>,
    /// The one that was asked for, if it exists.
    pub node: Option<NodeFacts>,
    /// Those that can grow, if the caller may see them.
    pub pools: Vec<PoolCard>,
    pub choices: FleetChoices,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct OverlaySummary {
    /// `None` for a pod that no longer waits.
    pub verdict: Option<Verdict>,
    pub headline: String,
    pub detail: String,
}

/// What the map can be grouped by, and what can be laid over it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FleetChoices {
    pub labels: Vec<String>,
    pub templates: Vec<String>,
    /// The first few.
    pub waiting_pods: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeFacts {
    /// Its reasons are the map's.
    pub tile: Tile,
    pub is_cordoned: bool,
    pub is_down: bool,
    pub accelerators: Vec<AcceleratorSupply>,
    pub resources: Vec<ResourceMeter>,
    #[schema(inline)]
    pub labels: StringMap,
    pub taints: Vec<Taint>,
    pub pods: Vec<PodOnNode>,
    /// How many more are in namespaces whose pods the caller may not see.
    pub hidden_pods: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ResourceMeter {
    pub resource: String,
    #[serde(flatten)]
    pub meter: Meter,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PodOnNode {
    pub namespace: String,
    pub name: String,
    pub phase: PodPhase,
    #[schema(value_type = BTreeMap<String, crate::quantity::Quantity>)]
    pub requests: Resources,
}

/// The room that Kueue counts in each rack, or the like, of one flavor.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct TopologyRoom {
    pub flavor: String,
    /// The label that names the domains.
    pub level: String,
    /// What to call one of them.
    pub noun: String,
    /// What is counted: a card, or else CPU.
    pub unit: String,
    /// The roomiest come first.
    pub domains: Sample<DomainRoom>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct DomainRoom {
    pub name: String,
    pub free: Quantity,
    pub total: Quantity,
}
