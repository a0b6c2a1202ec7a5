//! A Workload, which stands for a job in its queue.

use std::collections::BTreeMap;

use berth_model::{quantity::Quantity, rule::Updates, workload::CheckState};
use jiff::Timestamp;

use super::{Condition, TopologyAssignment, TopologyRequest};
use crate::{Meta, Pod, api_structs};

pub const QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";
pub const MAX_TIME_LABEL: &str = "kueue.x-k8s.io/max-exec-time-seconds";
/// It names the controllers that have to let go of a workload before Kueue looks at it.
pub const GATES_ANNOTATION: &str = "kueue.x-k8s.io/admission-gated-by";

api_structs! {
    pub struct Workload {
        pub metadata: Meta,
        pub spec: WorkloadSpec,
        pub status: WorkloadStatus,
    }

    pub struct WorkloadSpec {
        pub pod_sets: Vec<WorkloadPodSet>,
        pub queue_name: String,
        pub priority: i32,
        pub active: Option<bool>,
        pub maximum_execution_time_seconds: Option<i64>,
    }

    pub struct WorkloadPodSet {
        pub name: String,
        pub count: u32,
        pub min_count: Option<u32>,
        pub template: Pod,
        pub topology_request: TopologyRequest,
    }

    pub struct WorkloadStatus {
        pub conditions: Vec<Condition>,
        pub admission: Option<Admission>,
        pub admission_checks: Vec<CheckEntry>,
        pub reclaimable_pods: Vec<ReclaimablePods>,
        /// `v1beta1` misspells it.
        #[serde(alias = "accumulatedPastExexcutionTimeSeconds")]
        pub accumulated_past_execution_time_seconds: i64,
    }

    /// Pods that have ended, and that none will follow.
    pub struct ReclaimablePods {
        pub name: String,
        pub count: u32,
    }

    pub struct Admission {
        pub cluster_queue: String,
        pub pod_set_assignments: Vec<PodSetAssignment>,
    }

    pub struct PodSetAssignment {
        pub name: String,
        /// By resource.
        pub flavors: BTreeMap<String, String>,
        pub count: Option<u32>,
        pub resource_usage: BTreeMap<String, Quantity>,
        pub topology_assignment: TopologyAssignment,
    }

    pub struct CheckEntry {
        pub name: String,
        pub state: CheckState,
        pub message: String,
        pub pod_set_updates: Vec<PodSetUpdate>,
    }

    pub struct PodSetUpdate {
        pub name: String,
        #[serde(flatten)]
        pub updates: Updates,
    }
}

impl Workload {
    pub fn condition(&self, name: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.r#type == name)
    }

    pub fn is(&self, condition: &str) -> bool {
        self.condition(condition).is_some_and(|condition| condition.status == "True")
    }

    /// The kind and name of the job that it stands for, or else its own.
    pub fn job(&self) -> (&str, &str) {
        let owner = self.metadata.controller().or(self.metadata.owner_references.first());
        owner.map_or(("Workload", &self.metadata.name), |owner| (&owner.kind, &owner.name))
    }

    /// Whether it waits for quota.
    pub fn is_pending(&self) -> bool {
        self.status.admission.is_none() && self.spec.active != Some(false) && !self.is("Finished")
    }

    pub fn holds_quota(&self) -> bool {
        self.status.admission.is_some() && !self.is("Finished")
    }

    /// When Kueue last preempted it, unless it has got quota again since.
    pub fn preempted_at(&self) -> Option<Timestamp> {
        let eviction = self.condition("Evicted").filter(|one| one.status == "True" && one.reason == "Preempted");
        eviction?.last_transition_time
    }

    /// The time by which it takes its turn. A check or a slow start sends it to the back.
    pub fn queued_since(&self) -> Option<Timestamp> {
        let sends_back = |evicted: &&Condition| {
            evicted.status == "True" && ["PodsReadyTimeout", "AdmissionCheck"].contains(&&*evicted.reason)
        };
        let eviction = self.condition("Evicted").filter(sends_back);
        eviction.and_then(|evicted| evicted.last_transition_time).or_else(|| self.metadata.created())
    }

    pub fn assignment(&self, pod_set: &str) -> Option<&PodSetAssignment> {
        self.status.admission.as_ref()?.pod_set_assignments.iter().find(|one| one.name == pod_set)
    }

    /// Kueue may admit fewer pods than were asked for.
    pub fn admitted_pods(&self, set: &WorkloadPodSet) -> u32 {
        self.assignment(&set.name).and_then(|assignment| assignment.count).unwrap_or(set.count)
    }

    /// How many pods of a set still need their quota.
    pub fn remaining_pods(&self, set: &WorkloadPodSet) -> u32 {
        let reclaimed = self.status.reclaimable_pods.iter().find(|one| one.name == set.name);
        set.count.saturating_sub(reclaimed.map_or(0, |one| one.count)).min(self.admitted_pods(set))
    }

    /// A check's last answer, with its reason. Kueue sets each back to `Pending` as it evicts.
    pub fn answer_of<'a>(&'a self, check: &'a CheckEntry) -> (CheckState, &'a str) {
        let eviction = self.condition("Evicted").filter(|_| self.spec.active == Some(false));
        match eviction.filter(|_| check.message.ends_with("Previously: Rejected")) {
            Some(eviction) => (CheckState::Rejected, &eviction.message),
            None => (check.state, &check.message),
        }
    }
}

impl CheckEntry {
    /// Kueue applies only a check's first update for a pod set.
    pub fn update_for(&self, pod_set: &str) -> Option<&Updates> {
        self.pod_set_updates.iter().find(|update| update.name == pod_set).map(|update| &update.updates)
    }
}
