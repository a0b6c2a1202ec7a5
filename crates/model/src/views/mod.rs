//! What pages show. Each view is small whatever the size of the cluster.

mod cluster;
mod launch;
mod node_map;
mod policy;
mod pools;
mod queues;
mod rules;
mod templates;
mod why;
mod workloads;

pub use self::{
    cluster::{ClusterInfo, LabelChoice, NamespaceChoices, NodeChoices, TaintChoice},
    launch::{LaunchPreview, PodSetView, SourceRow, WorkloadPreview},
    node_map::{GrowingPool, NodeMap, Pool, PoolReason, Tile, TileState},
    policy::{AnnotationFault, BrokenNamespace, Manager, PolicyDetail, PolicyPreview, Sample, Stray, TemplateAtRisk},
    pools::{PoolCard, PoolEditor, PoolOverview, PoolPreview, UndeclaredPool},
    queues::{CheckState, CheckView, QueueState, QueueView, QueuedWorkload, QuotaRow},
    rules::{Clash, RuleEditor, RulePreview, RuleSummary},
    templates::{
        Availability, EditPreview, Freshness, ImportItem, Provenance, Revision, Standing, Start, TemplateCard,
        TemplateDetail, TemplateEditor, TemplatePreview, TemplateUser,
    },
    why::{AutoscalerEvent, PodState, Why},
    workloads::{PodPhase, PodSetSummary, PodSummary, WorkloadName, WorkloadSummary},
};
