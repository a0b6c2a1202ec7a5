//! How Kueue treats each kind.

pub use berth_k8s::kueue::QUEUE_LABEL;
use berth_model::quantity::Quantity;
use serde_json::Value;

use crate::json;

pub(crate) const ADMISSION_GATE: &str = "kueue.x-k8s.io/admission";

/// How Kueue treats a workload.
#[derive(Clone, Copy, Debug)]
pub struct Queueing<'a> {
    /// JSON pointers to the labels that may name its queue.
    pub labels: &'static [&'static str],
    /// Why Kueue's webhook would not let it join one.
    pub refusal: Option<&'static str>,
    pub is_pod_by_pod: bool,
    /// `None` if Kueue holds back what the workload makes, and leaves the object itself alone.
    pub hold: Option<Hold<'a>>,
    /// The containers that its operator adds, and that Kueue takes no quota for.
    pub uncharged: &'static [&'static str],
    /// The least that Kueue charges for the head's first container.
    pub least_of_head: &'static [(&'static str, Quantity)],
}

/// How Kueue keeps a workload from starting.
#[derive(Clone, Copy, Debug)]
pub enum Hold<'a> {
    /// With the field at this JSON pointer.
    Suspend(&'a str),
    /// With a pod's scheduling gate.
    Gate,
}

impl Queueing<'_> {
    pub(super) const WHOLE: Self = Self {
        labels: &["/metadata/labels"],
        refusal: None,
        is_pod_by_pod: false,
        hold: Some(Hold::Suspend("/spec/suspend")),
        uncharged: &[],
        least_of_head: &[],
    };

    /// Kueue admits what the workload makes, and not the workload.
    pub(crate) const POD_BY_POD: Self = Self { is_pod_by_pod: true, hold: None, ..Self::WHOLE };

    /// The queue that a workload names itself.
    pub(crate) fn queue<'a>(&self, object: &'a Value) -> Option<&'a str> {
        self.label(object, QUEUE_LABEL)
    }

    /// Has a workload name this queue, unless it names one already.
    pub(crate) fn join(&self, object: &mut Value, queue: &str) {
        let at = self.labels.first().filter(|_| self.queue(object).is_none());
        at.and_then(|at| json::object_at(object, at)).map(|labels| labels.insert(QUEUE_LABEL.to_owned(), queue.into()));
    }

    pub(crate) fn label<'a>(&self, object: &'a Value, key: &str) -> Option<&'a str> {
        self.labels.iter().find_map(|at| object.pointer(at)?[key].as_str())
    }
}

impl Hold<'_> {
    pub(crate) fn is_on(self, object: &Value) -> bool {
        match self {
            Self::Suspend(at) => object.pointer(at).is_some_and(|suspend| suspend == true),
            Self::Gate => {
                let gates = json::items(&object["spec"]["schedulingGates"]);
                gates.iter().any(|gate| gate["name"] == ADMISSION_GATE)
            }
        }
    }
}
