//! The objects that tell which pods belong together.

use std::collections::BTreeMap;

use berth_model::StringMap;
use jiff::Timestamp;

use crate::{LabelSelector, Meta, api_structs};

api_structs! {
    pub struct Deployment {
        pub metadata: Meta,
    }

    pub struct ReplicaSet {
        pub metadata: Meta,
        pub spec: Selecting,
    }

    pub struct Job {
        pub metadata: Meta,
        pub spec: JobSpec,
        pub status: JobStatus,
    }

    pub struct JobSpec {
        pub backoff_limit: Option<i64>,
        pub active_deadline_seconds: Option<i64>,
        pub suspend: bool,
    }

    pub struct JobStatus {
        pub failed: i64,
        pub start_time: Option<Timestamp>,
        conditions: Vec<JobCondition>,
    }

    struct JobCondition {
        r#type: String,
        status: String,
        reason: String,
    }

    pub struct StatefulSet {
        pub metadata: Meta,
    }

    pub struct JobSet {
        pub metadata: Meta,
    }

    pub struct Service {
        pub metadata: Meta,
        pub spec: ServiceSpec,
    }

    pub struct ServiceSpec {
        pub selector: StringMap,
    }

    pub struct PodDisruptionBudget {
        pub metadata: Meta,
        pub spec: Selecting,
        pub status: BudgetStatus,
    }

    pub struct Selecting {
        pub selector: LabelSelector,
    }

    pub struct BudgetStatus {
        pub disruptions_allowed: i64,
        /// By name, those that the budget has already paid for.
        pub disrupted_pods: BTreeMap<String, String>,
    }
}

impl Job {
    /// The reason for which it has failed.
    pub fn failure(&self) -> Option<&str> {
        self.status.conditions.iter().find(|it| it.r#type == "Failed" && it.status == "True").map(|it| &*it.reason)
    }

    /// How many more pods it can lose before it fails. An evicted one counts.
    pub fn retries_left(&self) -> i64 {
        self.spec.backoff_limit.unwrap_or(6).saturating_sub(self.status.failed)
    }
}
