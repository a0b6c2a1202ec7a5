//! A namespace's placement policy: the two annotations of the DevWorkspace Operator, read as its Go decoder reads them.

mod repair;
mod source;
mod stored;

use std::collections::BTreeMap;

use berth_k8s::Namespace;
use berth_model::{
    StringMap,
    layers::{Layer, Source},
    names,
    problem::Problem,
    taints::Toleration,
};
use berth_placement::layers::Contribution;
use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned, de::Error as _};
use serde_json::{Map, Value};
use utoipa::ToSchema;

pub use self::{
    source::{annotation_patch, change_for, manifest},
    stored::{StoredPolicy, revision},
};
use crate::reading::bounds;

pub const NODE_SELECTOR: &str = "controller.devfile.io/node-selector";
pub const TOLERATIONS: &str = "controller.devfile.io/pod-tolerations";
const TOLERATION_FIELDS: [&str; 5] = ["key", "operator", "value", "effect", "tolerationSeconds"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    #[schema(inline)]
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
        let annotations = &namespace.metadata.annotations;
        let malformed = |annotation, error: serde_json::Error| MalformedPolicy {
            namespace: namespace.metadata.name.clone(),
            annotation,
            cause: error.to_string(),
        };
        Ok(Self {
            node_selector: read_selector(text(annotations, NODE_SELECTOR))
                .map_err(|error| malformed(NODE_SELECTOR, error))?,
            tolerations: read_tolerations(text(annotations, TOLERATIONS))
                .map_err(|error| malformed(TOLERATIONS, error))?,
        })
    }

    /// As the layer of the namespace that it was read from.
    pub(crate) fn layer(self, Namespace { metadata }: &Namespace) -> Contribution {
        let (Self { node_selector, tolerations }, revision) = (self, Some(revision(&metadata.annotations)));
        Contribution {
            node_selector,
            tolerations,
            revision,
            ..Contribution::empty(Source::new(Layer::Namespace, &metadata.name))
        }
    }

    /// Fails if an annotation would be too large to be read back.
    pub fn check_size(&self) -> Result<(), Problem> {
        let written = self.written_over(&StringMap::new());
        written.iter().try_for_each(|(key, text)| bounds::check_setting(text).map_err(|cause| Problem::at(key, cause)))
    }

    /// Reads a request's body. Unlike Go it refuses an unknown field: a misspelt `effect` would tolerate every effect.
    pub fn from_request(body: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct Body {
            node_selector: Option<Selector>,
            tolerations: Option<Vec<Map<String, Value>>>,
        }
        let object: Map<String, Value> = bounds::json(body.as_bytes()).map_err(|error| Problem::at("policy", error))?;
        let body: Body = serde_path_to_error::deserialize(Value::Object(object))
            .map_err(|error| Problem::at(error.path().to_string(), error.inner()))?;
        let tolerations = body.tolerations.into_iter().flatten().enumerate().map(|(row, fields)| {
            let path = format!("tolerations[{row}]");
            if let Some(unknown) = fields.keys().find(|name| toleration_field(name).is_none()) {
                return Err(Problem::at(format!("{path}.{unknown}"), "A toleration has no such field."));
            }
            GoToleration::deserialize(Value::Object(fields)).map(|one| one.0).map_err(|error| Problem::at(path, error))
        });
        Ok(Self {
            node_selector: body.node_selector.unwrap_or_default().into(),
            tolerations: tolerations.collect::<Result<_, _>>()?,
        })
    }
}

/// `pool=a, tolerating spot:NoSchedule`
impl std::fmt::Display for Policy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let labels = self.node_selector.iter().map(|(key, value)| format!("{key}={value}"));
        let tolerations = self.tolerations.iter().map(|one| format!("tolerating {one}"));
        let parts: Vec<_> = labels.chain(tolerations).collect();
        if parts.is_empty() { f.write_str("no policy") } else { f.write_str(&parts.join(", ")) }
    }
}

fn text<'a>(annotations: &'a StringMap, key: &str) -> &'a str {
    annotations.get(key).map_or("", String::as_str)
}

fn read_selector(text: &str) -> serde_json::Result<StringMap> {
    decode::<Selector>(text).map(Into::into)
}

fn read_tolerations(text: &str) -> serde_json::Result<Vec<Toleration>> {
    decode::<Vec<GoToleration>>(text).map(|all| all.into_iter().map(|GoToleration(one)| one).collect())
}

fn decode<T: DeserializeOwned + Default>(text: &str) -> serde_json::Result<T> {
    bounds::check_setting(text).map_err(serde_json::Error::custom)?;
    if text.is_empty() { Ok(T::default()) } else { serde_json::from_str(text).map(Option::unwrap_or_default) }
}

/// Keys and values are checked as they are read, so that a fault has a line and a column.
#[derive(Default, Deserialize)]
struct Selector(BTreeMap<LabelKey, Option<LabelValue>>);

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct LabelKey(String);

#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
struct LabelValue(String);

impl From<Selector> for StringMap {
    fn from(Selector(labels): Selector) -> Self {
        labels.into_iter().map(|(key, value)| (key.0, value.unwrap_or_default().0)).collect()
    }
}

impl TryFrom<String> for LabelKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        names::label_key(&key).map_err(|advice| format!("{key:?} is not a label ({advice})"))?;
        Ok(Self(key))
    }
}

impl TryFrom<String> for LabelValue {
    type Error = String;

    fn try_from(value: String) -> Result<Self, String> {
        names::label_value(&value).map_err(|advice| format!("{value:?} is not a label's value ({advice})"))?;
        Ok(Self(value))
    }
}

/// Go matches field names in any letter case.
fn toleration_field(name: &str) -> Option<&'static str> {
    TOLERATION_FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(name))
}

struct GoToleration(Toleration);

impl<'de> Deserialize<'de> for GoToleration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Map::deserialize(deserializer)?.into_iter();
        let known = fields.filter_map(|(name, value)| Some((toleration_field(&name)?.to_owned(), value)));
        let toleration = Toleration::deserialize(Value::Object(known.collect())).map_err(D::Error::custom)?;
        toleration
            .check()
            .map_err(|advice| D::Error::custom(format!("{toleration} is not a toleration ({advice})")))?;
        Ok(Self(toleration))
    }
}
