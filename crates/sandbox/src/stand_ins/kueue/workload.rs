//! A job's place in a queue.

use serde_json::{Value, json};

use super::{amounts, condition, items, job::Job, name, text};
use crate::{objects::SIMULATED, stand_ins::crds::kueue};

pub struct Workload(pub Value);

impl Workload {
    pub fn of(job: &Job) -> Self {
        let (kind, uid) = (&job.kind, text(&job.object["metadata"]["uid"]));
        Self(json!({
            "apiVersion": kueue("Workload").api_version,
            "kind": "Workload",
            "metadata": {
                "name": format!("{}-{}-{uid:.5}", kind.kind.to_lowercase(), name(&job.object)),
                "labels": {SIMULATED: "true", "kueue.x-k8s.io/job-uid": uid},
                "ownerReferences": [{
                    "apiVersion": kind.api_version,
                    "kind": kind.kind,
                    "name": name(&job.object),
                    "uid": uid,
                    "controller": true,
                }],
            },
            "spec": {"active": true, "queueName": job.queue(), "podSets": job.pod_sets()},
        }))
    }

    pub fn is_of(&self, job: &Job) -> bool {
        items(&self.0["metadata"]["ownerReferences"]).any(|owner| owner["uid"] == job.object["metadata"]["uid"])
    }

    /// Whether the job still asks for what it did when it was queued.
    pub fn describes(&self, job: &Job) -> bool {
        let gist = |pod_set: &Value| {
            let selector = pod_set["template"]["spec"]["nodeSelector"].as_object().cloned().unwrap_or_default();
            (pod_set["name"].clone(), amounts::requested(pod_set), selector)
        };
        self.0["spec"]["queueName"] == job.queue() && self.pod_sets().map(gist).eq(job.pod_sets().iter().map(gist))
    }

    pub fn is_in(&self, local_queue: &Value) -> bool {
        self.0["metadata"]["namespace"] == local_queue["metadata"]["namespace"]
            && self.0["spec"]["queueName"] == name(local_queue)
    }

    pub fn is(&self, kind: &str) -> bool {
        condition(&self.0, kind).is_some()
    }

    pub fn is_active(&self) -> bool {
        self.0["spec"]["active"] != false
    }

    pub fn holds_quota(&self) -> bool {
        self.is("QuotaReserved") && !self.is("Finished")
    }

    pub fn is_pending(&self) -> bool {
        self.is_active() && !self.is("QuotaReserved") && !self.is("Finished")
    }

    pub fn pod_sets(&self) -> impl Iterator<Item = &Value> {
        items(&self.0["spec"]["podSets"])
    }

    pub fn assignments(&self) -> impl Iterator<Item = &Value> {
        items(&self.0["status"]["admission"]["podSetAssignments"])
    }

    pub fn checks(&self) -> impl Iterator<Item = &Value> {
        items(&self.0["status"]["admissionChecks"])
    }
}
