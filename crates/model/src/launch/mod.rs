//! What people launch, as they type it, and its preview.

mod form;
mod head_guards;
mod job;
mod manifest;
mod preview;
mod queued;
mod ray_cluster;
mod ray_job;
mod runtime;
mod size;
mod workspace;

pub use self::{
    form::{LaunchForm, LaunchKind},
    head_guards::HeadGuards,
    job::{Job, JobForm},
    manifest::ManifestForm,
    preview::{CopyPreview, LaunchPreview, PodSetView, WorkloadPreview},
    queued::{QueueChoices, Queued},
    ray_cluster::{RayCluster, RayClusterForm, WorkerGroup, WorkerGroupForm},
    ray_job::{RayJob, RayJobForm},
    runtime::{Mount, Runtime, RuntimeForm},
    size::SizeForm,
    workspace::{Workspace, WorkspaceForm},
};
