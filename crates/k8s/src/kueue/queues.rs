//! Queues, and what an admin sets up around them.

use berth_model::{
    StringMap,
    quantity::Quantity,
    rule::Rule,
    taints::{Taint, Toleration},
};
use jiff::Timestamp;

use crate::{LabelSelector, Meta, api_structs};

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
        pub fair_sharing: FairWeight,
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
        pub when_can_preempt: String,
        pub preference: String,
    }

    pub struct Preemption {
        pub reclaim_within_cohort: PreemptionPolicy,
        pub borrow_within_cohort: BorrowWithinCohort,
        pub within_cluster_queue: PreemptionPolicy,
    }

    pub struct BorrowWithinCohort {
        pub policy: PreemptionPolicy,
        pub max_priority_threshold: Option<i32>,
    }

    pub struct FairWeight {
        pub weight: Option<Quantity>,
    }

    pub struct FairShare {
        pub weighted_share: i64,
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
        /// Kueue reports it only with fair sharing on.
        pub fair_sharing: Option<FairShare>,
    }

    pub struct Condition {
        pub r#type: String,
        pub status: String,
        pub reason: String,
        pub message: String,
        pub last_transition_time: Option<Timestamp>,
    }

    pub struct Cohort {
        pub metadata: Meta,
        pub spec: CohortSpec,
    }

    pub struct CohortSpec {
        pub parent_name: String,
        pub fair_sharing: FairWeight,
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

    pub struct WorkloadPriorityClass {
        pub metadata: Meta,
        pub value: i32,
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
}

/// Which workloads a new one may preempt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum PreemptionPolicy {
    Any,
    LowerPriority,
    LowerOrNewerEqualPriority,
    #[default]
    #[serde(other)]
    Never,
}

impl LocalQueue {
    pub fn is_stopped(&self) -> bool {
        self.spec.stop_policy.starts_with("Hold")
    }
}

impl ClusterQueue {
    pub fn is_stopped(&self) -> bool {
        self.spec.stop_policy.starts_with("Hold")
    }

    /// What Kueue says if it is not active.
    pub fn inactivity(&self) -> Option<&str> {
        let inactive = self.status.conditions.iter().find(|one| one.r#type == "Active" && one.status == "False");
        inactive.map(|condition| condition.message.as_str())
    }

    pub fn is_active(&self) -> bool {
        !self.is_stopped() && self.inactivity().is_none()
    }

    pub fn is_strict(&self) -> bool {
        self.spec.queueing_strategy == "StrictFIFO"
    }

    pub fn preempts(&self) -> bool {
        let policies = &self.spec.preemption;
        [policies.within_cluster_queue, policies.reclaim_within_cohort] != [PreemptionPolicy::Never; 2]
    }

    pub fn flavors(&self) -> impl Iterator<Item = &FlavorAmounts> {
        self.spec.resource_groups.iter().flat_map(|group| &group.flavors)
    }

    /// The place of the resource group that covers a resource.
    pub fn group_of(&self, resource: &str) -> Option<usize> {
        self.spec.resource_groups.iter().position(|group| group.covered_resources.iter().any(|own| own == resource))
    }

    /// The checks of a workload that got these flavors.
    pub fn checks(&self, uses: impl Fn(&str) -> bool) -> impl Iterator<Item = &String> {
        let by_flavor = self.spec.admission_checks_strategy.admission_checks.iter();
        let by_flavor = by_flavor
            .filter(move |check| check.on_flavors.is_empty() || check.on_flavors.iter().any(|name| uses(name)));
        self.spec.admission_checks.iter().chain(by_flavor.map(|check| &check.name))
    }
}

impl AdmissionCheck {
    /// Whether the nodes are picked only once it has passed, since it makes them or sends the work elsewhere.
    pub fn defers_topology(&self) -> bool {
        self.dispatches() || self.spec.controller_name == "kueue.x-k8s.io/provisioning-request"
    }

    /// Whether it is MultiKueue's, which runs the work on another cluster.
    pub fn dispatches(&self) -> bool {
        self.spec.controller_name == "kueue.x-k8s.io/multikueue"
    }

    pub fn is_berths(&self) -> bool {
        self.spec.controller_name == Rule::CONTROLLER
    }

    /// The name of the rule that one of Berth's checks applies.
    pub fn rule(&self) -> Option<&str> {
        let parameters = self.spec.parameters.as_ref().filter(|_| self.is_berths())?;
        (parameters.api_group == "berth.dev" && parameters.kind == "PlacementRule").then_some(&parameters.name)
    }
}
