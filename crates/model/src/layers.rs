//! What the layers gave a pod set, and who gave it.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{quantity::Quantity, selector::Requirement, taints::Toleration, words};

/// The layers, in the order in which they are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Layer {
    Workload,
    Template,
    Namespace,
    Check,
    Default,
    /// Not Berth's: what the workload's operator adds to its pods. It is shown and never written.
    Operator,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct Source {
    pub layer: Layer,
    pub name: String,
    /// In the `check` layer, for what is added when Kueue starts the workload. It is shown and never written.
    #[serde(default, rename = "atAdmission", skip_serializing_if = "Option::is_none")]
    pub at_admission: Option<Admitter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Admitter {
    Flavor,
    Rule,
    /// An admission check, of Berth's or another controller's.
    Check,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Sourced<T> {
    pub value: T,
    pub from: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Field {
    NodeSelector,
    Tolerations,
    Resources,
    Labels,
    Annotations,
    Env,
    NodeAffinity,
    /// A field of the pod's spec that names a class.
    Classes,
    /// A label of the workload itself, such as its queue.
    WorkloadLabels,
    /// An entry of the pod's `resourceClaims`, or of its container's `claims`.
    Claims,
}

/// A request or a limit, as forecasts, conflicts and the record in a workload spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKey<'a> {
    Request(&'a str),
    Limit(&'a str),
}

impl<'a> ResourceKey<'a> {
    const LIMIT: &'static str = "limits.";

    pub fn parse(key: &'a str) -> Self {
        key.strip_prefix(Self::LIMIT).map_or(Self::Request(key), Self::Limit)
    }

    pub fn resource(self) -> &'a str {
        let (Self::Request(name) | Self::Limit(name)) = self;
        name
    }
}

impl fmt::Display for ResourceKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Request(name) => f.write_str(name),
            Self::Limit(name) => write!(f, "{}{name}", Self::LIMIT),
        }
    }
}

type Amounts = BTreeMap<String, Sourced<Quantity>>;

/// A container's amounts by resource. In JSON they are one map, by [`ResourceKey`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Amounts", into = "Amounts")]
pub struct Size {
    pub requests: Amounts,
    pub limits: Amounts,
}

impl Size {
    pub fn set(&mut self, key: ResourceKey, amount: Sourced<Quantity>) {
        match key {
            ResourceKey::Request(name) => self.requests.insert(name.to_owned(), amount),
            ResourceKey::Limit(name) => self.limits.insert(name.to_owned(), amount),
        };
    }
}

impl From<Size> for Amounts {
    fn from(Size { requests, limits }: Size) -> Self {
        let limits = limits.into_iter().map(|(name, amount)| (ResourceKey::Limit(&name).to_string(), amount));
        requests.into_iter().chain(limits).collect()
    }
}

impl From<Amounts> for Size {
    fn from(amounts: Amounts) -> Self {
        let mut size = Self::default();
        amounts.into_iter().for_each(|(key, amount)| size.set(ResourceKey::parse(&key), amount));
        size
    }
}

/// The sum of the layers for one pod set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Resolved {
    pub node_selector: BTreeMap<String, Sourced<String>>,
    /// What the layers add to each term of the manifest's own required node affinity.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub node_affinity: Vec<Sourced<Requirement>>,
    pub tolerations: Vec<Sourced<Toleration>>,
    /// By the name of the field: `priorityClassName`, `runtimeClassName`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<String, Sourced<String>>,
    /// The ResourceClaimTemplate of each entry in the pod's `resourceClaims`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub claims: BTreeMap<String, Sourced<String>>,
    /// Labels of the workload itself, which hold for all its pod sets.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub workload_labels: BTreeMap<String, Sourced<String>>,
    /// Of the first container: requests under their names, limits under `limits.` and their names.
    #[schema(value_type = BTreeMap<String, Sourced<Quantity>>)]
    pub resources: Size,
    pub labels: BTreeMap<String, Sourced<String>>,
    pub annotations: BTreeMap<String, Sourced<String>>,
    /// The variables that Berth or the operator sets, by `container/NAME`. Users' own are never shown.
    pub env: BTreeMap<String, Sourced<String>>,
}

/// One key that layers give different values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conflict {
    pub pod_set: String,
    pub field: Field,
    pub key: String,
    pub values: Vec<Sourced<String>>,
}

impl Source {
    pub fn new(layer: Layer, name: impl Into<String>) -> Self {
        Self { layer, name: name.into(), at_admission: None }
    }

    pub fn rule(name: &str) -> Self {
        Self::new(Layer::Check, name)
    }

    pub fn flavor(name: &str) -> Self {
        Self::rule(name).admitted_as(Admitter::Flavor)
    }

    pub fn admission_check(name: &str) -> Self {
        Self::rule(name).admitted_as(Admitter::Check)
    }

    #[must_use]
    pub fn admitted_as(self, admitter: Admitter) -> Self {
        Self { at_admission: Some(admitter), ..self }
    }

    /// The kind of thing that it is, as people call it.
    pub fn noun(&self) -> String {
        match (self.layer, self.at_admission) {
            (_, Some(Admitter::Flavor)) => "flavor".to_owned(),
            (_, Some(Admitter::Check)) => "admission check".to_owned(),
            (Layer::Check, _) => "rule".to_owned(),
            (layer, _) => layer.to_string(),
        }
    }

    /// Berth's own defaults.
    pub fn berth() -> Self {
        Self::new(Layer::Default, "berth")
    }

    pub fn gives<T>(&self, value: T) -> Sourced<T> {
        Sourced { value, from: self.clone() }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Workload => "workload",
            Self::Template => "template",
            Self::Namespace => "namespace",
            Self::Check => "check",
            Self::Default => "default",
            Self::Operator => "operator",
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layer {
            Layer::Default => f.write_str("Berth's default"),
            Layer::Workload => f.write_str("the manifest"),
            _ => write!(f, "{} {}", self.noun(), self.name),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NodeSelector => "node selector",
            Self::Tolerations => "toleration",
            Self::Resources => "resource",
            Self::Labels | Self::WorkloadLabels => "label",
            Self::NodeAffinity => "node affinity",
            Self::Classes => "class",
            Self::Claims => "device claim",
            Self::Annotations => "annotation",
            Self::Env => "variable",
        })
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.values.iter().map(|Sourced { value, from }| format!("{value:?} in {from}"));
        write!(f, "For {}, the {} {} is {}.", self.pod_set, self.field, self.key, words::list(values, usize::MAX))
    }
}

/// One thing that the pods get, and who gave it.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SourceRow {
    pub field: Field,
    pub value: String,
    pub from: Source,
    /// For a row that narrows the choice: the nodes left after it and the rows above.
    pub nodes_left: Option<usize>,
    /// Those that pools would add for the pods, which pass every row.
    pub new_nodes: u32,
}
