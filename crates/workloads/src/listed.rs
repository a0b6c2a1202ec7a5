//! A workload as a list needs it: small enough to keep for every workload of a cluster, and without its secrets.

use berth_model::views::WorkloadName;
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    kinds::{self, KindSpec},
    redaction,
    render::{KUBERAY_TEMPLATE_ANNOTATION, TEMPLATE_ANNOTATION, applied},
    running,
};

/// Beyond what the history keeps: the texts that tell a workload's pod sets, its state and its size.
const TEXTS: [&str; 14] = [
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
];
/// These are kept with all that is below them.
const WHOLE: [&str; 4] = ["clusterSelector", "limits", "requests", "selector"];
const ANNOTATIONS: [&str; 3] = [TEMPLATE_ANNOTATION, KUBERAY_TEMPLATE_ANNOTATION, applied::ANNOTATION];

pub struct Listed {
    pub kind: &'static KindSpec,
    pub name: WorkloadName,
    pub created: Option<Timestamp>,
    /// Text is far smaller than parsed JSON, and a list reads only the workloads of one page.
    abridged: Box<str>,
}

impl Listed {
    /// `None` for one that another workload made, since it is shown under that.
    pub fn of(kind: &'static KindSpec, mut stored: Value) -> Option<Self> {
        if kinds::owner(&stored).is_some_and(|owner| kinds::named(&owner.kind).is_some()) {
            return None;
        }
        abridge(&mut stored);
        // The items of a listing do not repeat these.
        stored.as_object_mut()?.extend([
            ("apiVersion".to_owned(), kind.resource.api_version.into()),
            ("kind".to_owned(), kind.resource.kind.into()),
        ]);
        Some(Self {
            kind,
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
