//! One small adapter for each kind of workload. An adapter says where a manifest's pod templates are, how many pods
//! each stands for, and what their controller adds to them.

pub(crate) mod apps;
pub(crate) mod dev_workspace;
pub mod job;
pub mod pod;
pub mod ray;
mod slot;
mod submariner;

use berth_model::{
    StringMap,
    forecast::{Completed, Finding},
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
};
use berth_placement::{
    api::{BadField, Resource},
    snapshot::Snapshot,
};
use serde_json::Value;

pub use self::slot::{Form, Maker, Role, Slot};
use crate::{json, render::Resolution};

pub const ALL: [&dyn Kind; 13] = [
    &ray::RayCluster,
    &ray::RayJob,
    &ray::RayService,
    &pod::BarePod,
    &job::Job,
    &job::CronJob,
    &apps::Deployment,
    &apps::ReplicaSet,
    &apps::StatefulSet,
    &apps::DaemonSet,
    &job::JobSet,
    &dev_workspace::DevWorkspace,
    &submariner::Submariner,
];

/// The name of a workload's only pod set, as in Kueue.
const MAIN: &str = "main";
/// Stands for a label value that will be new, so that no existing pod has it.
const NEW_UID: &str = "not-yet-known";

pub trait Kind: Sync {
    fn resource(&self) -> Resource;

    /// Fills in what a manifest may leave out. `namespace` is for one that names none.
    fn complete(&self, _object: &mut Value, _namespace: &str, _snapshot: &Snapshot) -> Completion {
        Completion::default()
    }

    /// The workload's pod sets, the main one first.
    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField>;

    /// Adds what this kind needs beyond the layers, once they are merged.
    fn finish(&self, _object: &mut Value, _slot: &Slot, _resolution: &mut Resolution) {}

    /// Why its operator would make no pods for it, although the API server takes it.
    fn objections(&self, _object: &Value) -> Vec<Finding> {
        Vec::new()
    }

    /// Adds to a forecast's warnings what they mean for this kind.
    fn comment(&self, _warnings: &mut Vec<Finding>, _namespace: &str, _snapshot: &Snapshot) {}

    /// A JSON patch that gives a pod set this many replicas, if it can be scaled.
    /// `pods` are the names of its pods, those that matter least first.
    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, _pods: &[&str]) -> Option<Value> {
        let path = self.slots(object).ok()?.into_iter().find(|slot| slot.name == pod_set)?.replicas_at?;
        Some(serde_json::json!([{ "op": "add", "path": path, "value": replicas }]))
    }

    /// How far its controller would follow a change to the count of a `stored` workload.
    fn scale_limit(&self, _stored: &Value) -> ScaleLimit {
        ScaleLimit::None
    }

    /// Gives a manifest the counts that the kind's own autoscaler has set in `stored`.
    /// Returns the pod sets for which the manifest had others.
    fn keep_autoscaled(&self, _manifest: &mut Value, _stored: &Value) -> Vec<String> {
        Vec::new()
    }

    /// `None` for a kind that Kueue does not manage.
    fn queueing(&self, _object: &Value) -> Option<Queueing> {
        None
    }

    /// For a custom kind, the fields of its own that Berth knows, by which a misspelt one is told from a new one.
    fn vocabulary(&self) -> &'static [&'static str] {
        &[]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Completion {
    pub fields: Vec<Completed>,
    /// What is missing and has no default.
    pub rejections: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScaleLimit {
    None,
    AtMost(u32),
    /// This says why.
    Never(String),
}

/// How Kueue treats a workload.
#[derive(Clone, Copy, Debug)]
pub struct Queueing {
    /// JSON pointers to the labels that may name its queue.
    pub labels: &'static [&'static str],
    /// Why Kueue's webhook would not let it join one.
    pub refusal: Option<&'static str>,
    pub is_pod_by_pod: bool,
    /// `None` if Kueue holds back what the workload makes, and leaves the object itself alone.
    pub hold: Option<Hold>,
    /// The containers that its operator adds, and that Kueue takes no quota for.
    pub uncharged: &'static [&'static str],
}

/// How Kueue keeps a workload from starting.
#[derive(Clone, Copy, Debug)]
pub enum Hold {
    /// With the field at this JSON pointer.
    Suspend(&'static str),
    /// With a pod's scheduling gate.
    Gate,
}

impl Queueing {
    const WHOLE: Self = Self {
        labels: &["/metadata/labels"],
        refusal: None,
        is_pod_by_pod: false,
        hold: Some(Hold::Suspend("/spec/suspend")),
        uncharged: &[],
    };
}

impl Hold {
    pub(crate) fn is_on(self, object: &Value) -> bool {
        match self {
            Self::Suspend(at) => object.pointer(at).is_some_and(|suspend| suspend == true),
            Self::Gate => {
                let gates = json::items(&object["spec"]["schedulingGates"]);
                gates.iter().any(|gate| gate["name"] == "kueue.x-k8s.io/admission")
            }
        }
    }
}

pub fn named(kind: &str) -> Option<&'static dyn Kind> {
    ALL.into_iter().find(|adapter| adapter.resource().kind == kind)
}

/// The adapter for an object, if it is a workload.
pub fn of(object: &Value) -> Option<&'static dyn Kind> {
    ALL.into_iter().find(|adapter| adapter.resource().describes(object))
}

/// For an object that asks the API server for a name, a name like the one that it will get.
pub(crate) fn name_of(object: &Value) -> String {
    let metadata = &object["metadata"];
    let generated = || metadata["generateName"].as_str().map(|prefix| format!("{prefix}xxxxx"));
    metadata["name"].as_str().map(str::to_owned).or_else(generated).unwrap_or_default()
}

fn claim_volume(name: &str, claim: &str) -> Value {
    serde_json::json!({ "name": name, "persistentVolumeClaim": { "claimName": claim } })
}

fn labels<const N: usize>(pairs: [(&str, &str); N]) -> StringMap {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// An amount of zero is left out.
fn size(millicores: i64, mebibytes: u32) -> Resources {
    let amounts = [(CPU, Quantity::millis(millicores)), (MEMORY, Quantity::mebibytes(mebibytes))];
    amounts
        .into_iter()
        .filter(|(_, amount)| !amount.is_zero())
        .map(|(name, amount)| (name.to_owned(), amount))
        .collect()
}
