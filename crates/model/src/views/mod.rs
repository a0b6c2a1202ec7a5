//! What pages show. Each view is small whatever the size of the cluster.

mod cluster;
mod drift;
mod fleet;
mod launch;
mod meters;
mod node_map;
mod overview;
mod pods;
mod policy;
mod pools;
mod queues;
mod reach;
mod rules;
mod specs;
mod templates;
mod what_if;
mod why;
mod workloads;

pub use self::{
    cluster::{ClusterInfo, LabelChoice, NamespaceChoices, NodeChoices, TaintChoice},
    drift::{Drift, DriftRow, Restart},
    fleet::{Fleet, FleetChoices, FleetQuery, FleetView, NodeFacts, OverlaySummary, PodOnNode, ResourceMeter},
    launch::{LaunchPreview, PodSetView, SourceRow, WorkloadPreview},
    meters::{Measure, Meter, Meters},
    node_map::{GrowingPool, NodeGroup, NodeMap, Run, SharedReason, Tile, TileState},
    overview::{Concern, Overview, PoolCapacity, PoolGrant, PoolGrowth, WaitCause, Waiting, WaitingPods},
    pods::{ContainerState, ContainerView, Event, Health, Log, LogQuery, PodDetail},
    policy::{AnnotationFault, BrokenNamespace, Manager, PolicyDetail, PolicyPreview, Sample, Stray, TemplateAtRisk},
    pools::{PoolCard, PoolEditor, PoolOverview, UndeclaredPool},
    queues::{Addition, CheckState, CheckView, QueueState, QueueView, QueuedWorkload, QuotaRow},
    reach::{Gaps, ReachQuery, ReachRow, ReachTable, Stranded, Unreached},
    rules::{Clash, RuleEditor, RulePreview, RuleSummary},
    specs::SpecPreview,
    templates::{
        Availability, EditPreview, Freshness, ImportItem, Provenance, Revision, Standing, Start, TemplateCard,
        TemplateDetail, TemplateEditor, TemplatePreview, TemplateUser,
    },
    what_if::{Affected, Fate, Outcome, Scenario, WhatIf},
    why::{PodState, Why},
    workloads::{
        Ending, Occupant, Occupants, PastForecast, Placement, PodPhase, PodSetPlacement, PodSetSummary, PodSummary,
        WorkloadDetail, WorkloadName, WorkloadState, WorkloadSummary,
    },
};
