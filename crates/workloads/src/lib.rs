//! Manifests, workload kinds, templates and policies: from what a person wrote to what Kubernetes is sent.
//!
//! Everything here is a pure function: no I/O, no async and no clock.

pub mod batch;
pub mod documents;
mod json;
pub mod kinds;
pub mod kuberay;
pub mod policy;
pub mod render;
pub mod snapshot_file;
mod suggest;
pub mod template;
pub mod why;
pub mod yaml;
