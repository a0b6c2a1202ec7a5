//! Kueue's objects, in the fields that `v1beta2` and `v1beta1` have.

use std::collections::BTreeMap;

use berth_model::{
    StringMap,
    quantity::Quantity,
    rule::{Rule, Updates},
    taints::{Taint, Toleration},
    workload::CheckState,
};

use crate::{LabelSelector, Meta, Pod, api_structs};

api_structs! {
    pub struct LocalQueue {
        pub metadata: Meta,
        pub spec: LocalQueueSpec,
    }

    pub struct LocalQueueSpec {
        pub cluster_queue: String,
        pub stop_policy: String,
    }

    pub struct ClusterQueue {
        pub metadata: Meta,
        pub spec: ClusterQueueSpec,
        pub status: ClusterQueueStatus,
    }

    pub struct ClusterQueueSpec {
        pub resource_groups: Vec<ResourceGroup>,
        #[serde(alias = "cohort")]
        pub cohort_name: String,
        pub queueing_strategy: String,
        /// `None` admits from no namespace.
        pub namespace_selector: Option<LabelSelector>,
        pub flavor_fungibility: Fungibility,
        pub preemption: Preemption,
        /// Only in `v1beta1`.
        pub admission_checks: Vec<String>,
        pub admission_checks_strategy: CheckStrategy,
        pub stop_policy: String,
    }

    pub struct ResourceGroup {
        pub covered_resources: Vec<String>,
        pub flavors: Vec<FlavorAmounts>,
    }

    /// A flavor's quotas in a spec, or their use in a status.
    pub struct FlavorAmounts {
        pub name: String,
        pub resources: Vec<Amount>,
    }

    pub struct Amount {
        pub name: String,
        pub nominal_quota: Quantity,
        pub borrowing_limit: Option<Quantity>,
        pub lending_limit: Option<Quantity>,
        pub total: Quantity,
    }

    pub struct Fungibility {
        pub when_can_borrow: String,
    }

    pub struct Preemption {
        pub reclaim_within_cohort: String,
        pub within_cluster_queue: String,
    }

    pub struct CheckStrategy {
        pub admission_checks: Vec<CheckUse>,
    }

    pub struct CheckUse {
        pub name: String,
        /// Empty means all.
        pub on_flavors: Vec<String>,
    }

    pub struct ClusterQueueStatus {
        pub conditions: Vec<Condition>,
        pub flavors_reservation: Vec<FlavorAmounts>,
        pub pending_workloads: u32,
    }

    pub struct Condition {
        pub r#type: String,
        pub status: String,
        pub reason: String,
        pub message: String,
    }

    pub struct Cohort {
        pub metadata: Meta,
        pub spec: CohortSpec,
    }

    pub struct CohortSpec {
        pub parent_name: String,
        pub resource_groups: Vec<ResourceGroup>,
    }

    pub struct ResourceFlavor {
        pub metadata: Meta,
        pub spec: FlavorSpec,
    }

    pub struct FlavorSpec {
        pub node_labels: StringMap,
        pub node_taints: Vec<Taint>,
        pub tolerations: Vec<Toleration>,
        pub topology_name: String,
    }

    pub struct AdmissionCheck {
        pub metadata: Meta,
        pub spec: CheckSpec,
    }

    pub struct CheckSpec {
        pub controller_name: String,
        pub parameters: Option<Parameters>,
    }

    pub struct Parameters {
        pub api_group: String,
        pub kind: String,
        pub name: String,
    }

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
    }

    pub struct WorkloadPodSet {
        pub name: String,
        pub count: u32,
        pub template: Pod,
    }

    pub struct WorkloadStatus {
        pub conditions: Vec<Condition>,
        pub admission: Option<Admission>,
        pub admission_checks: Vec<CheckEntry>,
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

impl ClusterQueue {
    /// The checks of a workload that got these flavors.
    pub fn checks(&self, uses: impl Fn(&str) -> bool) -> impl Iterator<Item = &String> {
        let by_flavor = self.spec.admission_checks_strategy.admission_checks.iter();
        let by_flavor = by_flavor
            .filter(move |check| check.on_flavors.is_empty() || check.on_flavors.iter().any(|name| uses(name)));
        self.spec.admission_checks.iter().chain(by_flavor.map(|check| &check.name))
    }
}

impl AdmissionCheck {
    pub fn is_berths(&self) -> bool {
        self.spec.controller_name == Rule::CONTROLLER
    }

    /// The name of the rule that one of Berth's checks applies.
    pub fn rule(&self) -> Option<&str> {
        let parameters = self.spec.parameters.as_ref().filter(|_| self.is_berths())?;
        (parameters.api_group == "berth.dev" && parameters.kind == "PlacementRule").then_some(&parameters.name)
    }
}

impl Workload {
    pub fn condition(&self, name: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.r#type == name)
    }

    pub fn is(&self, condition: &str) -> bool {
        self.condition(condition).is_some_and(|condition| condition.status == "True")
    }
}

impl CheckEntry {
    /// Kueue applies only a check's first update for a pod set.
    pub fn update_for(&self, pod_set: &str) -> Option<&Updates> {
        self.pod_set_updates.iter().find(|update| update.name == pod_set).map(|update| &update.updates)
    }
}
