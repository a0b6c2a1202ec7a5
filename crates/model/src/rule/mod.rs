//! Placement rules: what an admin adds to the pods of many namespaces at once.

mod form;
mod views;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    form::RuleForm,
    views::{Clash, RuleEditor, RulePreview, RuleSummary, Selected},
};
use crate::{
    StringMap,
    names::{self, require},
    problem::FieldErrors,
    schema,
    selector::{AllOf, LabelSelector, Relation},
    taints::{Effect, Operator, Toleration},
};

/// The `spec` of a `PlacementRule`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schema(as = RuleSpec)]
pub struct Rule {
    /// Absent means every namespace.
    #[serde(skip_serializing_if = "LabelSelector::is_empty")]
    pub namespace_selector: LabelSelector,
    /// Absent means every pod set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), inner(length(min = 1, max = 63)))]
    pub pod_sets: Vec<String>,
    /// With `Admission` the updates are made only through a Kueue check.
    #[schemars(with = "String", extend("enum" = [When::Submit, When::Admission], "default" = When::default()))]
    pub when: When,
    pub updates: Updates,
    /// Only the namespaces that the rule selects may tolerate these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub reserved_taints: Vec<Reservation>,
    /// DaemonSets anywhere may tolerate the reserved taints.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exempt_daemon_sets: bool,
    /// As a Kueue check, it passes only workloads whose pods fit on today's nodes, or on those that a pool would add.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub require_room: bool,
    /// How long a workload without room waits before Kueue tries it again. The default is 60.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = Rule::LONGEST_RETRY_SECONDS))]
    pub retry_after_seconds: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum When {
    #[default]
    Submit,
    /// Only through a Kueue check.
    Admission,
}

/// As a pod set's update in Kueue has them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Updates {
    #[serde(skip_serializing_if = "StringMap::is_empty")]
    #[schema(inline)]
    #[schemars(schema_with = "schema::labels")]
    pub labels: StringMap,
    #[serde(skip_serializing_if = "StringMap::is_empty")]
    #[schema(inline)]
    #[schemars(schema_with = "schema::annotations")]
    pub annotations: StringMap,
    #[serde(skip_serializing_if = "StringMap::is_empty")]
    #[schema(inline)]
    #[schemars(schema_with = "schema::labels")]
    pub node_selector: StringMap,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = Rule::MOST_TOLERATIONS))]
    pub tolerations: Vec<Toleration>,
}

/// The taints with this key. Without a value or an effect, those with any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema)]
pub struct Reservation {
    #[schemars(schema_with = "schema::label_key")]
    pub key: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "schema::label_value")]
    pub value: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}

/// What Berth finds of a `PlacementRule`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RuleStatus {
    pub observed_generation: Option<i64>,
    /// How many namespaces it selects.
    pub namespaces: usize,
    /// How many conflicts it has with templates, policies, flavors and other rules.
    pub conflicts: usize,
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    pub r#type: String,
    #[schemars(extend("enum" = ["True", "False", "Unknown"]))]
    pub status: String,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub message: String,
    pub observed_generation: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "date-time"))]
    pub last_transition_time: Option<String>,
}

impl Rule {
    /// The `controllerName` of the AdmissionChecks that Berth answers.
    pub const CONTROLLER: &str = "berth.dev/placement";
    /// The most that Kueue's schema takes in one update.
    const MOST_TOLERATIONS: usize = 8;
    const USUAL_RETRY_SECONDS: u32 = 60;
    const LONGEST_RETRY_SECONDS: u32 = 86_400;

    /// Kueue writes the names of pod sets in lower case.
    pub fn covers(&self, pod_set: &str) -> bool {
        self.pod_sets.is_empty() || self.pod_sets.iter().any(|name| name.eq_ignore_ascii_case(pod_set))
    }

    pub fn retry_seconds(&self) -> u32 {
        self.retry_after_seconds.unwrap_or(Self::USUAL_RETRY_SECONDS)
    }

