use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    access::Denial,
    forecast::{Forecast, Verdict},
    taints::Taint,
    words,
};

/// The query parameter that names a cluster.
pub const PARAMETER: &str = "cluster";
/// In place of a name: whichever is best for a submission.
pub const AUTO: &str = "auto";
/// In place of a name, in the address of a page.
pub const ALL: &str = "all";

/// One of the clusters that Berth serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterStatus {
    pub name: String,
    /// Whether it is the one for requests that name none.
    pub default: bool,
    /// The release whose rules its forecasts follow.
    pub kubernetes_version: Option<String>,
    /// When it last answered Berth. `None` if it never has.
    pub heard_at: Option<Timestamp>,
    /// Why nothing is known of it now. `None` while it is followed.
    pub problem: Option<String>,
}

/// Why nothing is known of a cluster now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Absence {
    pub cause: String,
    pub heard_at: Option<Timestamp>,
}

/// What one cluster would do with a file or a launch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClusterForecast {
    pub cluster: String,
    /// The worst of its forecasts. `unknown` if it does not answer, and `rejected` if the work cannot be sent there.
    pub verdict: Verdict,
    /// For the first, what it would do. For any other, why it is not the first.
    pub reason: String,
    pub forecasts: Vec<Forecast>,
}

impl Absence {
    pub fn sentences(&self, now: Timestamp) -> String {
        let age = self.heard_at.map(|at| words::span(now.duration_since(at).as_secs()));
        let age = age.map(|age| format!(" Berth last heard from it {age} ago.")).unwrap_or_default();
        format!("{}{age}", self.cause)
    }
}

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
