//! Workloads and pods that exist: what their stored objects tell, and how to submit them once more.

mod containers;
mod copy;
pub mod entrance;
pub mod events;
mod lineage;
mod log;
mod state;

use berth_k8s::{Kind, TimeLimit, kueue::Workload};
use berth_placement::snapshot::Snapshot;
use jiff::Timestamp;
use serde_json::Value;

pub use self::{
    containers::pod_detail,
    copy::{copy, next_name, recreatable, unqueued},
    lineage::{foreign_owners, maker_of, occupants, workload_of},
    log::{readable, readable_log},
    state::{failure_of_made_job, state, state_of_pods},
};
pub(crate) use self::{
    copy::{merged_by_kueue, queued_pod_set},
    lineage::{belongs, pods_of},
    state::{STOPPED, failure, is_stopped_by_berth},
};

use crate::{json::items, kinds::KindSpec};

/// The image and the command, with its arguments, of the main container of a workload's main pod set.
pub fn program(kind: &KindSpec, stored: &Value, snapshot: &Snapshot) -> (Option<String>, Vec<String>) {
    let main = kind.slots(stored, snapshot).into_iter().flatten().next();
    let container = main.and_then(|slot| stored.pointer(&slot.spec(&format!("containers/{}", slot.main_container))));
    let container = container.unwrap_or(&stored["spec"]);
    let words = [&stored["spec"]["entrypoint"]]
        .into_iter()
        .chain(items(&container["command"]))
        .chain(items(&container["args"]));
    (container["image"].as_str().map(str::to_owned), words.filter_map(Value::as_str).map(str::to_owned).collect())
}

/// A workload's own.
pub(crate) fn time_limit(object: &Value) -> Option<TimeLimit> {
    Kind::of(object)?.read(object.clone()).ok()?.time_limit()
}

/// When its own time limit or Kueue's ends it. `queued` is its Workload.
pub fn deadline(kind: &KindSpec, stored: &Value, queued: Option<&Value>) -> Option<Timestamp> {
    let kueues = queued.and_then(|queued| berth_k8s::read::<Workload>(queued.clone()).ok()?.time_limit());
    time_limit(stored)
        .into_iter()
        .chain(kueues)
        .filter_map(TimeLimit::end)
        .min()
        .filter(|_| kind.ending(stored).is_none())
}

pub fn created(object: &Value) -> Option<Timestamp> {
    object["metadata"]["creationTimestamp"].as_str()?.parse().ok()
}
