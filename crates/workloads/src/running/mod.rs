//! Workloads and pods that exist: what their stored objects tell, and how to submit them once more.

mod containers;
mod copy;
pub mod events;
mod lineage;
mod log;
mod state;

use jiff::Timestamp;
use serde_json::Value;

pub use self::{
    containers::pod_detail,
    copy::{copy, next_name, recreatable, unqueued},
    lineage::{foreign_owners, maker_of, occupants, workload_of},
    log::readable_log,
    state::{state, state_of_pods},
};
pub(crate) use self::{
    copy::{merged_by_kueue, queued_pod_set},
    lineage::{belongs, pods_of},
};

pub fn created(object: &Value) -> Option<Timestamp> {
    object["metadata"]["creationTimestamp"].as_str()?.parse().ok()
}
