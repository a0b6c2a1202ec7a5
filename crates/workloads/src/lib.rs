//! Manifests, workload kinds, templates and policies: from what a person wrote to what Kubernetes is sent.
//!
//! Everything here is a pure function: no I/O, no async and no clock.

pub mod batch;
pub mod choice;
pub mod companions;
pub mod conditions;
pub mod diff;
pub mod forms;
pub mod intent;
pub mod json;
pub mod kinds;
pub mod kueue;
pub mod listed;
pub mod make_room;
pub mod manager;
pub mod policy;
pub mod pool;
pub mod reading;
pub mod redaction;
pub mod render;
mod report;
pub mod revision;
pub mod rule;
pub mod running;
pub mod secrets;
pub mod stored;
mod suggest;
pub mod template;
pub mod tenancy;
pub mod tracking;
pub mod webhook;
pub mod why;
pub mod yaml;

pub use self::{
    reading::{documents, snapshot_file},
    suggest::amend,
};
