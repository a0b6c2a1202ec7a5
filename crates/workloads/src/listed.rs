//! A workload as a list needs it: small enough to keep for every workload of a cluster, and without its secrets.

use berth_model::workload::WorkloadName;
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    json,
    kinds::{self, KindSpec, pod::POD},
    redaction,
    render::{KUBERAY_TEMPLATE_ANNOTATION, TEMPLATE_ANNOTATION, applied},
    running,
};

/// Beyond what the history keeps: the texts that tell a workload's pod sets, its state and its size.
const TEXTS: [&str; 15] = [
    "completionMode",
    "controller.devfile.io/storage-type",
    "cpuLimit",
    "cpuRequest",
    "creationTimestamp",
    "deletionTimestamp",
    "globalCIDR",
    "jobDeploymentStatus",
    "memoryLimit",
    "memoryRequest",
    "phase",
    "status",
    "submissionMode",
    "type",
    "uid",
];
/// These are kept with all that is below them.
const WHOLE: [&str; 4] = ["clusterSelector", "limits", "requests", "selector"];
const ANNOTATIONS: [&str; 3] = [TEMPLATE_ANNOTATION, KUBERAY_TEMPLATE_ANNOTATION, applied::ANNOTATION];

pub struct Listed {
    pub kind: &'static KindSpec,
    pub namespace: String,
    pub name: WorkloadName,
    pub created: Option<Timestamp>,
    /// Text is far smaller than parsed JSON, and a list reads only the workloads of one page.
    abridged: Box<str>,
}

impl Listed {
    /// Whether an object with a controller of this kind has a row. If not, it is shown under that controller.
    pub fn stands_alone(kind: &KindSpec, controller: Option<&str>) -> bool {
        controller.is_none_or(|controller| kind != &POD && kinds::named(controller).is_none())
    }

    /// `None` unless it [stands alone](Self::stands_alone).
    pub fn of(kind: &'static KindSpec, mut stored: Value) -> Option<Self> {
        if !Self::stands_alone(kind, kinds::owner(&stored).as_ref().map(|owner| owner.kind.as_str())) {
            return None;
        }
        abridge(&mut stored);
        // The items of a listing do not repeat these.
        stored.as_object_mut()?.extend([
            ("apiVersion".to_owned(), kind.resource.api_version.clone().into()),
            ("kind".to_owned(), kind.resource.kind.clone().into()),
        ]);
        Some(Self {
            kind,
            namespace: json::text(&stored["metadata"]["namespace"]),
            name: kind.workload_name(&stored),
            created: running::created(&stored),
            abridged: stored.to_string().into(),
        })
    }

    /// It has the pod sets, the state and the templates of the stored object. It must never be written back.
    pub fn object(&self) -> Value {
        serde_json::from_str(&self.abridged).unwrap_or_default()
    }
}

/// Any text could be a secret, so it goes unless its field is known.
fn abridge(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| match (key.as_str(), field) {
            (key, _) if redaction::TELLING.contains(&key) || WHOLE.contains(&key) => true,
            ("annotations", Value::Object(annotations)) => {
                annotations.retain(|key, _| ANNOTATIONS.contains(&key.as_str()));
                true
            }
            ("env" | "managedFields", _) => false,
            (key, _) if redaction::FREE_FORM.contains(&key) => false,
            (key, Value::String(_)) => TEXTS.contains(&key),
            (_, field) => {
                abridge(field);
                true
            }
        }),
        Value::Array(items) => {
            items.retain(|item| !item.is_string());
            items.iter_mut().for_each(abridge);
        }
        _ => {}
    }
}
