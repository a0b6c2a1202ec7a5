//! The kinds that can be queued, and where they keep their pod templates.

use k8s_openapi::api::batch;
use kube::api::ApiResource;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{condition, text};
use crate::stand_ins::{crds, ray::ClusterSpec};

pub const QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";
/// Marks a job whose templates hold what was merged into them at its start.
const STARTED: &str = "berth.dev/started-by-simulated-kueue";

pub fn kinds() -> [ApiResource; 2] {
    [ApiResource::erase::<batch::v1::Job>(&()), crds::ray("RayCluster")]
}

pub struct Job {
    pub kind: ApiResource,
    pub object: Value,
    slots: Vec<Slot>,
}

struct Slot {
    name: String,
    count: usize,
    /// A JSON pointer to the pod template.
    template: String,
}

impl Job {
    /// `None` if it is malformed.
    pub fn read(kind: &ApiResource, mut object: Value) -> Option<Self> {
        // The items of a list of a built-in kind do not name it.
        json_patch::merge(&mut object, &json!({"apiVersion": kind.api_version, "kind": kind.kind}));
        let spec = &object["spec"];
        let slot = |name: &str, count, within: &str| Slot {
            name: name.to_lowercase(),
            count,
            template: format!("/spec{within}/template"),
        };
        let slots = if kind.kind == "Job" {
            let count = [&spec["parallelism"], &spec["completions"]].into_iter().filter_map(Value::as_u64).min();
            vec![slot("main", count?.try_into().ok()?, "")]
        } else {
            let cluster = ClusterSpec::deserialize(spec).ok()?;
            let workers = cluster.worker_groups().iter().enumerate().map(|(index, group)| {
                slot(&group.group_name, group.desired_pods(), &format!("/workerGroupSpecs/{index}"))
            });
            [slot("head", 1, "/headGroupSpec")].into_iter().chain(workers).collect()
        };
        Some(Self { kind: kind.clone(), object, slots })
    }

    pub fn queue(&self) -> &str {
        text(&self.object["metadata"]["labels"][QUEUE_LABEL])
    }

    /// As a Workload lists them.
    pub fn pod_sets(&self) -> Vec<Value> {
        let template = |slot: &Slot| self.object.pointer(&slot.template);
        self.slots
            .iter()
            .map(|slot| json!({"name": slot.name, "count": slot.count, "template": template(slot)}))
            .collect()
    }

    /// Kueue's reason for a job that has ended.
    pub fn outcome(&self) -> Option<&'static str> {
        let ends = [("Complete", "Succeeded"), ("Failed", "Failed")];
        ends.into_iter().find_map(|(kind, reason)| condition(&self.object, kind).map(|_| reason))
    }

    pub fn is_suspended(&self) -> bool {
        self.object["spec"]["suspend"] == true
    }

    pub fn was_started(&self) -> bool {
        self.object["metadata"]["annotations"][STARTED] == "true"
    }

    /// While a Job has a start time, the API server lets no one change its template.
    pub fn has_start_time(&self) -> bool {
        self.object["status"]["startTime"].is_string()
    }

    pub fn suspended(&self) -> Value {
        let mut object = self.object.clone();
        json_patch::merge(&mut object, &json!({"spec": {"suspend": true}}));
        object
    }

    /// The job with the placement of these pod sets, running or not.
    pub fn placed<'a>(&self, pod_sets: impl IntoIterator<Item = &'a Value>, runs: bool) -> Value {
        let mut object = self.object.clone();
        for (slot, pod_set) in self.slots.iter().zip(pod_sets) {
            let Some(template) = object.pointer_mut(&slot.template) else { continue };
            json_patch::merge(template, &placement(&Value::Null));
            json_patch::merge(template, &placement(&pod_set["template"]));
        }
        let mark = json!({STARTED: runs.then_some("true")});
        json_patch::merge(&mut object, &json!({"metadata": {"annotations": mark}, "spec": {"suspend": !runs}}));
        object
    }
}

/// The four fields that Kueue changes, as a merge patch for a pod template.
fn placement(template: &Value) -> Value {
    let (metadata, spec) = (&template["metadata"], &template["spec"]);
    json!({
        "metadata": {"labels": metadata["labels"], "annotations": metadata["annotations"]},
        "spec": {"nodeSelector": spec["nodeSelector"], "tolerations": spec["tolerations"]},
    })
}
