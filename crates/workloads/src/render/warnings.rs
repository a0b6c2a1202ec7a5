//! What can be said of a workload without looking at any node.

use berth_model::forecast::{Code, Finding};
use berth_placement::snapshot::Snapshot;

use crate::kinds::Slot;

pub(super) fn warnings(slots: &[Slot], namespace: &str, snapshot: &Snapshot) -> Vec<Finding> {
    let suspended = slots.iter().any(|slot| slot.is_suspended).then(|| {
        Code::Suspended.says("It is suspended, and starts no pods until it is resumed. This forecast is for then.")
    });
    let unknown = snapshot.lacks_namespace(namespace).then(|| {
        Code::NamespaceNotFound.says(format!("The namespace {namespace} does not exist, so no policy was applied."))
    });
    suspended.into_iter().chain(unknown).collect()
}
