//! From a stored workload back to a manifest.

use berth_placement::snapshot::Snapshot;
use serde_json::{Map, Value};

use crate::{
    json::{self, items, text},
    kinds::{self, Form, KindSpec, Slot},
    reading::tidy,
};

/// Tells a copy's pods from the original's, where no label of theirs holds the name.
const COPY_LABEL: &str = "berth.dev/copy";
/// Labels that hold a workload's name by custom.
const NAME_LABELS: [&str; 5] =
    ["app", "app.kubernetes.io/name", "app.kubernetes.io/instance", "job-name", "batch.kubernetes.io/job-name"];
/// How the keys begin by which a tool claims an object. It would prune a copy, or take it for the original.
const CLAIMS: [&str; 6] = [
    "argocd.argoproj.io/",
    "app.kubernetes.io/instance",
    "kustomize.toolkit.fluxcd.io/",
    "helm.toolkit.fluxcd.io/",
    "meta.helm.sh/",
    "kueue.x-k8s.io/prebuilt-workload-name",
];

/// `train-2` for `train`, and `train-3` for that.
pub fn next_name(name: &str) -> String {
    let numbered = name.rsplit_once('-').and_then(|(stem, number)| Some((stem, number.parse::<u16>().ok()?)));
    let (stem, number) = numbered.unwrap_or((name, 1));
    format!("{stem}-{}", u32::from(number) + 1)
}

/// Takes back what Kueue merged into the pod templates at the start. Its `workload` has them as they were before.
pub fn unqueued(kind: &KindSpec, mut object: Value, workload: &Value, snapshot: &Snapshot) -> Value {
    for slot in kind.slots(&object, snapshot).unwrap_or_default() {
        let Some(set) = queued_pod_set(workload, &slot) else { continue };
        for (at, part, field) in merged_by_kueue(&slot) {
            let parent = at.rsplit_once('/').and_then(|(parent, _)| object.pointer_mut(parent)?.as_object_mut());
            let Some(fields) = parent else { continue };
            match &set["template"][part][field] {
                Value::Null => fields.shift_remove(field),
                before => fields.insert(field.to_owned(), before.clone()),
            };
        }
    }
    object
}

/// The fields that Kueue adds to when it starts a workload: each as a JSON pointer, and as a pod template has it.
pub(crate) fn merged_by_kueue(slot: &Slot) -> impl Iterator<Item = (String, &'static str, &'static str)> {
    let (metadata, spec): (&[_], &[_]) = match slot.form {
        Form::Spark(_) => (&[], &["nodeSelector", "tolerations"]),
        // There it has a patch of its own.
        Form::Patch(_) => (&[], &[]),
        _ => (&["labels", "annotations"], &["nodeSelector", "tolerations", "schedulingGates"]),
    };
    let metadata = metadata.iter().map(|field| (slot.metadata(field), "metadata", *field));
    metadata.chain(spec.iter().map(|field| (slot.spec(field), "spec", *field)))
}

/// A pod set as Kueue's `workload` has it.
pub(crate) fn queued_pod_set<'a>(workload: &'a Value, slot: &Slot) -> Option<&'a Value> {
    items(&workload["spec"]["podSets"]).iter().find(|set| set["name"] == slot.name.to_lowercase())
}

/// Without what the API server and the controllers gave it.
pub fn recreatable(mut object: Value) -> Value {
    tidy::forget_server_fields(&mut object);
    tidy::remove(
        &mut object,
        "/metadata",
        &["finalizers", "deletionTimestamp", "deletionGracePeriodSeconds", "generateName"],
    );
    kinds::forget_kueues_patch(&mut object);
    if object["kind"] == "Pod" {
        tidy::remove(&mut object, "/spec", &["priority", "preemptionPolicy", "overhead", "ephemeralContainers"]);
    }
    object
}

/// The same workload under another name, with pods that can be told from the original's.
pub fn copy(mut object: Value, name: &str) -> Value {
    // A Job's own selector would match the original's pods, and Ray takes no job id twice.
    tidy::remove(&mut object, "/spec", &["manualSelector", "jobId"]);
    let mut copy = recreatable(object);
    tidy::remove(&mut copy, "/metadata", &["ownerReferences"]);
    for marks in ["/metadata/labels", "/metadata/annotations"] {
        if let Some(marks) = copy.pointer_mut(marks).and_then(Value::as_object_mut) {
            marks.retain(|key, _| !CLAIMS.iter().any(|claim| key.starts_with(claim)));
        }
    }
    let (old, selector) = (text(&copy["metadata"]["name"]), copy["spec"]["selector"].clone());
    let holds_name = |key: &str| NAME_LABELS.contains(&key) || selector["matchLabels"].get(key).is_some();
    for_labels(&mut copy, &|labels| {
        labels
            .iter_mut()
            .filter(|(key, value)| **value == old && holds_name(key))
            .for_each(|(_, value)| *value = name.into());
    });
    if selector.is_object() && selector == copy["spec"]["selector"] {
        for labels in ["/spec/selector/matchLabels", "/spec/template/metadata/labels"] {
            json::object_at(&mut copy, labels).map(|labels| labels.insert(COPY_LABEL.to_owned(), name.into()));
        }
    }
    json::object_at(&mut copy, "/metadata").map(|metadata| metadata.insert("name".to_owned(), name.into()));
    copy
}

/// Visits labels and the selectors of them, such as an anti-affinity's.
fn for_labels(value: &mut Value, visit: &impl Fn(&mut Map<String, Value>)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_labels(item, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| match (key.as_str(), field) {
            ("labels" | "matchLabels", Value::Object(labels)) => visit(labels),
            (_, field) => for_labels(field, visit),
        }),
        _ => {}
    }
}
