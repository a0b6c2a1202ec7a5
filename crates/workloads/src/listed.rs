//! A workload as a list needs it: small enough to keep for every workload of a cluster, and without its secrets.

use berth_model::workload::WorkloadName;
use berth_placement::snapshot::Snapshot;
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    json,
    kinds::{self, Hooks, KindSpec, pod::POD},
    redaction,
    render::{KUBERAY_TEMPLATE_ANNOTATION, TEMPLATE_ANNOTATION, applied},
    running,
};

/// Beyond what the history keeps: the texts that tell a workload's pod sets, its state and its size.
const TEXTS: [&str; 16] = [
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
    "reason",
    "status",
    "submissionMode",
    "type",
    "uid",
];
/// These are kept with all that is below them.
const WHOLE: [&str; 4] = ["clusterSelector", "limits", "requests", "selector"];
const ANNOTATIONS: [&str; 4] =
    [TEMPLATE_ANNOTATION, KUBERAY_TEMPLATE_ANNOTATION, applied::ANNOTATION, running::STOPPED];

pub struct Listed {
    pub kind: KindSpec,
    pub namespace: String,
    pub name: WorkloadName,
    pub created: Option<Timestamp>,
    /// Set if it has failed, with why where that can be told to anyone.
    pub failure: Option<&'static str>,
    /// The kind of its controller.
    controller: Option<String>,
    /// Text is far smaller than parsed JSON, and a list reads only the workloads of one page.
    abridged: Box<str>,
}

impl Listed {
    /// Whether an object with a controller of this kind could have a row, whichever kinds are declared.
    pub fn may_stand_alone(kind: &KindSpec, controller: Option<&str>) -> bool {
        controller.is_none_or(|controller| kind != &POD && kinds::built_in().iter().all(|own| own.name() != controller))
    }

    /// If not, it is shown under its controller.
    pub fn stands_alone(&self, snapshot: &Snapshot) -> bool {
        self.controller.as_ref().is_none_or(|controller| !kinds::is_known(controller, snapshot))
    }

    /// `None` unless it [may stand alone](Self::may_stand_alone).
    pub fn of(kind: &KindSpec, mut stored: Value) -> Option<Self> {
        let controller = kinds::owner(&stored).map(|owner| owner.kind);
        if !Self::may_stand_alone(kind, controller.as_deref()) {
            return None;
        }
        abridge(&mut stored, kind.hooks());
        // The items of a listing may not repeat these.
        for (field, text) in [("apiVersion", &kind.resource().api_version), ("kind", &kind.resource().kind)] {
            stored.as_object_mut()?.entry(field).or_insert_with(|| text.clone().into());
        }
        Some(Self {
            kind: kind.clone(),
            namespace: json::text(&stored["metadata"]["namespace"]),
            name: kind.workload_name(&stored),
            created: running::created(&stored),
            failure: running::failure(kind, &stored),
            controller,
            abridged: stored.to_string().into(),
        })
    }

    /// False only if it cannot use a template of this name. It is far quicker than reading the object.
    pub fn mentions(&self, template: &str) -> bool {
        self.abridged.contains(&Value::from(template).to_string())
    }

    /// It has the pod sets, the state and the templates of the stored object. It must never be written back.
    pub fn object(&self) -> Value {
        serde_json::from_str(&self.abridged).unwrap_or_default()
    }
}

/// Any text could be a secret, so it goes unless its field is known.
fn abridge(value: &mut Value, kind: &dyn Hooks) {
    match value {
        Value::Object(fields) => fields.retain(|key, field| match (key.as_str(), field) {
            (key, _) if redaction::TELLING.contains(&key) || WHOLE.contains(&key) => true,
            ("annotations", Value::Object(annotations)) => {
                annotations.retain(|key, _| ANNOTATIONS.contains(&key.as_str()) || kind.reads(key));
                true
            }
            (key, Value::String(_)) if kind.reads(key) => true,
            (key, Value::Array(items)) if items.first().is_some_and(Value::is_string) && kind.reads(key) => true,
            // Its ending tells Spark the language, and the rest may be a signed address.
            ("mainApplicationFile", Value::String(file)) => file.rfind('.').is_some_and(|dot| {
                file.replace_range(..dot, "");
                file.len() <= ".py".len()
            }),
            ("env" | "envVars" | "managedFields", _) => false,
            (key, _) if redaction::FREE_FORM.contains(&key) => false,
            (key, Value::String(_)) => TEXTS.contains(&key),
            (_, field) => {
                abridge(field, kind);
                true
            }
        }),
        Value::Array(items) => {
            items.retain(|item| !item.is_string());
            items.iter_mut().for_each(|item| abridge(item, kind));
        }
        _ => {}
    }
}
