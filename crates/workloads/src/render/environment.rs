//! The environment variables that a kind's containers must have exactly once.

use berth_model::layers::{Conflict, Field, Layer};
use serde_json::{Value, json};

use super::resolution::Resolution;
use crate::{
    json,
    kinds::{Slot, Variable},
};

impl Resolution {
    pub(super) fn provide(&mut self, object: &mut Value, slot: &Slot, variable: Variable) {
        let Variable { container, env_at, name, value, field_path, mut from } = variable;
        let key = format!("{container}/{name}");
        let entries = object.pointer(&env_at).map_or(&[][..], json::items);
        let is_appended = from.layer == Layer::Operator;
        let agrees = |own: &Value| own["value"] == value || own["valueFrom"]["fieldRef"]["fieldPath"] == field_path;
        let refers = |one: &Value| one["value"].as_str().is_some_and(|text| text.contains(&format!("$({name})")));
        match entries.iter().enumerate().find(|(_, entry)| entry["name"] == name) {
            None if is_appended => {}
            None => {
                let entry = json!({ "name": name, "valueFrom": { "fieldRef": { "fieldPath": field_path } } });
                self.add(object, slot, Field::Env, &key, from.gives(entry));
            }
            Some((_, own)) if !agrees(own) => {
                let theirs = own["value"].as_str().unwrap_or("from another field").to_owned();
                let values = vec![self.workload.gives(theirs), from.gives(value.clone())];
                let pod_set = slot.name.clone();
                self.conflicts.push(Conflict { pod_set, field: Field::Env, key: key.clone(), values });
            }
            // A `$(…)` only sees earlier entries, so a copy that others refer to has to stay.
            Some((index, _)) if is_appended && !entries.iter().any(refers) => {
                json::list_at(object, &env_at).map(|entries| entries.remove(index));
            }
            Some(_) => from = self.workload.clone(),
        }
        self.resolved.env.insert(key, from.gives(value));
    }
}
