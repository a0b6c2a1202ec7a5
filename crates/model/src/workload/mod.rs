//! Workloads and pods that exist.

mod copy;
mod drift;
mod list;
mod opening;
mod pods;
mod queues;
mod room;
mod summary;
mod why;

pub use self::{
    copy::CopyForm,
    drift::{Drift, DriftRow, Restart},
    list::{WorkloadItem, WorkloadList, WorkloadQuery},
    opening::Opening,
    pods::{ContainerState, ContainerView, Event, Health, Log, LogQuery, LogsQuery, PodDetail},
    queues::{Addition, CheckState, CheckView, QueueState, QueueView, QueuedWorkload, QuotaRow},
    room::{MakeRoom, Move},
    summary::{
        Ending, NamespacedName, Occupant, Occupants, PastForecast, Placement, PodPhase, PodSetPlacement, PodSetSummary,
        PodSummary, Standing, WorkloadDetail, WorkloadName, WorkloadRow, WorkloadState, WorkloadSummary,
    },
    why::{PodState, Why},
};
