//! What built-in admission gives a bare pod before the webhook is called. It runs again after a change.

use berth_k8s::PriorityClass;
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use crate::render::TEMPLATE_ANNOTATION;

/// Like `LimitRanger plugin set: cpu, memory request for container main; cpu limit for container main`.
const LIMIT_RANGER: &str = "kubernetes.io/limit-ranger";

/// Takes the cluster's defaults off a pod that names a template, so that they are no conflict with it.
pub(super) fn without_defaults(sent: &Value, snapshot: &Snapshot) -> Value {
    let (mut pod, annotations) = (sent.clone(), &sent["metadata"]["annotations"]);
    if !annotations[TEMPLATE_ANNOTATION].is_string() {
        return pod;
    }
    let first = sent["spec"]["containers"][0]["name"].as_str().unwrap_or_default();
    let notes = annotations[LIMIT_RANGER].as_str().and_then(|notes| notes.strip_prefix("LimitRanger plugin set: "));
    for note in notes.into_iter().flat_map(|notes| notes.split("; ")) {
        let note = note.strip_suffix(&format!(" for container {first}")).and_then(|note| note.rsplit_once(' '));
        let Some((names, sort)) = note else { continue };
        remove(&mut pod, &format!("/spec/containers/0/resources/{sort}s"), names.split(", "));
    }
    let class = sent["spec"]["priorityClassName"].as_str().and_then(|name| snapshot.named::<PriorityClass>(name));
    if class.is_some_and(|class| class.global_default) {
        remove(&mut pod, "/spec", ["priorityClassName"]);
    }
    pod
}

/// The Priority plugin has filled these in for the old class, and refuses values that do not match the new one.
pub(super) fn forget_stale_priority(pod: &mut Value, sent: &Value) {
    if pod["spec"]["priorityClassName"] != sent["spec"]["priorityClassName"] {
        remove(pod, "/spec", ["priority", "preemptionPolicy"]);
    }
}

fn remove<'a>(pod: &mut Value, at: &str, keys: impl IntoIterator<Item = &'a str>) {
    if let Some(fields) = pod.pointer_mut(at).and_then(Value::as_object_mut) {
        keys.into_iter().for_each(|key| _ = fields.shift_remove(key));
    }
}
