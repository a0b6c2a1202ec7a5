//! Whether an update leaves a workload's placement alone.

use std::collections::BTreeMap;

use berth_k8s::PodSpec;
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::Request;
use crate::{
    kinds::{KindSpec, QUEUE_LABEL, Slot},
    render::{TEMPLATE_ANNOTATION, applied},
};

/// What the layers have a say in, for one pod set.
#[derive(PartialEq)]
struct Placement {
    template: Option<String>,
    /// With every other field left empty.
    spec: PodSpec,
}

/// The update, with those of Berth's values put back that it lacks: `kubectl replace` drops all of them, and
/// `kubectl apply` those in a list. Berth's own updates mean what they leave out.
pub(super) fn with_dropped_values(kind: &KindSpec, request: &Request, old: &Value, snapshot: &Snapshot) -> Value {
    let mut object = request.object.clone();
    if let (Ok(slots), Ok(old_slots), false) =
        (kind.slots(&object, snapshot), kind.slots(old, snapshot), request.claims_to_be_berths())
    {
        applied::restore(&mut object, &slots, old, &old_slots);
    }
    object
}

/// To remove a pod set changes the placement of no other.
pub(super) fn is_placed_alike(kind: &KindSpec, new: &Value, old: &Value, snapshot: &Snapshot) -> bool {
    match (placements(kind, new, snapshot), placements(kind, old, snapshot)) {
        (Some(new), Some(old)) => new.iter().all(|(pod_set, placement)| old.get(pod_set) == Some(placement)),
        (new, old) => new.is_none() && old.is_none(),
    }
}

/// Kueue writes a flavor's labels as it resumes a workload, and takes them back while it is suspended.
pub(super) fn is_as_kueues(kind: &KindSpec, request: &Request, old: &Value, snapshot: &Snapshot) -> bool {
    let is_suspended = |object: &Value| {
        object["spec"]["suspend"] == true
            || kind.slots(object, snapshot).is_ok_and(|slots| slots.iter().any(|one| one.is_suspended))
    };
    let (was, is) = (is_suspended(old), is_suspended(&request.object));
    let is_queued = old["metadata"]["labels"][QUEUE_LABEL].is_string();
    was != is || (is && is_queued)
}

/// `None` for a workload that cannot be read.
fn placements(kind: &KindSpec, object: &Value, snapshot: &Snapshot) -> Option<BTreeMap<String, Placement>> {
    kind.slots(object, snapshot)
        .ok()?
        .iter()
        .map(|slot| Some((slot.name.clone(), Placement::of(object, slot)?)))
        .collect()
}

impl Placement {
    fn of(object: &Value, slot: &Slot) -> Option<Self> {
        let mut pod = slot.declared(object).ok()?;
        let template = pod.metadata.annotations.remove(TEMPLATE_ANNOTATION);
        let PodSpec { node_name, node_selector, tolerations, os, .. } = pod.spec;
        let mut spec = PodSpec { node_name, node_selector, tolerations, os, ..PodSpec::default() };
        spec.affinity.node_affinity.required = pod.spec.affinity.node_affinity.required;
        if template.is_some() {
            spec.resources = pod.spec.containers.into_iter().next().unwrap_or_default().resources;
            spec.priority_class_name = pod.spec.priority_class_name;
            spec.runtime_class_name = pod.spec.runtime_class_name;
        }
        Some(Self { template, spec })
    }
}
