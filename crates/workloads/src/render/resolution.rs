//! The layers of one pod set, merged and written into the manifest.

use std::collections::BTreeMap;

use berth_model::layers::{Conflict, Field, Layer, Resolved, Source, Sourced};
use berth_placement::{
    api::{BadField, Pod},
    layers::{self, Contribution},
};
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    TEMPLATE_ANNOTATION, Treatment,
    applied::Applied,
    contributions::{Surroundings, place, size_layer, workload_layer},
};
use crate::kinds::{Form, Slot};

pub struct Resolution {
    /// The source of what the manifest itself says.
    pub(crate) workload: Source,
    pub(crate) resolved: Resolved,
    pub(crate) conflicts: Vec<Conflict>,
    pub(super) applied: Vec<Applied>,
    revisions: BTreeMap<Source, String>,
}

impl Resolution {
    pub(super) fn new(workload: Source) -> Self {
        Self {
            workload,
            resolved: Resolved::default(),
            conflicts: Vec::new(),
            applied: Vec::new(),
            revisions: BTreeMap::new(),
        }
    }

    /// Gives the pod as it is declared afterwards.
    pub(super) fn merge(
        &mut self,
        object: &mut Value,
        slot: &Slot,
        mut pod: Pod,
        surroundings: &mut Surroundings,
    ) -> Result<Pod, BadField> {
        if let Form::Fixed { gets_policy, .. } = slot.form {
            let layers = [
                Some(workload_layer(self.workload.clone(), &pod)),
                surroundings.policy().filter(|_| gets_policy).cloned(),
            ];
            (self.resolved, self.conflicts) =
                layers::merge(&slot.name, &layers.into_iter().flatten().collect::<Vec<_>>());
            place(&mut pod, &self.resolved);
            return Ok(pod);
        }
        let chosen = pod.metadata.annotations.get(TEMPLATE_ANNOTATION).filter(|_| surroundings.treatment.has_layers());
        let template = chosen.and_then(|name| surroundings.template(name, slot));
        if let Some(template) = template.as_ref().filter(|_| surroundings.treatment == Treatment::Resized) {
            give_way(&mut pod, template);
        }
        let stored_layers = template.iter().chain(surroundings.policy());
        self.revisions = stored_layers.map(|layer| (layer.from.clone(), revision(layer))).collect();

        let own = workload_layer(self.workload.clone(), &pod);
        let default = slot
            .default_size
            .as_ref()
            .filter(|_| own.resources.is_empty() && surroundings.treatment.has_layers())
            .map(size_layer);
        let layers = [Some(own), template.or(default)].into_iter().flatten().collect();
        let (resolved, conflicts) = surroundings.merge(&slot.name, &pod, layers);
        self.add_entries(object, slot, Field::Resources, &resolved.resources);
        self.add_entries(object, slot, Field::NodeSelector, &resolved.node_selector);
        for toleration in resolved.tolerations.iter().filter(|one| one.from.layer != Layer::Workload) {
            self.add(
                object,
                slot,
                Field::Tolerations,
                &toleration.value.key,
                toleration.from.gives(json!(toleration.value)),
            );
        }
        self.add_entries(object, slot, Field::Labels, &resolved.labels);
        self.add_entries(object, slot, Field::Annotations, &resolved.annotations);
        (self.resolved, self.conflicts) = (resolved, conflicts);
        slot.declared(object)
    }

    /// Writes a value into the pod set's template, and records it.
    pub(crate) fn add(&mut self, object: &mut Value, slot: &Slot, field: Field, key: &str, value: Sourced<Value>) {
        let Sourced { value, from: source } = value;
        let revision = self.revisions.get(&source).cloned();
        let applied = Applied { pod_set: slot.name.clone(), field, key: key.to_owned(), value, source, revision };
        applied.write(object, slot);
        self.applied.push(applied);
    }

    fn add_entries<T: Serialize>(
        &mut self,
        object: &mut Value,
        slot: &Slot,
        field: Field,
        entries: &BTreeMap<String, Sourced<T>>,
    ) {
        for (key, entry) in entries.iter().filter(|(_, entry)| entry.from.layer != Layer::Workload) {
            self.add(object, slot, field, key, entry.from.gives(json!(entry.value)));
        }
    }
}

/// Forgets the pod's own amounts where they are not the template's, so that the template's are written over them.
fn give_way(pod: &mut Pod, template: &Contribution) {
    let Some(container) = pod.spec.containers.first_mut() else { return };
    for amounts in [&mut container.resources.requests, &mut container.resources.limits] {
        amounts.retain(|name, amount| template.resources.get(name).is_none_or(|wanted| wanted == amount));
    }
}

/// Names what a layer asks for. Unlike a resource version it is the same offline, and after an unrelated edit.
fn revision(layer: &Contribution) -> String {
    let content = json!([layer.resources, layer.node_selector, layer.tolerations, layer.labels, layer.annotations]);
    Sha256::digest(content.to_string()).iter().take(5).map(|byte| format!("{byte:02x}")).collect()
}
