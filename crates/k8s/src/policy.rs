//! The objects that the API server's admission plugins read.

use berth_model::{
    StringMap,
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
    taints::Toleration,
};
use serde::{Deserialize, Serialize};

use crate::{Meta, PodSpec, Relation, Requirements, api_structs};

api_structs! {
    pub struct LimitRange {
        pub metadata: Meta,
        pub spec: LimitRangeSpec,
    }

    pub struct LimitRangeSpec {
        pub limits: Vec<LimitItem>,
    }

    pub struct LimitItem {
        pub r#type: String,
        pub min: Resources,
        pub max: Resources,
        pub default: Resources,
        pub default_request: Resources,
        pub max_limit_request_ratio: Resources,
    }

    pub struct ResourceQuota {
        pub metadata: Meta,
        pub spec: QuotaSpec,
        pub status: QuotaStatus,
    }

    pub struct QuotaSpec {
        pub hard: Resources,
        pub scopes: Vec<ScopeName>,
        pub scope_selector: ScopeSelector,
    }

    pub struct ScopeSelector {
        pub match_expressions: Vec<QuotaScope>,
    }

    pub struct QuotaStatus {
        pub hard: Resources,
        pub used: Resources,
    }

    pub struct PriorityClass {
        pub metadata: Meta,
        pub value: i32,
        pub global_default: bool,
        pub preemption_policy: String,
    }

    pub struct RuntimeClass {
        pub metadata: Meta,
        pub handler: String,
        pub overhead: Overhead,
        pub scheduling: Scheduling,
    }

    pub struct Overhead {
        pub pod_fixed: Resources,
    }

    pub struct Scheduling {
        pub node_selector: StringMap,
        pub tolerations: Vec<Toleration>,
    }
}

/// What a quota's scopes ask about a pod.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scopes {
    has_deadline: bool,
    is_best_effort: bool,
    crosses_namespaces: bool,
    priority_class: String,
}

impl Scopes {
    pub fn of(spec: &PodSpec) -> Self {
        let is_sized = |size: &Requirements| {
            let mut amounts = size.requests.iter().chain(&size.limits);
            amounts.any(|(name, amount)| (name == CPU || name == MEMORY) && !amount.is_zero())
        };
        let has_size = if spec.resources.is_empty() {
            spec.all_containers().any(|container| is_sized(&container.resources))
        } else {
            is_sized(&spec.resources)
        };
        let mut terms = [&spec.affinity.pod_affinity, &spec.affinity.pod_anti_affinity]
            .into_iter()
            .flat_map(|terms| terms.required.iter().chain(terms.preferred.iter().map(|one| &one.pod_affinity_term)));
        Self {
            has_deadline: spec.active_deadline_seconds.is_some(),
            is_best_effort: !has_size,
            crosses_namespaces: terms.any(|term| term.names_namespaces()),
            priority_class: spec.priority_class_name.clone(),
        }
    }
}

impl ResourceQuota {
    pub fn covers(&self, pod: &Scopes) -> bool {
        let plain = self.spec.scopes.iter().map(|name| (*name, Relation::Exists, &[][..]));
        let selected = self.spec.scope_selector.match_expressions.iter();
        let mut scopes = plain.chain(selected.map(|one| (one.scope_name, one.operator, &one.values[..])));
        scopes.all(|(name, operator, values)| match name {
            ScopeName::Terminating => pod.has_deadline,
            ScopeName::NotTerminating => !pod.has_deadline,
            ScopeName::BestEffort => pod.is_best_effort,
            ScopeName::NotBestEffort => !pod.is_best_effort,
            ScopeName::PriorityClass => {
                operator.holds(Some(&*pod.priority_class).filter(|name| !name.is_empty()), values)
            }
            ScopeName::CrossNamespacePodAffinity => pod.crosses_namespaces,
            ScopeName::VolumeAttributesClass => false,
        })
    }

    pub fn is_scoped(&self) -> bool {
        !self.spec.scopes.is_empty() || !self.spec.scope_selector.match_expressions.is_empty()
    }

    /// The status lags a new quota by a moment.
    pub fn hard(&self) -> &Resources {
        if self.status.hard.is_empty() { &self.spec.hard } else { &self.status.hard }
    }

    pub fn used(&self, line: &str) -> Quantity {
        self.status.used.get(line).copied().unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct QuotaScope {
    pub scope_name: ScopeName,
    pub operator: Relation,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeName {
    Terminating,
    NotTerminating,
    BestEffort,
    NotBestEffort,
    PriorityClass,
    CrossNamespacePodAffinity,
    /// A scope for claims. It matches no pod, and neither does one that a later Kubernetes adds.
    #[serde(other)]
    VolumeAttributesClass,
}
