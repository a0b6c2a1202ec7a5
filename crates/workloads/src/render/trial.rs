//! One pod of each set, for a dry run.

use berth_k8s::{BadField, Pod};
use berth_model::forecast::Code;
use serde_json::{Value, json};

use super::Rendered;
use crate::{json, kinds::Form};

/// A controller that does not exist yet has none.
const NO_UID: &str = "00000000-0000-0000-0000-000000000000";

impl Rendered {
    /// The pod that a set's controller would send, less the containers that it would add: those could only be
    /// guessed at, and a guess might be what a policy refuses.
    pub fn trial_pod(&self, set: usize) -> Option<Value> {
        let (slot, pod) = (self.slots.get(set)?, &self.pod_sets.get(set)?.pod);
        let template = self.object.pointer(&slot.template).filter(|_| matches!(slot.form, Form::Template))?;
        let mut spec = template["spec"].clone();
        for volume in &slot.supplied_volumes {
            let volumes = json::list_at(&mut spec, "/volumes")?;
            volumes.retain(|own| own["name"] != volume["name"]);
            volumes.push(volume.clone());
        }
        if !pod.spec.priority_class_name.is_empty() {
            spec.as_object_mut()?.insert("priorityClassName".to_owned(), pod.spec.priority_class_name.as_str().into());
        }
        let name = &self.workload.name;
        let owner = slot.owner.map(|owner| {
            json!([{
                "apiVersion": owner.api_version, "kind": owner.kind, "name": name, "uid": NO_UID, "controller": true,
            }])
        });
        Some(json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "generateName": format!("{name}-"),
                "namespace": self.namespace,
                "labels": pod.metadata.labels,
                "annotations": self.object.pointer(&slot.metadata("annotations")),
                "ownerReferences": owner.unwrap_or_else(|| template["metadata"]["ownerReferences"].clone()),
            },
            "spec": spec,
        }))
    }

    /// A dry run has answered for the object, or for the pod of one set. Berth's own reading of the rules gives way.
    pub fn defer_to_dry_run(&mut self, set: Option<usize>) {
        let name = set.and_then(|set| self.pod_sets.get(set)).map(|set| &set.name);
        let is_presumed =
            |code| matches!(code, Code::InvalidObject | Code::InvalidPod | Code::PodSecurity | Code::ObjectQuota);
        self.rejections.retain(|one| !(is_presumed(one.code) && one.pod_set.as_ref() == name));
    }

    /// From here on, a set is judged by the pod that came back from its dry run: webhooks may have changed it.
    pub fn adopt(&mut self, set: usize, admitted: Value) -> Result<(), BadField> {
        if let Some((slot, pod_set)) = self.slots.get(set).zip(self.pod_sets.get_mut(set)) {
            let mut pod: Pod = berth_k8s::read(admitted)?;
            // Their claims are made only with the workload.
            pod.spec.volumes.retain(|own| slot.supplied_volumes.iter().all(|volume| volume["name"] != own.name));
            pod.metadata.owner_references.clear();
            let is_imposed = |(key, _): &(String, String)| !pod_set.pod.spec.node_selector.contains_key(key);
            pod_set.imposed_selector = pod.spec.node_selector.clone().into_iter().filter(is_imposed).collect();
            pod_set.is_admitted = true;
            pod_set.pod = slot.pod(pod, &self.namespace);
            self.queued.iter().for_each(|queued| queued.start(set, &mut pod_set.pod));
        }
        Ok(())
    }
}
