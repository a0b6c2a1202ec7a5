//! The code that a custom kind may need beyond its [`KindSpec`](super::KindSpec), to agree with its operator.

use berth_k8s::Kind;
use berth_model::{
    forecast::{Completed, Finding},
    layers::Source,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::Slot;

pub(crate) trait Hooks: Sync {
    /// Fills in what a manifest may leave out. `namespace` is for one that names none.
    fn complete(&self, _object: &mut Value, _namespace: &str, _snapshot: &Snapshot) -> Completion {
        Completion::default()
    }

    /// What a pod set's containers must have in their environment.
    fn variables(&self, _object: &Value, _slot: &Slot) -> Vec<Variable> {
        Vec::new()
    }

    /// Why the API server would refuse it, beyond what holds for every kind.
    fn faults(&self, _object: &Value) -> Vec<Fault> {
        Vec::new()
    }

    fn objections(&self, _object: &Value, _snapshot: &Snapshot) -> Vec<Finding> {
        Vec::new()
    }

    /// The kinds of the objects that its pods also come from.
    fn runtimes(&self) -> &'static [Kind] {
        &[]
    }

    /// Whether the webhook, having reviewed the object, may trust the pods that are sent in its name.
    fn answers_for_its_pods(&self) -> bool {
        self.runtimes().is_empty()
    }

    /// Whether any change to its spec runs it again from the start, even after its end.
    fn reruns(&self) -> bool {
        false
    }

    /// Whether the text of a field or an annotation of this name tells its pods or its state.
    fn reads(&self, _key: &str) -> bool {
        false
    }

    /// Adds to a forecast's warnings what they mean for this kind.
    fn comment(&self, _warnings: &mut Vec<Finding>, _namespace: &str, _snapshot: &Snapshot) {}

    /// For a pod set whose count is more than one field.
    fn scale(&self, _object: &Value, _pod_set: &str, _replicas: u32, _pods: &[&str]) -> Option<Value> {
        None
    }

    /// Gives a manifest what the kind's own autoscaler or Kueue has set in `stored`.
    /// Returns the pod sets for which the manifest had other counts.
    fn keep_foreign(&self, _manifest: &mut Value, _stored: &Value) -> Vec<String> {
        Vec::new()
    }

    /// JSON pointers to the fields of its spec that Kubernetes' own type lacks.
    fn unknown_fields(&self, _spec: &Value) -> Vec<String> {
        Vec::new()
    }

    /// The kind's own fields that Berth knows, by which a misspelt one is told from a new one.
    fn vocabulary(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a field around its pod templates is a mistake if it looks like one. Another kind may have any.
    fn knows_its_fields(&self) -> bool {
        true
    }
}

/// A JSON pointer, and what is wrong there as a clause that follows the field's name.
pub(crate) type Fault = (String, String);

/// Whether a field is at fault, its path, and what it has to be.
pub(crate) type Check<'a> = (bool, &'a str, &'a str);

/// The faults whose condition holds.
pub(crate) fn faults<'a>(at: &str, rules: impl IntoIterator<Item = Check<'a>>) -> Vec<Fault> {
    let broken = rules.into_iter().filter(|(is_broken, ..)| *is_broken);
    broken.map(|(_, field, advice)| (format!("{at}/{field}"), advice.to_owned())).collect()
}

pub(crate) struct NoHooks;

impl Hooks for NoHooks {}

#[derive(Clone, Debug, Default)]
pub(crate) struct Completion {
    pub fields: Vec<Completed>,
    /// What is missing and has no default.
    pub rejections: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

/// An environment variable that one container must have exactly once.
pub(crate) struct Variable {
    pub container: String,
    /// A JSON pointer to the container's `env`.
    pub env_at: String,
    pub name: &'static str,
    pub value: String,
    /// The field of the pod that holds `value`, as a `fieldRef` names it.
    pub field_path: String,
    /// An operator appends it without looking for an earlier entry. For any other source, Berth writes it.
    pub from: Source,
}
