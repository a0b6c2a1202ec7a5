//! Pods that an operator makes from a runtime, with a few fields of the manifest laid over it.

use berth_k8s::{BadField, Container, Pod, PodSpec};
use berth_model::StringMap;
use serde_json::{Value, json};

use super::Slot;
use crate::json;

#[derive(Clone, Debug, Default)]
pub struct Patch {
    /// The pod without the patch. Its first container is the one that the size is for.
    pub(super) base: Pod,
    /// The name of what that comes from.
    pub(super) runtime: String,
    /// What the manifest's other patches have given the node selector of `base`.
    pub(super) own_selector: StringMap,
    /// Whether the pod's fields stand in the slot's template itself, and not in a `spec` below it.
    pub(super) is_inline: bool,
    /// A JSON pointer to the size.
    pub(super) resources_at: Option<String>,
    /// Whether a size takes the place of the whole of the runtime's, and not only of the amounts that it names.
    pub(super) replaces_size: bool,
}

impl Patch {
    /// The patch itself, as a pod of one container.
    pub(super) fn own(&self, slot: &Slot, object: &Value) -> Result<Pod, BadField> {
        let PodSpec { node_selector, affinity, tolerations, priority_class_name, runtime_class_name, .. } =
            json::read_at(object, &slot.spec(""))?;
        let node_selector = self.own_selector.clone().into_iter().chain(node_selector).collect();
        let resources = self.resources_at.as_ref().map(|at| json::read_at(object, at)).transpose()?;
        let containers = vec![Container { resources: resources.unwrap_or_default(), ..Container::default() }];
        let mut pod = Pod::default();
        pod.spec = PodSpec {
            node_selector,
            affinity,
            tolerations,
            priority_class_name,
            runtime_class_name,
            containers,
            ..pod.spec
        };
        pod.metadata.labels = json::read_at(object, &slot.metadata("labels"))?;
        pod.metadata.annotations = json::read_at(object, &slot.metadata("annotations"))?;
        Ok(pod)
    }

    pub(super) fn apply(&self, mut own: Pod) -> Result<Pod, BadField> {
        let size = own.spec.containers.pop().unwrap_or_default();
        let mut pod = overlay(&self.base, own)?;
        if let Some(main) = pod.spec.containers.first_mut().filter(|_| !size.resources.is_empty()) {
            if self.replaces_size {
                main.resources = size.resources;
            } else {
                resize(main, size);
            }
        }
        Ok(pod)
    }
}

/// A strategic merge: maps merge by key, and a list of tolerations or terms replaces the other. The containers, volumes
/// and gates of `over` are added.
pub(super) fn overlay(base: &Pod, mut over: Pod) -> Result<Pod, BadField> {
    fn joined<T: Clone>(base: &[T], over: &mut Vec<T>, name: fn(&T) -> &String) {
        let kept: Vec<_> = base.iter().filter(|one| over.iter().all(|it| name(it) != name(one))).cloned().collect();
        over.splice(..0, kept);
    }
    joined(&base.spec.containers, &mut over.spec.containers, |container| &container.name);
    joined(&base.spec.volumes, &mut over.spec.volumes, |volume| &volume.name);
    joined(&base.spec.scheduling_gates, &mut over.spec.scheduling_gates, |gate| &gate.name);
    let mut pod = json!(base);
    json_patch::merge(&mut pod, &json!(over));
    berth_k8s::read(pod)
}

/// Gives a container the amounts that another names.
pub(super) fn resize(container: &mut Container, other: Container) {
    container.resources.requests.extend(other.resources.requests);
    container.resources.limits.extend(other.resources.limits);
}

/// Puts the container of this name first. `false` if there is none.
pub(super) fn lead_with(containers: &mut [Container], name: &str) -> bool {
    containers
        .iter()
        .position(|container| container.name == name)
        .map(|main| containers[..=main].rotate_right(1))
        .is_some()
}
