//! The record of what Berth added to a workload, kept in an annotation so that it can be taken back.

use berth_k8s::{BadField, Requirement};
use berth_model::{
    layers::{Field, ResourceKey, Source},
    limits::{LARGEST_TEXT, beyond, mebibytes},
    quantity::Quantity,
    taints::Toleration,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    json,
    kinds::{Form, Slot, dev_workspace},
};

pub(crate) const ANNOTATION: &str = "berth.dev/applied";
/// A claim is recorded twice. The pod's entry has this field, and the container's has not.
pub(super) const CLAIM_TEMPLATE: &str = "resourceClaimTemplateName";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Applied {
    pub pod_set: String,
    pub field: Field,
    /// For node affinity, the position of the term.
    pub key: String,
    pub value: Value,
    pub source: Source,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
}

/// Where a value goes: JSON pointers from the top of the manifest.
enum Place {
    Entry {
        map: String,
        key: String,
    },
    Item {
        list: String,
    },
    /// A field that says the same in the operator's own terms.
    Spelt {
        map: String,
        key: &'static str,
        value: Value,
    },
}

pub(crate) fn recorded(object: &Value) -> Result<Vec<Applied>, BadField> {
    let text = object["metadata"]["annotations"][ANNOTATION].as_str().unwrap_or("[]");
    serde_json::from_str(text).map_err(|error| BadField {
        path: format!("metadata.annotations.{ANNOTATION}"),
        cause: format!("{error}; remove the annotation, and the values that it lists"),
    })
}

/// The bytes that the layers gave, after `more`. Each pod set gets its own copies, so this is checked as it grows.
pub(super) fn add_up(bytes: usize, more: &[Applied]) -> Result<usize, BadField> {
    let size = |one: &Applied| one.pod_set.len() + one.key.len() + one.value.to_string().len();
    check_added(bytes + more.iter().map(size).sum::<usize>()).map_err(|cause| json::bad_field("/spec", cause))
}

pub(crate) fn check_added(bytes: usize) -> Result<usize, String> {
    let fault = || format!("templates, policies and rules add {}", beyond(mebibytes(LARGEST_TEXT), "of text"));
    if bytes > LARGEST_TEXT { Err(fault()) } else { Ok(bytes) }
}

/// The recorded values that are still as Berth wrote them.
pub(super) fn held(object: &Value, slots: &[Slot]) -> Result<Vec<Applied>, BadField> {
    let mut record = recorded(object)?;
    record.retain(|applied| {
        let slot = slots.iter().find(|slot| slot.name == applied.pod_set);
        slot.and_then(|slot| applied.found(object, slot)).is_some_and(|found| applied.is_unchanged(found))
    });
    Ok(record)
}

/// Removes each recorded value that is still as Berth wrote it. One that someone has changed is theirs now.
pub(super) fn take_back(object: &mut Value, slots: &[Slot]) -> Result<(), BadField> {
    let record = recorded(object)?;
    for applied in &record {
        if let Some(slot) = slots.iter().find(|slot| slot.name == applied.pod_set) {
            let is_removed = applied.remove(object, slot).is_some();
            if is_removed && applied.field == Field::NodeAffinity {
                drop_emptied_affinity(object, slot);
            }
        }
    }
    Ok(())
}

/// Gives an edited workload each value that Berth gave `old` and the edit left out, unless it has a new record.
pub(crate) fn restore(object: &mut Value, slots: &[Slot], old: &Value, old_slots: &[Slot]) {
    let [own, old_own] = [&*object, old].map(|one| &one["metadata"]["annotations"][ANNOTATION]);
    let Some(mut given) = recorded(old).ok().filter(|_| own.is_null() || own == old_own) else { return };
    given.retain(|applied| {
        let [slot, old_slot] = [slots, old_slots].map(|all| all.iter().find(|slot| slot.name == applied.pod_set));
        let is_held = old_slot.and_then(|slot| applied.found(old, slot)).is_some_and(|one| applied.is_unchanged(one));
        if let Some(slot) = slot.filter(|slot| is_held && applied.found(object, slot).is_none()) {
            applied.write(object, slot);
        }
        is_held
    });
    if object["metadata"]["annotations"][ANNOTATION].is_null() {
        record(object, &given);
    }
}

/// A term that Berth made would match no node once it is empty.
fn drop_emptied_affinity(object: &mut Value, slot: &Slot) -> Option<Value> {
    let affinity = object.pointer_mut(&slot.spec("affinity/nodeAffinity"))?.as_object_mut()?;
    let is_emptied = affinity.get(REQUIRED)?["nodeSelectorTerms"] == json!([{ "matchExpressions": [] }]);
    is_emptied.then(|| affinity.shift_remove(REQUIRED))?
}

pub(super) fn record(object: &mut Value, applied: &[Applied]) {
    if applied.is_empty() {
        object
            .pointer_mut("/metadata/annotations")
            .and_then(Value::as_object_mut)
            .map(|all| all.shift_remove(ANNOTATION));
    } else if let Some(annotations) = json::object_at(object, "/metadata/annotations") {
        annotations.insert(ANNOTATION.to_owned(), json!(applied).to_string().into());
    }
}

