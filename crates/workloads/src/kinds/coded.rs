//! A kind of workload that has code of its own.

use berth_k8s::{BadField, Resource};
use berth_model::workload::{Ending, Restart};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::{Audience, Data, Hooks, KindSpec, Queueing, ScaleLimit, Slot, Stop};
use crate::json::{items, text};

/// No field has a default, so a new kind has to answer every question.
pub struct Coded {
    pub(super) resource: Resource,
    pub(super) audience: Audience,
    pub(super) slots: fn(&Value, &Snapshot) -> Result<Vec<Slot>, BadField>,
    pub(super) lineage: Lineage,
    /// From a pod's labels: the name of its pod set, if the pod is of this kind and the kind has several.
    pub(super) pod_set_of: fn(&Value) -> Option<&str>,
    pub(super) ends: Ends,
    pub(super) restart: fn(&Value) -> Option<Restart>,
    pub(super) scale_limit: fn(&Value) -> ScaleLimit,
    pub(super) queueing: fn(&Value) -> Option<Queueing<'static>>,
    pub(super) stop: Stop<'static>,
    pub(super) data: Data,
    pub(super) hooks: &'static dyn Hooks,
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
    /// In words of its own.
    Otherwise(fn(&Value) -> Option<Ending>),
}

impl Lineage {
    /// Whether it makes workloads of this kind on the way to its pods.
    pub fn passes(self, kind: &str) -> bool {
        matches!(self, Self::Through { children, .. } if children.iter().any(|child| child.name() == kind))
    }
}

impl Ends {
    pub(super) fn of(self, status: &Value) -> Option<Ending> {
        let ending =
            |word: &Value, told: &Value| Some(Ending { failed: has_failed(word)?, message: text(&told["message"]) });
        match self {
            Self::Never => None,
            Self::Phase(field) => ending(&status[field], status),
            Self::Condition => {
                let mut met = items(&status["conditions"]).iter().filter(|condition| condition["status"] == "True");
                met.find_map(|condition| ending(&condition["type"], condition))
            }
            Self::Otherwise(read) => read(status),
        }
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
