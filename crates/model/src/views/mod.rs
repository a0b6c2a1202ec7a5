//! What pages show. Each view is small whatever the size of the cluster.

mod cluster;
mod launch;
mod node_map;
mod templates;
mod workloads;

pub use self::{
    cluster::{ClusterInfo, LabelChoice, NodeChoices, TaintChoice},
    launch::{LaunchPreview, PodSetView, SourceRow},
    node_map::{NodeMap, Pool, PoolReason, Tile, TileState},
    templates::{Availability, TemplateCard, TemplateDetail, TemplatePreview},
    workloads::{PodPhase, PodSetSummary, PodSummary, WorkloadName, WorkloadSummary},
};
