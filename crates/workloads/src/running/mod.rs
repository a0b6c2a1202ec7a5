//! Workloads and pods that exist: what their stored objects tell, and how to submit them once more.

mod containers;
mod copy;
pub mod events;
mod lineage;
mod log;
mod restart;

use berth_model::views::Ending;
use jiff::Timestamp;
use serde_json::Value;

pub(crate) use self::copy::{MERGED_BY_KUEUE, queued_pod_set};
pub use self::{
    containers::pod_detail,
    copy::{copy, next_name, recreatable, unqueued},
    lineage::{maker_of, occupants, owner, workload_of},
    log::readable_log,
    restart::restart,
};
use crate::json::{items, text};

pub fn created(object: &Value) -> Option<Timestamp> {
    object["metadata"]["creationTimestamp"].as_str()?.parse().ok()
}

pub fn ending(object: &Value) -> Option<Ending> {
    let status = &object["status"];
    let (word, told) = match object["kind"].as_str()? {
        "Pod" => (&status["phase"], status),
        "RayJob" => (&status["jobDeploymentStatus"], status),
        "Job" | "JobSet" => {
            let is_final = |one: &&Value| one["status"] == "True" && has_failed(&one["type"]).is_some();
            items(&status["conditions"]).iter().find(is_final).map(|condition| (&condition["type"], condition))?
        }
        _ => return None,
    };
    Some(Ending { failed: has_failed(word)?, message: text(&told["message"]) })
}

/// `None` for a word that is no end.
fn has_failed(word: &Value) -> Option<bool> {
    match word.as_str()? {
        "Succeeded" | "Complete" | "Completed" => Some(false),
        "Failed" | "ValidationFailed" => Some(true),
        _ => None,
    }
}
