//! One object of a file, with what writing it would do.

use berth_cluster::Address;
use berth_model::{
    consent::Existing,
    forecast::{Code, Finding, Forecast},
    plan::{Effect, Step},
    problem::Problem,
};
use berth_workloads::{diff, revision, secrets, stored::StoredWorkload};
use serde_json::Value;

#[derive(Clone)]
pub(super) struct Change {
    /// Where the dry run has failed, it is what the write would most likely have been.
    pub step: Step,
    /// Why the dry run failed.
    pub refusal: Option<Problem>,
    /// Whether it failed only for want of an earlier object of the file.
    pub awaits_earlier: bool,
    /// Its trial pods that did.
    pub deferred_pods: Vec<Value>,
    pub forecast: Option<Forecast>,

    /// The revision of the manifest, before a name was generated for it.
    pub asked: String,
    pub sent: Value,
    /// What an update sends: the manifest, with what other controllers own.
    pub applied: Value,
    pub stored: Option<Value>,
    /// What `stored` would become.
    pub result: Option<Value>,
    pub workload: Option<StoredWorkload>,

    pub address: Option<Address>,
    /// The one that it was submitted to.
    pub namespace: String,
    /// Then whatever has that name afterwards is this object.
    pub is_name_generated: bool,
    /// Whether a replacement leaves alone what the old object owns.
    pub orphans: bool,
    pub existing: Existing,
    pub basis: Option<Value>,
}

impl Change {
    /// What the dry run held against the object itself.
    pub fn rejection(&self) -> Option<Finding> {
        match &self.refusal {
            Some(Problem::Rejected(message)) if !self.awaits_earlier => Some(Code::DryRunFailed.says(message)),
            _ => None,
        }
    }

    /// One that has yet to be tried.
    pub fn new(object: &Value, namespace: &str, existing: Existing, basis: Option<Value>) -> Self {
        let text = |field: &str| object["metadata"][field].as_str().filter(|text| !text.is_empty());
        let (kind, name) = (berth_k8s::kind_of(object), text("name").or(text("generateName")));
        Self {
            step: Step::new(Effect::Create, &kind, text("namespace").unwrap_or(namespace), name.unwrap_or_default()),
            refusal: None,
            awaits_earlier: false,
            deferred_pods: Vec::new(),
            forecast: None,
            asked: revision::of(&diff::comparable(object)),
            sent: object.clone(),
            applied: object.clone(),
            stored: None,
            result: None,
            workload: None,
            address: None,
            namespace: namespace.to_owned(),
            is_name_generated: false,
            orphans: false,
            existing,
            basis,
        }
    }

    /// The same, to be tried again under the name that it has now.
    pub fn anew(&self) -> Self {
        let fresh = Self::new(&self.sent, &self.namespace, self.existing, self.basis.clone());
        Self { is_name_generated: self.is_name_generated, ..fresh }
    }

    pub fn scrub(&self, problem: Problem) -> Problem {
        match problem {
            Problem::Rejected(message) => Problem::Rejected(secrets::scrubbed(&message, &self.sent)),
            other => other,
        }
    }
}
