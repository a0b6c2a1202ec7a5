use std::collections::BTreeMap;

use berth_model::StringMap;
use berth_workloads::json::{omit_empty, text};
use serde_json::{Value, json};

use crate::proto::{messages, proto_enums};

proto_enums! {
    enum Source { ConfigMap = "CONFIGMAP", Secret = "SECRET", ResourceField = "RESOURCEFIELD", Field = "FIELD" }
}

messages! {
    pub struct Environment {
        #[schema(inline)]
        pub values: StringMap,
        pub values_from: BTreeMap<String, ValueFrom>,
    }

    pub struct ValueFrom {
        pub source: Source,
        pub name: String,
        pub key: String,
    }
}

impl Source {
    /// Its field in a `valueFrom`, and the fields within that which hold the name and the key.
    fn fields(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::ConfigMap => ("configMapKeyRef", "name", "key"),
            Self::Secret => ("secretKeyRef", "name", "key"),
            Self::ResourceField => ("resourceFieldRef", "containerName", "resource"),
            Self::Field => ("fieldRef", "", "fieldPath"),
        }
    }
}

impl Environment {
    /// As entries of a container's `env`.
    pub fn entries(&self) -> impl Iterator<Item = Value> {
        let plain = self.values.iter().map(|(name, value)| json!({ "name": name, "value": value }));
        plain.chain(self.values_from.iter().map(|(variable, from)| from.entry(variable)))
    }

    pub fn read<'a>(entries: impl Iterator<Item = &'a Value>) -> Self {
        let mut environment = Self::default();
        for entry in entries {
            let variable = text(&entry["name"]);
            match ValueFrom::read(&entry["valueFrom"]) {
                Some(from) => drop(environment.values_from.insert(variable, from)),
                None => drop(environment.values.insert(variable, text(&entry["value"]))),
            }
        }
        environment
    }
}

impl ValueFrom {
    pub fn entry(&self, variable: &str) -> Value {
        let (field, name, key) = self.source.fields();
        let name_value = if name.is_empty() { "" } else { &self.name };
        json!({ "name": variable, "valueFrom": { field: omit_empty(json!({ name: name_value, key: self.key })) } })
    }

    fn read(value_from: &Value) -> Option<Self> {
        Source::ALL.iter().find_map(|&source| {
            let (field, name, key) = source.fields();
            value_from.get(field).map(|found| Self { source, name: text(&found[name]), key: text(&found[key]) })
        })
    }
}
