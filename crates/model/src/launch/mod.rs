//! What people launch, as they type it, and its preview.

mod form;
mod hardware;
mod head_guards;
mod intent;
mod manifest;
mod preview;
mod queued;
mod ray_cluster;
mod ray_job;
mod request;
mod runtime;
mod size;
mod work;
mod workspace;

pub use self::{
    form::{Launch, LaunchForm, LaunchKind},
    hardware::Hardware,
    head_guards::HeadGuards,
    intent::{Ide, Intent},
    manifest::ManifestForm,
    preview::{CopyPreview, LaunchPreview, PodSetView, WorkloadPreview},
    queued::{QueueChoices, Queued},
    ray_cluster::{RayCluster, RayClusterForm, WorkerGroup, WorkerGroupForm},
    ray_job::{RayJob, RayJobForm},
    request::LaunchRequest,
    runtime::{Mount, Runtime, RuntimeForm, Variable},
    size::SizeForm,
    work::{Purpose, Work, WorkForm},
    workspace::{Workspace, WorkspaceForm},
};
