//! Making a [`Change`] to a manifest, and saying it in words.

use berth_k8s::Object;
use berth_model::{forecast::Change, quantity::Quantity, resources, words};
use berth_placement::{
    forecast::{Outlook, Terms},
    pools,
    snapshot::Snapshot,
};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    json,
    kinds::{KindSpec, Slot},
    render::{self, Rendered, Treatment, head_guards},
    template::{self, catalog},
};

/// `None` if the changes cannot be made, or leave every pod set in conflict.
pub(super) fn after(rendered: &Rendered, changes: &[Change], snapshot: &Snapshot) -> Option<(Rendered, Outlook)> {
    let (mut object, mut snapshot, mut treatment) = (rendered.object.clone(), snapshot.clone(), rendered.treatment);
    for change in changes {
        match change {
            Change::Respell { template: Some(name), from, to, .. } => {
                let mut stored = catalog::find(&rendered.namespace, name, &snapshot)?.clone();
                let mut edited = template::read(&stored).ok()?;
                let mut selector = json!(edited.node_selector);
                respell(&mut selector, from, to);
                edited.node_selector = serde_json::from_value(selector).ok()?;
                stored.data = template::written_over(&edited, &stored.metadata.namespace, &stored.data);
                snapshot = snapshot.with([Object::ConfigMap(stored.into())]);
            }
            Change::Resize => treatment = Treatment::Resized,
            _ => make(&mut object, &rendered.kind, &rendered.slots, change)?,
        }
    }
    let mut changed = render::render(&rendered.kind, object, &rendered.namespace, treatment, &snapshot).ok()?;
    // Most templates that are tried conflict with the manifest, and then no set is worth a forecast.
    if changed.pod_sets.iter().all(|set| changed.is_unmerged(&set.name)) {
        return None;
    }
    for (set, before) in changed.pod_sets.iter_mut().zip(&rendered.pod_sets) {
        // A dry run may have shown that pods which look current are not.
        set.stays.retain(|_| !before.stays.is_empty());
        // The scheduler refused the pod as it was.
        set.pod.status.conditions.clear();
        // A stored pod may stand for its peers.
        if treatment == Treatment::Stored {
            set.count = before.count;
        }
    }
    let outlook = changed.outlook_on(Terms::TRIAL, &snapshot);
    Some((changed, outlook))
}

/// `None` if the change has no place in the manifest.
pub(super) fn make(object: &mut Value, kind: &KindSpec, slots: &[Slot], change: &Change) -> Option<()> {
    let slot = |name: &String| slots.iter().find(|slot| slot.name == *name);
    match change {
        Change::Template { pod_set, name } => render::choose_template(object, slot(pod_set)?, name),
        Change::Replicas { pod_set, replicas } => {
            let patch = json_patch::Patch::deserialize(kind.scale(object, slot(pod_set)?, *replicas, &[])?).ok()?;
            json_patch::patch(object, &patch).ok()?;
        }
        Change::Request { pod_set, resource, amount } => request(object, slot(pod_set)?, resource, *amount)?,
        Change::Respell { pod_set, template: None, from, to } => {
            for field in ["nodeSelector", "affinity/nodeAffinity"] {
                let pointer = slot(pod_set)?.spec(field);
                object.pointer_mut(&pointer).into_iter().for_each(|value| respell(value, from, to));
            }
        }
        Change::Device { pod_set, from, to } => {
            for list in ["containers", "initContainers"] {
                let containers = object.pointer_mut(&slot(pod_set)?.spec(list));
                containers.into_iter().for_each(|containers| respell(containers, from, to));
            }
        }
        Change::HonorTaints { pod_set } => {
            let spreads = object.pointer_mut(&slot(pod_set)?.spec("topologySpreadConstraints"))?.as_array_mut()?;
            for spread in spreads.iter_mut().filter_map(Value::as_object_mut) {
                spread.insert("nodeTaintsPolicy".to_owned(), "Honor".into());
            }
        }
        Change::NoSurge | Change::Recreate => {
            // Only Kubernetes' own kinds have these fields.
            (!kind.resource().is_custom()).then_some(())?;
            let field = if slots.first()?.per_node.is_some() { "updateStrategy" } else { "strategy" };
            let rolling = json!({ "rollingUpdate": { "maxSurge": 0, "maxUnavailable": 1 } });
            let strategy = if *change == Change::Recreate { json!({ "type": "Recreate" }) } else { rolling };
            json::object_at(object, "/spec")?.insert(field.to_owned(), strategy);
        }
        Change::AvoidSpot { pod_set, .. } | Change::KeepNode { pod_set, .. } => {
            head_guards::write(object, slot(pod_set)?, change)?
        }
        Change::Respell { template: Some(_), .. } | Change::Resize => return None,
    }
    Some(())
}

