//! All that Berth knows about one kind of workload.

use berth_k8s::{BadField, Resource};
use berth_model::{
    forecast::Finding,
    workload::{Ending, Restart, WorkloadName},
};
use serde_json::{Value, json};

use super::{Hooks, Queueing, Slot};
use crate::json::{items, text};

/// No field has a default, so a new kind has to answer every question.
pub struct KindSpec {
    pub resource: Resource,
    pub audience: Audience,
    pub(super) slots: fn(&Value) -> Result<Vec<Slot>, BadField>,
    pub(crate) lineage: Lineage,
    /// From a pod's labels: the name of its pod set, if the pod is of this kind and the kind has several.
    pub(super) pod_set_of: fn(&Value) -> Option<&str>,
    pub(super) ends: Ends,
    pub(super) restart: fn(&Value) -> Option<Restart>,
    pub(super) scale_limit: fn(&Value) -> ScaleLimit,
    pub(super) queueing: fn(&Value) -> Option<Queueing>,
    pub(crate) data: Data,
    pub(crate) hooks: &'static dyn Hooks,
}

/// Whose role in the chart covers the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Users,
    Admins,
}

/// How a workload comes by its pods.
#[derive(Clone, Copy)]
pub(crate) enum Lineage {
    /// It is a pod.
    Itself,
    /// It is their controller.
    Direct,
    /// It makes workloads of other kinds, which are their controllers.
    Through { children: &'static [&'static KindSpec], trace: Trace },
}

/// How a pod tells the name of the workload behind its controller.
#[derive(Clone, Copy)]
pub(crate) enum Trace {
    /// This label holds it.
    Label(&'static str),
    /// The controller has that name, a hyphen and the value of this label.
    Suffix(&'static str),
    None,
}

/// Where a status says that a workload has ended.
#[derive(Clone, Copy)]
pub(crate) enum Ends {
    Never,
    /// In the field of this name.
    Phase(&'static str),
    /// In the type of a condition that is true.
    Condition,
}

/// What becomes of a workload's data when it is deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Data {
    /// The claims that it owns go with it.
    Owned,
    /// It owns only claims that were meant to go with it.
    Ephemeral,
    /// It has a claim for each ordinal and a policy for them. A successor of the same name adopts them.
    PerOrdinal,
    /// Its operator deletes its files, in claims that others share.
    Files,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScaleLimit {
    None,
    AtMost(u32),
    /// This says why.
    Never(String),
}

impl KindSpec {
    pub fn workload_name(&self, stored: &Value) -> WorkloadName {
        WorkloadName { kind: self.resource.kind.to_string(), name: text(&stored["metadata"]["name"]) }
    }

    /// The workload's pod sets, the main one first.
    pub fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        (self.slots)(object)
    }

    /// `None` while it has not ended.
    pub fn ending(&self, stored: &Value) -> Option<Ending> {
        let status = &stored["status"];
        let ending =
            |word: &Value, told: &Value| Some(Ending { failed: has_failed(word)?, message: text(&told["message"]) });
        match self.ends {
            Ends::Never => None,
            Ends::Phase(field) => ending(&status[field], status),
            Ends::Condition => {
                let mut met = items(&status["conditions"]).iter().filter(|condition| condition["status"] == "True");
                met.find_map(|condition| ending(&condition["type"], condition))
            }
        }
    }

    /// What its controller does when its pod templates change. `None` if it would ignore the change.
    pub fn restart(&self, object: &Value) -> Option<Restart> {
        (self.restart)(object)
    }

    /// How far its controller would follow a change to its count.
    pub fn scale_limit(&self, stored: &Value) -> ScaleLimit {
        match self.ending(stored) {
            Some(_) => ScaleLimit::Never("It has ended.".to_owned()),
            None => (self.scale_limit)(stored),
        }
    }

    /// A JSON patch that gives a pod set this many replicas, if it can be scaled.
    /// `pods` are the names of its pods, those that matter least first.
    pub fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        match self.slots(object).ok()?.into_iter().find(|slot| slot.name == pod_set)?.replicas_at {
            Some(path) => Some(json!([{ "op": "add", "path": path, "value": replicas }])),
            None => self.hooks.scale(object, pod_set, replicas, pods),
        }
    }

    /// `None` for a workload that Kueue does not manage.
    pub fn queueing(&self, object: &Value) -> Option<Queueing> {
        (self.queueing)(object)
    }

    /// Why its operator would make no pods for it, although the API server takes it.
    pub fn objections(&self, object: &Value) -> Vec<Finding> {
        self.hooks.objections(object)
    }
}

impl PartialEq for KindSpec {
    fn eq(&self, other: &Self) -> bool {
        self.resource == other.resource
    }
}

impl Lineage {
    /// Whether it makes workloads of this kind on the way to its pods.
    pub fn passes(self, kind: &str) -> bool {
        matches!(self, Self::Through { children, .. } if children.iter().any(|child| child.resource.kind == kind))
    }
}

/// `None` for a word that is no end.
fn has_failed(word: &Value) -> Option<bool> {
    match word.as_str()? {
        "Succeeded" | "Complete" | "Completed" => Some(false),
        "Failed" | "ValidationFailed" => Some(true),
        _ => None,
    }
}
