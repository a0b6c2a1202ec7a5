//! One pod of each set, for a dry run.

use berth_placement::api::{self, BadField};
use serde_json::{Value, json};

use super::Rendered;
use crate::{json, kinds::Form};

impl Rendered {
    /// The pod that a set's controller would send, less the containers that it would add: those could only be
    /// guessed at, and a guess might be what a policy refuses.
    pub fn trial_pod(&self, set: usize) -> Option<Value> {
        let (slot, pod) = (self.slots.get(set)?, &self.pod_sets.get(set)?.pod);
        let template = self.object.pointer(&slot.template).filter(|_| matches!(slot.form, Form::Template))?;
        let mut spec = template["spec"].clone();
        for volume in &slot.extra_volumes {
            let volumes = json::list_at(&mut spec, "/volumes")?;
            volumes.retain(|own| own["name"] != volume.name);
            volumes.push(json!({ "name": volume.name, "emptyDir": {} }));
        }
        Some(json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "generateName": "berth-dry-run-",
                "namespace": self.namespace,
                "labels": pod.metadata.labels,
                "annotations": template["metadata"]["annotations"],
            },
            "spec": spec,
        }))
    }

    /// From here on, a set is judged by the pod that came back from its dry run: webhooks may have changed it.
    pub fn adopt(&mut self, set: usize, admitted: Value) -> Result<(), BadField> {
        if let Some((slot, pod_set)) = self.slots.get(set).zip(self.pod_sets.get_mut(set)) {
            pod_set.pod = slot.pod(api::read(admitted)?, &self.namespace);
            self.queued.iter().for_each(|queued| queued.start(set, &mut pod_set.pod));
        }
        Ok(())
    }
}
