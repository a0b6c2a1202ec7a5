//! Workloads and pods that exist.

mod copy;
mod drift;
mod pods;
mod queues;
mod summary;
mod why;

pub use self::{
    copy::CopyForm,
    drift::{Drift, DriftRow, Restart},
    pods::{ContainerState, ContainerView, Event, Health, Log, LogQuery, PodDetail},
    queues::{Addition, CheckState, CheckView, QueueState, QueueView, QueuedWorkload, QuotaRow},
    summary::{
        Ending, Occupant, Occupants, PastForecast, Placement, PodPhase, PodSetPlacement, PodSetSummary, PodSummary,
        Standing, WorkloadDetail, WorkloadName, WorkloadRow, WorkloadState, WorkloadSummary,
    },
    why::{PodState, Why},
};
