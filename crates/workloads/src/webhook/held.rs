//! A workload that cannot simply be given the layers: its owner would write it back, or most of it is immutable.
//!
//! Its pods get the layers instead. But they pass as they are if they name a node, or if no node matches their selector
//! and the layers' together. So a pod set that begins to choose nodes itself gets the layers' selector, and no more.

use berth_model::{
    StringMap,
    layers::{Layer, Resolved, Source},
};
use serde_json::Value;

use crate::{
    json,
    kinds::Slot,
    render::{Rendered, applied},
};

/// `rendered` is `object` with the layers, and has no conflict.
pub(super) fn confined(mut object: Value, old: Option<&Value>, rendered: &Rendered) -> Value {
    for (slot, resolved) in rendered.slots.iter().zip(&rendered.resolved).filter(|(slot, _)| slot.is_writable()) {
        // A patch that rendering added has no place in the object as it was sent.
        let own =
            choice(&object, slot).filter(|_| slot.runtime().is_none() || object.pointer(&slot.template).is_some());
        if own.is_some() && own != old.and_then(|old| choice(old, slot)) {
            add_selector(&mut object, slot, resolved);
        }
    }
    object
}

/// Writes what the policy and the rules give of the node selector.
pub(super) fn add_selector(object: &mut Value, slot: &Slot, resolved: &Resolved) {
    let is_imposed =
        |from: &Source| matches!(from.layer, Layer::Namespace | Layer::Check) && from.at_admission.is_none();
    for (key, one) in resolved.node_selector.iter().filter(|(_, one)| is_imposed(&one.from)) {
        let (selector, key) = slot.selector_entry(object, key);
        json::object_at(object, &selector).map(|selector| selector.insert(key, one.value.as_str().into()));
    }
}

/// Anyone can write the record of what Berth added. Believing it is safe only where those values are then taken back.
pub(super) fn without_record(mut object: Value) -> Value {
    let annotations = object.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut);
    annotations.map(|annotations| annotations.shift_remove(applied::ANNOTATION));
    object
}

/// `None` if the pod set leaves the nodes open.
fn choice(object: &Value, slot: &Slot) -> Option<(StringMap, String)> {
    let spec = slot.declared(object).ok()?.spec;
    (!spec.node_selector.is_empty() || !spec.node_name.is_empty()).then_some((spec.node_selector, spec.node_name))
}
