//! What a stored workload was given, beside what it would be given today.

use berth_k8s::BadField;
use berth_model::{
    layers::{Field, Layer, Resolved, ResourceKey},
    quantity::Quantity,
    selector::Requirement,
    taints::Toleration,
    workload::DriftRow,
};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::{
    Rendered, Revision, Treatment,
    applied::{self, Applied, CLAIM_TEMPLATE},
    choose_template, render, template_of,
};
use crate::{json::text, kinds::KindSpec};

/// A stored workload without today's layers. Each value has the source that it had when it was written.
pub fn as_stored(kind: &KindSpec, object: Value, namespace: &str, snapshot: &Snapshot) -> Result<Rendered, BadField> {
    let mut rendered = render(kind, object, namespace, Treatment::AsIs, snapshot)?;
    rendered.meet_present_pods(Revision::Of(&rendered.object.clone()), snapshot);
    let record = applied::held(&rendered.object, &rendered.slots)?;
    for (slot, resolved) in rendered.slots.iter().zip(&mut rendered.resolved) {
        for applied in record.iter().filter(|applied| applied.pod_set == slot.name) {
            credit(resolved, applied);
        }
    }
    Ok(rendered)
}

/// Berth's own annotation for each template, also where the KubeRay API server chose it.
pub fn with_templates_named(kind: &KindSpec, mut object: Value, snapshot: &Snapshot) -> Value {
    for slot in kind.slots(&object, snapshot).unwrap_or_default() {
        template_of(&object, &slot).iter().for_each(|name| choose_template(&mut object, &slot, name));
    }
    object
}

/// Without the values that Berth gave it.
pub fn without_layers(kind: &KindSpec, mut object: Value, snapshot: &Snapshot) -> Value {
    let slots = kind.slots(&object, snapshot).unwrap_or_default();
    // A record that cannot be read lists nothing to take back.
    _ = applied::take_back(&mut object, &slots);
    object
}

/// The values in which `today` differs from the stored workload that it was rendered from.
pub fn drift(stored: &Value, today: &Rendered, snapshot: &Snapshot) -> Result<Vec<DriftRow>, BadField> {
    let before = applied::held(stored, &today.kind.slots(stored, snapshot)?)?;
    let after = applied::recorded(&today.object)?;
    let lacks = |others: &[Applied], one: &Applied| {
        !others.iter().any(|other| place(other) == place(one) && other.value == one.value)
    };
    let (mut gone, new): (Vec<_>, Vec<_>) = (
        before.iter().filter(|one| lacks(&after, one)).collect(),
        after.iter().filter(|one| lacks(&before, one)).collect(),
    );
    // Berth's defaults alone are no reason to touch a workload that it never saw.
    if gone.iter().chain(&new).all(|one| one.source.layer == Layer::Default) {
        return Ok(Vec::new());
    }
    let row = |about: &Applied, before: Option<&Applied>, after: Option<&Applied>| DriftRow {
        pod_set: about.pod_set.clone(),
        field: about.field,
        before: before.map(words),
        after: after.map(words),
        from: about.source.clone(),
    };
    let mut rows = Vec::new();
    for one in new {
        let replaced = gone.iter().position(|old| place(old) == place(one)).map(|index| gone.remove(index));
        rows.push(row(one, replaced, Some(one)));
    }
    rows.extend(gone.into_iter().map(|old| row(old, Some(old), None)));
    // A requirement is recorded once for each term of an affinity.
    Ok(rows
        .into_iter()
        .unique_by(|row| (row.pod_set.clone(), row.field, row.before.clone(), row.after.clone()))
        .collect())
}

fn place(applied: &Applied) -> (&str, Field, &str) {
    (&applied.pod_set, applied.field, &applied.key)
}

fn words(Applied { field, key, value, .. }: &Applied) -> String {
    let told = match field {
        Field::Tolerations => Toleration::deserialize(value).ok().map(|one| one.to_string()),
        Field::NodeAffinity => Requirement::deserialize(value).ok().map(|one| one.to_string()),
        Field::Resources => match ResourceKey::parse(key) {
            ResourceKey::Limit(name) => Some(format!("{name} limit={}", text(value))),
            ResourceKey::Request(_) => None,
        },
        Field::Env => Some(key.clone()),
        Field::Claims => Some(value[CLAIM_TEMPLATE].as_str().map_or(format!("{key} in the container"), str::to_owned)),
        _ => None,
    };
    told.unwrap_or_else(|| format!("{key}={}", text(value)))
}

fn credit(resolved: &mut Resolved, Applied { field, key, value, source, .. }: &Applied) {
    let entries = match field {
        Field::NodeSelector => &mut resolved.node_selector,
        Field::Labels => &mut resolved.labels,
        Field::Annotations => &mut resolved.annotations,
        Field::Classes => &mut resolved.classes,
        Field::WorkloadLabels => &mut resolved.workload_labels,
        Field::Resources => {
            let amount = Quantity::deserialize(value).into_iter();
            return amount.for_each(|amount| resolved.resources.set(ResourceKey::parse(key), source.gives(amount)));
        }
        Field::Tolerations => {
            let given = Toleration::deserialize(value).ok();
            let own = resolved.tolerations.iter_mut().filter(|one| Some(&one.value) == given.as_ref());
            return own.for_each(|one| one.from = source.clone());
        }
        Field::NodeAffinity => {
            let given = Requirement::deserialize(value).ok().map(|one| source.gives(one));
            let new = given.filter(|one| !resolved.node_affinity.contains(one));
            return resolved.node_affinity.extend(new);
        }
        Field::Claims => {
            let template = value[CLAIM_TEMPLATE].as_str();
            return resolved.claims.extend(template.map(|name| (key.clone(), source.gives(name.to_owned()))));
        }
        Field::Env => return,
    };
    entries.insert(key.clone(), source.gives(text(value)));
}
