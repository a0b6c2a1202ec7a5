//! Manifests, workload kinds, templates and policies: from what a person wrote to what Kubernetes is sent.
//!
//! Everything here is a pure function: no I/O, no async and no clock.

mod json;
pub mod kinds;
pub mod kuberay;
pub mod policy;
pub mod render;
pub mod template;
pub mod yaml;
