//! A workload that exists, and what a write to it has to reckon with: other controllers, its pods and its claims.

mod claims;
mod consequences;
mod foreign;
mod scale;
mod stop;

use berth_k8s::{Resource, kueue::LocalQueue};
use berth_model::workload::WorkloadName;
use berth_placement::{queue, snapshot::Snapshot};
use serde_json::Value;

pub use self::{
    claims::{Replacement, replacement},
    foreign::{Reconciled, keep_aggregated_rules, overwritten},
    scale::scalable_replicas,
    stop::Resumption,
};
use crate::{
    json::items,
    kinds::{self, Hold, KindSpec, QUEUE_LABEL},
    render, running,
};

/// As the caller has just read it.
#[derive(Clone)]
pub struct StoredWorkload {
    pub kind: KindSpec,
    pub object: Value,
    /// Kueue's Workload for it.
    pub queued: Option<Value>,
    /// Whether a HorizontalPodAutoscaler is known to name it.
    pub has_autoscaler: bool,
}

impl StoredWorkload {
    /// With nothing known of other controllers.
    pub fn new(kind: KindSpec, object: Value) -> Self {
        Self { kind, object, queued: None, has_autoscaler: false }
    }

    pub fn name(&self) -> WorkloadName {
        self.kind.workload_name(&self.object)
    }

    /// In the version in which it was read.
    pub fn resource(&self) -> Resource {
        let own = self.kind.resource();
        own.older().filter(|older| self.object["apiVersion"] == *older.api_version).unwrap_or_else(|| own.clone())
    }

    pub fn namespace(&self) -> &str {
        self.object["metadata"]["namespace"].as_str().unwrap_or_default()
    }

    /// As a copy of it should begin: as it was submitted, and not stopped.
    pub fn as_original(&self, snapshot: &Snapshot) -> Value {
        let submitted = self.as_submitted(snapshot);
        if running::is_stopped_by_berth(&submitted) {
            stop::resumed(&self.kind, submitted, snapshot)
        } else {
            submitted
        }
    }

    /// As it was before Kueue started it.
    pub fn as_submitted(&self, snapshot: &Snapshot) -> Value {
        self.unqueued(render::with_templates_named(&self.kind, self.object.clone(), snapshot), snapshot)
    }

    /// Whether it is worth asking Kueue about it, which may be down while other workloads run.
    pub fn may_be_queued(&self) -> bool {
        let queue = self.kind.queueing(&self.object).and_then(|queueing| queueing.queue(&self.object));
        self.is_written_by_kueue() || queue.is_some()
    }

    pub fn has_quota(&self) -> bool {
        self.admitted().is_some()
    }

    /// The cluster in which to judge it anew: it does not compete with itself for quota.
    pub fn without_its_quota(&self, snapshot: &Snapshot) -> Snapshot {
        let held = self.admitted().filter(|_| self.kind.ending(&self.object).is_none());
        let held = held.and_then(|queued| berth_k8s::read(queued.clone()).ok());
        held.map_or_else(|| snapshot.clone(), |workload| queue::released(&workload, snapshot))
    }

    /// What its pods would be made from, were it stored as `updated`.
    pub fn as_it_would_run(&self, updated: &Value, snapshot: &Snapshot) -> Value {
        let manifest = running::recreatable(updated.clone());
        if self.is_requeued_by(updated, snapshot) { self.unqueued(manifest, snapshot) } else { manifest }
    }

    fn admitted(&self) -> Option<&Value> {
        self.queued.as_ref().filter(|queued| queued["status"]["admission"].is_object())
    }

    fn unqueued(&self, object: Value, snapshot: &Snapshot) -> Value {
        match self.admitted() {
            Some(queued) => running::unqueued(&self.kind, object, queued, snapshot),
            None => object,
        }
    }

    /// How Kueue holds this very object back. Its Workload may be hidden from the caller, so other signs count too.
    fn hold(&self, snapshot: &Snapshot) -> Option<Hold<'_>> {
        let hold = self.kind.queueing(&self.object)?.hold?;
        let queue = self.object["metadata"]["labels"][QUEUE_LABEL].as_str();
        let queue = queue.and_then(|name| snapshot.get::<LocalQueue>(self.namespace(), name));
        let is_queued = self.queued.is_some()
            || self.is_written_by_kueue()
            || (queue.is_some() && kinds::owner(&self.object).is_none());
        is_queued.then_some(hold)
    }

    fn is_started_by_kueue(&self, snapshot: &Snapshot) -> bool {
        self.hold(snapshot).is_some_and(|hold| !hold.is_on(&self.object))
    }

    fn is_written_by_kueue(&self) -> bool {
        self.managers().any(|(manager, _)| manager.starts_with("kueue"))
    }

    /// Each entry of `managedFields`, with its manager's name.
    fn managers(&self) -> impl Iterator<Item = (&str, &Value)> {
        let entries = items(&self.object["metadata"]["managedFields"]).iter();
        entries.filter_map(|entry| Some((entry["manager"].as_str()?, entry)))
    }
}
