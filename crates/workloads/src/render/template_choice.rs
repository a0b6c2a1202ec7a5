//! The annotation by which a pod set names its compute template.

use serde_json::Value;

use super::TemplateChoice;
use crate::{
    json,
    kinds::{Role, Slot},
};

pub const TEMPLATE_ANNOTATION: &str = "berth.dev/template";
/// The KubeRay API server's annotation for the same.
pub const KUBERAY_TEMPLATE_ANNOTATION: &str = "ray.io/compute-template";

/// The compute template that a pod set was made from, by Berth or by the KubeRay API server.
pub(crate) fn template_of(object: &Value, slot: &Slot) -> Option<String> {
    let annotations = object.pointer(&slot.metadata("annotations")).filter(|_| slot.is_writable())?;
    let keys = [TEMPLATE_ANNOTATION, KUBERAY_TEMPLATE_ANNOTATION];
    keys.into_iter().find_map(|key| annotations[key].as_str()).map(str::to_owned)
}

pub(crate) fn choose_template(object: &mut Value, slot: &Slot, name: &str) {
    if !slot.is_writable() {
        return;
    }
    let annotations = json::object_at(object, &slot.metadata("annotations"));
    annotations.map(|annotations| annotations.insert(TEMPLATE_ANNOTATION.to_owned(), name.into()));
}

/// A choice that names the pod set outranks one for all.
pub(super) fn choose_among(object: &mut Value, slot: &Slot, choices: &[TemplateChoice]) {
    let applies =
        |choice: &&TemplateChoice| choice.pod_set.as_ref().map_or(slot.role != Role::Helper, |name| *name == slot.name);
    if let Some(choice) = choices.iter().filter(applies).max_by_key(|choice| choice.pod_set.is_some()) {
        choose_template(object, slot, &choice.name);
    }
}
