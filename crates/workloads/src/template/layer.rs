//! What a template asks of a pod.

use berth_k8s::{Pod, devices::PodClaim, kueue::REQUIRED_TOPOLOGY};
use berth_model::{
    StringMap,
    layers::{Layer, Source},
    template::Template,
};
use berth_placement::layers::Contribution;

use super::sizing;
use crate::kinds::QUEUE_LABEL;

pub(crate) const PRIORITY_CLASS: &str = "priorityClassName";
pub(crate) const RUNTIME_CLASS: &str = "runtimeClassName";
/// The name of a template's entry among a pod's claims.
pub(crate) const CLAIM: &str = "accelerator";

pub(crate) fn template_layer(template: &Template, pod: &Pod) -> Contribution {
    let own = pod.spec.containers.first().map(|container| container.resources.clone()).unwrap_or_default();
    let size = sizing::asked_by(template, &own);
    let is_twin = |own: &PodClaim| own.name != CLAIM && own.resource_claim_template_name == template.claim_template;
    let has_claim = pod.spec.resource_claims.iter().any(is_twin);
    Contribution {
        from: Source::new(Layer::Template, &template.name),
        revision: None,
        node_selector: template.node_selector.clone(),
        node_affinity: template.node_affinity.0.clone(),
        tolerations: template.tolerations.clone(),
        resources: size,
        labels: template.labels.clone(),
        annotations: template
            .annotations
            .clone()
            .into_iter()
            .chain(named([(REQUIRED_TOPOLOGY, &template.topology)]))
            .collect(),
        classes: named([(PRIORITY_CLASS, &template.priority_class), (RUNTIME_CLASS, &template.runtime_class)]),
        claims: if has_claim { StringMap::new() } else { named([(CLAIM, &template.claim_template)]) },
        workload_labels: named([(QUEUE_LABEL, &template.queue)]),
    }
}

/// An empty name means none.
pub(crate) fn named<const N: usize>(names: [(&str, &String); N]) -> StringMap {
    names.into_iter().filter(|(_, name)| !name.is_empty()).map(|(key, name)| (key.to_owned(), name.clone())).collect()
}