impl Applied {
    pub fn write(&self, object: &mut Value, slot: &Slot) {
        let value = self.value.clone();
        if self.field == Field::NodeAffinity {
            let terms = json::list_at(object, &terms_of(slot)).filter(|terms| terms.is_empty());
            terms.into_iter().for_each(|terms| terms.push(json!({})));
        }
        match self.place(object, slot) {
            Some(Place::Entry { map, key }) => drop(json::object_at(object, &map).map(|map| map.insert(key, value))),
            Some(Place::Item { list }) => drop(json::list_at(object, &list).map(|list| {
                // A variable goes first, so that the container's own can refer to it.
                if !list.contains(&value) {
                    list.insert(if self.field == Field::Env { 0 } else { list.len() }, value);
                }
            })),
            Some(Place::Spelt { map, key, value }) => {
                json::object_at(object, &map).map(|map| map.insert(key.to_owned(), value));
            }
            None => {}
        }
    }

    /// What stands in this value's place.
    fn found<'a>(&'a self, object: &'a Value, slot: &Slot) -> Option<&'a Value> {
        match self.place(object, slot)? {
            Place::Entry { map, key } => object.pointer(&map)?.get(&key),
            Place::Item { list } => json::items(object.pointer(&list)?).iter().find(|item| self.is_unchanged(item)),
            Place::Spelt { map, key, value } => {
                Some(if *object.pointer(&map)?.get(key)? == value { &self.value } else { &Value::Null })
            }
        }
    }

    fn remove(&self, object: &mut Value, slot: &Slot) -> Option<Value> {
        match self.place(object, slot)? {
            Place::Entry { map, key } => {
                let map = object.pointer_mut(&map)?.as_object_mut()?;
                self.is_unchanged(map.get(&key)?).then(|| map.shift_remove(&key))?
            }
            Place::Item { list } => {
                let list = object.pointer_mut(&list)?.as_array_mut()?;
                list.iter().rposition(|item| self.is_unchanged(item)).map(|index| list.remove(index))
            }
            Place::Spelt { map, key, value } => {
                let map = object.pointer_mut(&map)?.as_object_mut()?;
                (*map.get(key)? == value).then(|| map.shift_remove(key))?
            }
        }
    }

    /// The API server may have spelt the value another way since.
    fn is_unchanged(&self, found: &Value) -> bool {
        fn same<T: DeserializeOwned + PartialEq>(a: &Value, b: &Value) -> bool {
            matches!((T::deserialize(a), T::deserialize(b)), (Ok(a), Ok(b)) if a == b)
        }
        match self.field {
            Field::Resources => same::<Quantity>(&self.value, found),
            Field::Tolerations => same::<Toleration>(&self.value, found),
            Field::NodeAffinity => same::<Requirement>(&self.value, found),
            _ => self.value == *found,
        }
    }

    fn place(&self, object: &Value, slot: &Slot) -> Option<Place> {
        let key = Some(self.key.clone()).filter(|_| slot.is_writable())?;
        Some(match self.field {
            Field::NodeSelector => {
                let (map, key) = slot.selector_entry(object, &key);
                Place::Entry { map, key }
            }
            Field::Labels => Place::Entry { map: slot.metadata("labels"), key },
            Field::Annotations => Place::Entry { map: slot.metadata("annotations"), key },
            Field::Classes => Place::Entry { map: slot.spec(""), key },
            Field::WorkloadLabels => Place::Entry { map: "/metadata/labels".to_owned(), key },
            Field::NodeAffinity => Place::Item { list: format!("{}/{key}/matchExpressions", terms_of(slot)) },
            Field::Tolerations => Place::Item { list: slot.spec("tolerations") },
            Field::Claims if !matches!(slot.form, Form::Template) => return None,
            Field::Claims if self.value[CLAIM_TEMPLATE].is_string() => {
                Place::Item { list: slot.spec("resourceClaims") }
            }
            Field::Claims => Place::Item { list: format!("{}/claims", slot.resources()?) },
            Field::Resources => {
                let (list, resource) = match ResourceKey::parse(&key) {
                    ResourceKey::Request(name) => ("requests", name),
                    ResourceKey::Limit(name) => ("limits", name),
                };
                let (map, key) = match &slot.form {
                    Form::Overrides { component } => dev_workspace::place_of(component.as_ref()?, list, resource),
                    Form::Spark(process) => {
                        let amount = Quantity::deserialize(&self.value).ok()?;
                        let (key, value) = process.spell(object, ResourceKey::parse(&key), amount)?;
                        return Some(Place::Spelt { map: slot.spec(""), key, value });
                    }
                    _ => (format!("{}/{list}", slot.resources()?), resource.to_owned()),
                };
                Place::Entry { map, key }
            }
            Field::Env => {
                let (container, _) = key.rsplit_once('/')?;
                [slot.spec("containers"), slot.spec("initContainers")].into_iter().find_map(|list| {
                    let index = json::items(object.pointer(&list)?).iter().position(|one| one["name"] == container)?;
                    Some(Place::Item { list: format!("{list}/{index}/env") })
                })?
            }
        })
    }
}

pub(crate) fn terms_of(slot: &Slot) -> String {
    slot.spec(&format!("affinity/nodeAffinity/{REQUIRED}/nodeSelectorTerms"))
}