/// A limit that stood for the request, or equalled it, comes down with it.
fn request(object: &mut Value, slot: &Slot, resource: &str, amount: Quantity) -> Option<()> {
    let size = object.pointer_mut(&slot.resources()?)?;
    let [request, limit] = ["requests", "limits"].map(|list| Quantity::deserialize(&size[list][resource]).ok());
    for (list, follows) in [("requests", request.is_some()), ("limits", limit.is_some() && request.or(limit) == limit)]
    {
        if follows {
            *size.get_mut(list)?.get_mut(resource)? = json!(amount);
        }
    }
    Some(())
}

/// Replaces a word wherever it is a whole key or a whole string.
fn respell(value: &mut Value, from: &str, to: &str) {
    match value {
        Value::String(text) if text == from => to.clone_into(text),
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, from, to)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| respell(field, from, to));
            fields.shift_remove(from).map(|moved| fields.insert(to.to_owned(), moved));
        }
        _ => {}
    }
}

pub(super) fn describe(change: &Change, rendered: &Rendered, snapshot: &Snapshot) -> String {
    let holder = || if pools::exist(snapshot) { "node or pool" } else { "node" };
    match change {
        Change::Template { pod_set, name } => {
            let template =
                catalog::find(&rendered.namespace, name, snapshot).and_then(|found| template::read(found).ok());
            let sets = rendered.pod_sets.iter().filter(|set| set.name == *pod_set);
            let asked =
                sets.flat_map(|set| set.pod.spec.containers.first()).flat_map(|it| it.resources.effective_requests());
            let size = template.map(|it| resources::describe_all(&it.following(&asked.collect()).resources));
            let size = size.unwrap_or_default();
            format!("Use the template {name} ({size}) for {pod_set}.")
        }
        Change::Replicas { pod_set, replicas } => {
            let is_below = rendered.slots.iter().any(|slot| slot.name == *pod_set && slot.fewest > *replicas);
            let minimum = if is_below { ", and lower its minReplicas to match" } else { "" };
            format!("Start with {} of {pod_set}{minimum}.", words::count(replicas, "replica"))
        }
        Change::Request { pod_set, resource, amount } => {
            format!("Ask for {} in {pod_set}.", resources::describe_alone(resource, *amount))
        }
        Change::Respell { pod_set, template: None, from, to } => {
            format!("Select {to} in {pod_set}: no {} has {from}.", holder())
        }
        Change::Respell { template: Some(name), from, to, .. } => {
            format!("Correct {from} to {to} in the template {name}: no {} has {from}.", holder())
        }
        Change::Device { pod_set, from, to } => format!("Ask for {to} in {pod_set}: no node offers {from}."),
        Change::HonorTaints { pod_set } => format!("Give the spread of {pod_set} nodeTaintsPolicy: Honor."),
        Change::NoSurge => "Roll out with maxSurge: 0 and maxUnavailable: 1, so that an old pod goes first.".to_owned(),
        Change::Recreate => "Roll out with the strategy Recreate, so that the old pods go first.".to_owned(),
        Change::Resize => "Take the template's resources in place of the manifest's.".to_owned(),
        Change::AvoidSpot { requirements, .. } => {
            format!("Keep the head off spot capacity with the node affinity {}.", requirements.iter().join(", "))
        }
        Change::KeepNode { annotations, .. } => {
            let keys = annotations.iter().map(|(key, value)| format!("{key}={value}")).join(" and ");
            format!("Keep the head's node with the annotation {keys}.")
        }
    }
}
