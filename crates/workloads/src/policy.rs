//! A namespace's placement policy: the two annotations of the DevWorkspace Operator, read as its Go decoder reads them.

use std::collections::BTreeMap;

use berth_model::{StringMap, names, taints::Toleration};
use berth_placement::api::Namespace;
use serde::{Deserialize, Deserializer, de::DeserializeOwned, de::Error as _};
use serde_json::{Map, Value};

pub const NODE_SELECTOR: &str = "controller.devfile.io/node-selector";
pub const TOLERATIONS: &str = "controller.devfile.io/pod-tolerations";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub node_selector: StringMap,
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The annotation {annotation} of namespace {namespace} is malformed: {cause}")]
pub struct MalformedPolicy {
    pub namespace: String,
    pub annotation: &'static str,
    /// With its line and column.
    pub cause: String,
}

impl Policy {
    pub fn of(namespace: &Namespace) -> Result<Self, MalformedPolicy> {
        let Selector(node_selector) = annotation(namespace, NODE_SELECTOR)?;
        let tolerations: Vec<GoToleration> = annotation(namespace, TOLERATIONS)?;
        Ok(Self { node_selector, tolerations: tolerations.into_iter().map(|GoToleration(one)| one).collect() })
    }
}

fn annotation<T: DeserializeOwned + Default>(namespace: &Namespace, key: &'static str) -> Result<T, MalformedPolicy> {
    let Some(text) = namespace.metadata.annotations.get(key).filter(|text| !text.is_empty()) else {
        return Ok(T::default());
    };
    serde_json::from_str(text).map(Option::unwrap_or_default).map_err(|error| MalformedPolicy {
        namespace: namespace.metadata.name.clone(),
        annotation: key,
        cause: error.to_string(),
    })
}

#[derive(Default)]
struct Selector(StringMap);

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::<String, Option<String>>::deserialize(deserializer)?;
        let selector: StringMap = entries.into_iter().map(|(key, value)| (key, value.unwrap_or_default())).collect();
        for (key, value) in &selector {
            let checked = names::label_key(key).and_then(|()| names::label_value(value));
            checked.map_err(|advice| D::Error::custom(format!("{key}={value} is not a label ({advice})")))?;
        }
        Ok(Self(selector))
    }
}

/// Go matches field names in any letter case.
struct GoToleration(Toleration);

impl<'de> Deserialize<'de> for GoToleration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: [&str; 5] = ["key", "operator", "value", "effect", "tolerationSeconds"];
        let known = Map::deserialize(deserializer)?.into_iter().filter_map(|(name, value)| {
            FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(&name)).map(|field| (field.to_owned(), value))
        });
        let toleration = Toleration::deserialize(Value::Object(known.collect())).map_err(D::Error::custom)?;
        toleration
            .check()
            .map_err(|advice| D::Error::custom(format!("{toleration} is not a toleration ({advice})")))?;
        Ok(Self(toleration))
    }
}
