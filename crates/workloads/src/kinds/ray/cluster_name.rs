//! `RAY_CLUSTER_NAME`, exactly once in every container.
//!
//! The operator appends it to the Ray container and the autoscaler without looking for an earlier entry, and gives it
//! to no other. Berth gives it to the others, from the pod's label, so that it is right in pods made later too.

use berth_model::layers::{Layer, Source};
use serde_json::Value;

use super::groups::{AUTOSCALER, CLUSTER_LABEL};
use crate::{
    json,
    kinds::{Slot, Variable},
};

/// `spec` is a JSON pointer to the cluster's spec.
pub(super) fn variables(object: &Value, spec: &str, slot: &Slot) -> Vec<Variable> {
    let operator = Source::new(Layer::Operator, "kuberay");
    let variable = |container: String, at: &str, from: Source| Variable {
        container,
        env_at: format!("{at}/env"),
        name: "RAY_CLUSTER_NAME",
        value: slot.default_labels.get(CLUSTER_LABEL).cloned().unwrap_or_default(),
        field_path: format!("metadata.labels['{CLUSTER_LABEL}']"),
        from,
    };
    let mut all = Vec::new();
    for list in ["containers", "initContainers"] {
        let pointer = format!("{}/spec/{list}", slot.template);
        for (index, container) in object.pointer(&pointer).map_or(&[][..], json::items).iter().enumerate() {
            let from = if all.is_empty() { operator.clone() } else { Source::berth() };
            all.push(variable(json::text(&container["name"]), &format!("{pointer}/{index}"), from));
        }
    }
    if slot.extra_containers.iter().any(|container| container.name == AUTOSCALER) {
        all.push(variable(AUTOSCALER.to_owned(), &format!("{spec}/autoscalerOptions"), operator));
    }
    all
}
