//! The nodes: what they hold, who can reach them, and what a change to them would do.

mod reach;
mod view;
mod what_if;

pub use self::{
    reach::{Gaps, ReachQuery, ReachRow, ReachTable, Stranded, Unreached},
    view::{
        DomainRoom, Fleet, FleetChoices, FleetQuery, FleetView, NodeFacts, OverlaySummary, PodOnNode, ResourceMeter,
        TopologyRoom,
    },
    what_if::{Affected, Fate, Outcome, Scenario, WhatIf},
};
