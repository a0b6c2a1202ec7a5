//! `RAY_CLUSTER_NAME`, exactly once in every container.
//!
//! The operator appends it to the Ray container and the autoscaler without looking for an earlier entry, and gives it
//! to no other. Berth gives it to the others, from the pod's label, so that it is right in pods made later too.

use berth_model::layers::{Conflict, Field, Layer, Source};
use serde_json::{Value, json};

use super::groups::{AUTOSCALER, CLUSTER_LABEL};
use crate::{json, kinds::Slot, render::Resolution};

const VARIABLE: &str = "RAY_CLUSTER_NAME";

/// `spec` is a JSON pointer to the cluster's spec.
pub(super) fn provide(object: &mut Value, spec: &str, slot: &Slot, resolution: &mut Resolution) {
    let cluster = slot.default_labels.get(CLUSTER_LABEL).map_or("", String::as_str);
    for (name, pointer, setter) in containers(object, spec, slot) {
        let key = format!("{name}/{VARIABLE}");
        let env = format!("{pointer}/env");
        let entries = object.pointer(&env).map_or(&[][..], json::items);
        let own = entries.iter().position(|entry| entry["name"] == VARIABLE);
        let mut from = setter.clone();
        match own.map(|index| (index, &entries[index])) {
            None if setter.layer == Layer::Operator => {}
            None => resolution.add(object, slot, Field::Env, &key, setter.gives(entry())),
            Some((_, own)) if !names_cluster(own, cluster) => {
                let theirs = own["value"].as_str().unwrap_or("from another field").to_owned();
                let values = vec![resolution.workload.gives(theirs), setter.gives(cluster.to_owned())];
                resolution.conflicts.push(Conflict {
                    pod_set: slot.name.clone(),
                    field: Field::Env,
                    key: key.clone(),
                    values,
                });
            }
            // A `$(…)` only sees earlier entries, so a copy that others refer to has to stay.
            Some((index, _)) if setter.layer == Layer::Operator && !entries.iter().any(refers_to_variable) => {
                json::list_at(object, &env).map(|entries| entries.remove(index));
            }
            Some(_) => from = resolution.workload.clone(),
        }
        resolution.resolved.env.insert(key, from.gives(cluster.to_owned()));
    }
}

/// Each container's name, where its `env` is declared, and who sets the variable in it.
fn containers(object: &Value, spec: &str, slot: &Slot) -> Vec<(String, String, Source)> {
    let operator = Source::new(Layer::Operator, "kuberay");
    let mut found = Vec::new();
    for list in ["containers", "initContainers"] {
        let pointer = format!("{}/spec/{list}", slot.template);
        for (index, container) in object.pointer(&pointer).map_or(&[][..], json::items).iter().enumerate() {
            let setter = if found.is_empty() { operator.clone() } else { Source::berth() };
            found.push((json::text(&container["name"]), format!("{pointer}/{index}"), setter));
        }
    }
    if slot.extra_containers.iter().any(|container| container.name == AUTOSCALER) {
        found.push((AUTOSCALER.to_owned(), format!("{spec}/autoscalerOptions"), operator));
    }
    found
}

fn entry() -> Value {
    json!({ "name": VARIABLE, "valueFrom": { "fieldRef": { "fieldPath": format!("metadata.labels['{CLUSTER_LABEL}']") } } })
}

fn names_cluster(own: &Value, cluster: &str) -> bool {
    const FIELD: &str = "/valueFrom/fieldRef/fieldPath";
    own["value"] == cluster || own.pointer(FIELD) == entry().pointer(FIELD)
}

fn refers_to_variable(entry: &Value) -> bool {
    entry["value"].as_str().is_some_and(|value| value.contains(&format!("$({VARIABLE})")))
}
