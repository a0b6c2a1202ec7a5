//! The messages of the KubeRay API server's v1 API, and the objects that they stand for.
//!
//! This model stays at the edge: a request becomes a plain manifest, which then takes the same path as any other.

mod autoscaler;
mod cluster;
mod cluster_spec;
mod environment;
mod event;
mod group;
mod job;
mod proto;
mod service;
mod size;
mod submission;
mod template;
mod volume;
mod workload;

use berth_k8s::BadField;
use berth_model::problem::Problem;
use berth_workloads::reading::bounds;
use serde::de::DeserializeOwned;

pub use self::{
    cluster::Cluster,
    event::{Events, Subject},
    job::Job,
    service::Service,
    submission::{Submission, SubmissionInfo},
    template::ComputeTemplate,
    workload::{Workload, is_managed},
};

/// The label, as key and value, of the objects that this API makes and finds.
pub const MANAGED_BY: (&str, &str) = ("app.kubernetes.io/managed-by", "kuberay-apiserver");

/// Reads a request's body.
pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    let value = bounds::json(body).map_err(|error| {
        let fault = if error.is_data() { "This is too much" } else { "This is not JSON" };
        Problem::at("body", format!("{fault}: {error}."))
    })?;
    berth_k8s::read(value)
        .map_err(|BadField { path, cause }| Problem::at(if path == "." { "body".into() } else { path }, cause))
}

fn check_namespace(in_body: &str, in_path: &str) -> Result<(), String> {
    if in_body == in_path { Ok(()) } else { Err(format!("It must be {in_path:?}, as in the path.")) }
}