    /// What no pod could be made from, by its path in the spec.
    pub fn faults(&self) -> FieldErrors {
        let (mut errors, updates) = (FieldErrors::default(), &self.updates);
        for one in AllOf::from(&self.namespace_selector).0 {
            let compares = require(
                !matches!(one.operator, Relation::Gt | Relation::Lt),
                "Namespaces cannot be selected with > or <.",
            );
            errors.note("namespaceSelector", one.check().and(compares));
        }
        for (field, labels) in [("labels", &updates.labels), ("nodeSelector", &updates.node_selector)] {
            for (key, value) in labels {
                errors.note(format!("updates.{field}.{key}"), names::label_key(key).and(names::label_value(value)));
            }
        }
        for key in updates.annotations.keys() {
            errors.note(format!("updates.annotations.{key}"), names::annotation_key(key));
        }
        let marks = updates.labels.keys().map(|key| ("labels", key));
        for (field, key) in marks.chain(updates.annotations.keys().map(|key| ("annotations", key))) {
            let own = ["podset", "cluster-queue-name", "local-queue-name", "workload"];
            let is_kueues = key.strip_prefix("kueue.x-k8s.io/").is_some_and(|name| own.contains(&name));
            errors.note(
                format!("updates.{field}.{key}"),
                require(!is_kueues, "Kueue sets this itself, and fails a job that has another value."),
            );
        }
        for (row, toleration) in updates.tolerations.iter().enumerate() {
            errors.note(format!("updates.tolerations[{row}]"), toleration.check());
        }
        let is_few = updates.tolerations.len() <= Self::MOST_TOLERATIONS;
        errors.note(
            "updates.tolerations",
            require(is_few, &format!("Kueue takes at most {} tolerations.", Self::MOST_TOLERATIONS)),
        );
        for (row, Reservation { key, value, .. }) in self.reserved_taints.iter().enumerate() {
            let value = value.as_deref().map_or(Ok(()), names::label_value);
            errors.note(format!("reservedTaints[{row}]"), names::label_key(key).and(value));
        }
        let is_timely = (1..=Self::LONGEST_RETRY_SECONDS).contains(&self.retry_seconds());
        errors.note(
            "retryAfterSeconds",
            require(is_timely, &format!("Enter 1 to {} seconds.", Self::LONGEST_RETRY_SECONDS)),
        );
        errors
    }
}

impl Reservation {
    /// Those of its taints that a toleration tolerates, if there are any.
    pub fn tolerated_by(&self, toleration: &Toleration) -> Option<Self> {
        fn both<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<Option<T>> {
            (a.is_none() || b.is_none() || a == b).then(|| a.or(b))
        }
        let tolerated = Self::from(toleration.clone());
        let (value, effect) = (both(self.value.clone(), tolerated.value)?, both(self.effect, tolerated.effect)?);
        (tolerated.key.is_empty() || tolerated.key == self.key).then(|| Self { key: self.key.clone(), value, effect })
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.key == other.key
            && (self.value.is_none() || self.value == other.value)
            && (self.effect.is_none() || self.effect == other.effect)
    }
}

/// The taints that it tolerates.
impl From<Toleration> for Reservation {
    fn from(Toleration { key, operator, value, effect, .. }: Toleration) -> Self {
        Self { key, value: (operator == Operator::Equal).then_some(value), effect }
    }
}

/// As the toleration of just these taints is spelt.
impl fmt::Display for Reservation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operator = if self.value.is_some() { Operator::Equal } else { Operator::Exists };
        let (key, value) = (self.key.clone(), self.value.clone().unwrap_or_default());
        Toleration { key, operator, value, effect: self.effect, toleration_seconds: None }.fmt(f)
    }
}

impl Condition {
    /// Of the type `Ready`, and without its time.
    pub fn ready(status: &str, reason: &str, message: String, observed_generation: Option<i64>) -> Self {
        let [r#type, status, reason] = ["Ready", status, reason].map(str::to_owned);
        Self { r#type, status, reason, message, observed_generation, last_transition_time: None }
    }
}
