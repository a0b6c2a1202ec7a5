//! Node pools that can grow.

mod form;
mod views;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    form::PoolForm,
    views::{PoolCard, PoolEditor, PoolGrant, PoolOverview, UndeclaredPool},
};
use crate::{
    StringMap,
    names::{self, require},
    problem::FieldErrors,
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources},
    schema,
    selector::Requirement,
    taints::Taint,
};

/// The `spec` of a `DeclaredPool`: what an admin says of the nodes that an autoscaler would add.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schema(as = PoolSpec)]
#[schemars(extend("required" = ["labels", "allocatable", "maxNodes"]))]
pub struct Declaration {
    /// The labels of every node of the pool.
    #[schema(inline)]
    #[schemars(schema_with = "schema::node_labels", extend("minProperties" = 1))]
    pub labels: StringMap,
    /// The taints that its nodes keep once they are ready.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub taints: Vec<Taint>,
    /// What one node offers, before its DaemonSets.
    #[schema(value_type = BTreeMap<String, Quantity>)]
    #[schemars(schema_with = "schema::resources", extend("minProperties" = 1))]
    pub allocatable: Resources,
    /// The most nodes that the pool may have, with those that it has now.
    #[schemars(range(max = Declaration::MOST_NODES))]
    pub max_nodes: u32,
    /// Where a new node may be, for a pool that spans zones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::zones", length(max = 64), extend("x-kubernetes-list-type" = "set"))]
    pub zones: Vec<String>,
    /// Its names in the Cluster Autoscaler's status. Absent means the pool's own name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64), inner(length(min = 1, max = 1024)), extend("x-kubernetes-list-type" = "set"))]
    pub node_groups: Vec<String>,
}

/// A pool as Berth understands it, from whichever source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolSummary {
    pub name: String,
    pub source: PoolSource,
    /// How many it has now.
    pub nodes: usize,
    #[schema(inline)]
    pub labels: StringMap,
    /// Labels that its nodes may take.
    pub choices: Vec<Requirement>,
    pub taints: Vec<Taint>,
    /// The models that its nodes have, or would.
    pub accelerators: Vec<String>,
    /// What one node offers, before its DaemonSets. Empty if no size is known.
    #[schema(value_type = Vec<BTreeMap<String, Quantity>>)]
    pub sizes: Vec<Resources>,
    /// By resource, with `nodes` as one.
    #[schema(value_type = BTreeMap<String, Quantity>)]
    pub limits: Resources,
    #[schema(value_type = BTreeMap<String, Quantity>)]
    pub used: Resources,
    /// Why it adds no node now. It follows the pool's name in a sentence.
    pub halted: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum PoolSource {
    Karpenter,
    Declared,
}

/// A pool that Berth cannot read, or with no name all those of one source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnreadablePool {
    pub name: Option<String>,
    pub source: PoolSource,
    pub cause: String,
}

impl Declaration {
    const MOST_NODES: u32 = 100_000;

    /// What keeps it from describing a pool, by field.
    pub fn faults(&self) -> FieldErrors {
        let mut errors = FieldErrors::default();
        let label = |key, value| names::label_key(key).and(names::label_value(value));
        errors.note("labels", require(!self.labels.is_empty(), "Give a label that tells its nodes from others."));
        let names_a_node = self.labels.contains_key("kubernetes.io/hostname");
        errors.note("labels", require(!names_a_node, "Remove kubernetes.io/hostname, which belongs to one node."));
        for (key, value) in &self.labels {
            errors.note(format!("labels.{key}"), label(key, value));
        }
        for (row, Taint { key, value, .. }) in self.taints.iter().enumerate() {
            errors.note(format!("taints[{row}]"), label(key, value));
        }
        let offers = |resource| self.allocatable.get(resource).is_some_and(|amount| *amount > Quantity::ZERO);
        errors.note("allocatable", require(offers(CPU) && offers(MEMORY), "Say how much cpu and memory a node has."));
        errors.note(
            "maxNodes",
            require(self.max_nodes <= Self::MOST_NODES, &format!("Enter at most {}.", Self::MOST_NODES)),
        );
        for (field, names) in [("zones", &self.zones), ("nodeGroups", &self.node_groups)] {
            let is_repeated = |(row, name)| names.iter().take(row).any(|earlier| earlier == name);
            errors.note(field, require(!names.iter().enumerate().any(is_repeated), "List each only once."));
        }
        errors.note("zones", self.zones.iter().try_for_each(|zone| names::label_value(zone)));
        errors
    }
}
