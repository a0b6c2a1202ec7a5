//! Whether a stored workload has what its templates would give it today.

use berth_model::{
    layers::{Field, Layer},
    workload::Standing,
};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde_json::Value;

use super::{Treatment, applied, render, template_of, with_templates_named};
use crate::{
    kinds::KindSpec,
    template::{self, catalog},
};

pub struct TemplateUse {
    pub pod_set: String,
    pub template: String,
    pub standing: Standing,
}

/// Values are compared, and not revisions: a new description outdates nothing, and KubeRay's clusters have no record.
pub fn template_uses(kind: &KindSpec, object: &Value, namespace: &str, snapshot: &Snapshot) -> Vec<TemplateUse> {
    let slots = kind.slots(object, snapshot).unwrap_or_default();
    let chosen = slots.iter().filter_map(|slot| Some((slot, template_of(object, slot)?))).collect_vec();
    if chosen.is_empty() {
        return Vec::new();
    }
    let today =
        render(kind, with_templates_named(kind, object.clone(), snapshot), namespace, Treatment::Layered, snapshot)
            .ok();
    let uses = chosen.into_iter().map(|(slot, name)| {
        let is_current = today.as_ref().is_some_and(|today| {
            let mut conflicts = today.conflicts.iter().filter(|conflict| conflict.pod_set == slot.name);
            let is_at_odds = conflicts.any(|conflict| {
                [Layer::Workload, Layer::Template]
                    .iter()
                    .all(|layer| conflict.values.iter().any(|one| one.from.layer == *layer))
            });
            !is_at_odds && given(object, &slot.name) == given(&today.object, &slot.name)
        });
        let standing = match catalog::find(namespace, &name, snapshot).map(template::read) {
            Some(Ok(_)) if is_current => Standing::Current,
            Some(Ok(_)) => Standing::Outdated,
            _ => Standing::Gone,
        };
        TemplateUse { pod_set: slot.name.clone(), template: name, standing }
    });
    uses.collect()
}

/// What the record says that a template gave a pod set.
fn given(object: &Value, pod_set: &str) -> Vec<(Field, String, String)> {
    let record = applied::recorded(object).unwrap_or_default().into_iter();
    let own = record.filter(|one| one.pod_set == pod_set && one.source.layer == Layer::Template);
    own.map(|one| (one.field, one.key, one.value.to_string())).sorted().collect()
}
