//! One small adapter for each kind of workload. An adapter says where a manifest's pod templates are, how many pods
//! each stands for, and what their controller adds to them.

pub mod job;
pub mod pod;
pub mod ray;

use berth_model::StringMap;
use berth_placement::{
    api::{BadField, Container, Pod, Resource},
    forecast::Origin,
    snapshot::Labels,
};
use serde_json::Value;

use crate::render::Resolution;

pub const ALL: [&dyn Kind; 3] = [&ray::RayCluster, &job::Job, &pod::BarePod];

/// The name of a workload's only pod set, as in Kueue.
const MAIN: &str = "main";
/// Stands for a label value that will be new, so that no existing pod has it.
const NEW_UID: &str = "not-yet-known";

pub trait Kind: Sync {
    fn resource(&self) -> Resource;

    /// The workload's pod sets, the main one first.
    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField>;

    /// Adds what this kind needs beyond the layers, once they are merged.
    fn finish(&self, _object: &mut Value, _slot: &Slot, _resolution: &mut Resolution) {}

    /// A JSON patch that gives a pod set this many replicas, if it can be scaled.
    /// `pods` are the names of its pods, those that matter least first.
    fn scale(&self, _object: &Value, _pod_set: &str, _replicas: u32, _pods: &[&str]) -> Option<Value> {
        None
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

/// A pod set's place in a manifest.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub name: String,
    pub count: u32,
    /// The number that scaling sets. It differs from `count` where a replica is several pods.
    pub replicas: Option<u32>,
    /// The least that `replicas` may be, unless that bound is lowered with it.
    pub fewest: u32,
    /// How many pods an autoscaler may grow it to.
    pub most: Option<u32>,
    /// `count` is then how many pods there will be once it is resumed.
    pub is_suspended: bool,
    pub origin: Origin,
    /// A JSON pointer to the pod template.
    pub template: String,
    /// Labels that the controller gives the pods, and that tell them from all others in the namespace.
    pub selector: StringMap,
    /// Labels that the controller gives unless the template has them.
    pub default_labels: StringMap,
    pub extra_containers: Vec<Container>,
    pub extra_init_containers: Vec<Container>,
}

impl Slot {
    /// Whether a pod of the same namespace is one of this set's in `object`.
    pub fn has_pod(&self, object: &Value, name: &str, labels: &Labels) -> bool {
        match self.origin {
            Origin::Controller => !self.selector.is_empty() && labels.includes(&self.selector),
            Origin::Caller | Origin::Stored => object["metadata"]["name"] == name,
        }
    }

    /// The pod that the controller would make from a template.
    pub(crate) fn pod(&self, mut template: Pod, namespace: &str) -> Pod {
        namespace.clone_into(&mut template.metadata.namespace);
        let own = std::mem::replace(&mut template.metadata.labels, self.default_labels.clone());
        template.metadata.labels.extend(own.into_iter().chain(self.selector.clone()));
        template.spec.containers.extend_from_slice(&self.extra_containers);
        template.spec.init_containers.extend_from_slice(&self.extra_init_containers);
        template
    }
}

fn labels<const N: usize>(pairs: [(&str, &str); N]) -> StringMap {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}
