use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{access::Denial, taints::Taint};

/// What the frame around every page shows.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterInfo {
    /// Who is signed in. `None` where no one has to be.
    pub user: Option<String>,
    /// What they may not do in the namespace that they are in.
    pub denials: Vec<Denial>,
    /// Whether the nodes are a sandbox's simulated ones.
    pub simulated: bool,
    /// Why what Berth knows of the cluster may be out of date.
    pub stale: Option<String>,
}

/// Who is calling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Me {
    /// `None` where no one has to sign in.
    pub user: Option<String>,
    /// The one that their pages start in.
    pub namespace: String,
}

/// The first few of a person's namespaces that match a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamespaceChoices {
    pub names: Vec<String>,
    /// Whether a narrower search might find others.
    pub has_more: bool,
}

/// What the cluster's nodes really have, for forms to offer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeChoices {
    pub labels: Vec<LabelChoice>,
    pub taints: Vec<TaintChoice>,
    pub extended_resources: Vec<String>,
    /// The largest first.
    pub pools: Vec<PoolChoice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolChoice {
    pub name: String,
    /// `KEY=VALUE`, if one label selects its nodes.
    pub selector: Option<String>,
    pub nodes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelChoice {
    pub key: String,
    /// The most common values, each with its number of nodes.
    pub values: Vec<(String, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaintChoice {
    pub taint: Taint,
    pub nodes: usize,
}
