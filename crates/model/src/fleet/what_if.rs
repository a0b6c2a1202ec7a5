use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::workload::WorkloadName;

/// Changes to the nodes, as they are typed.
/// Each list holds nodes' names and labels as `key=value`, set apart by commas.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Scenario {
    pub cordon: String,
    pub remove: String,
    /// The nodes to copy. A label stands for the first node that has it.
    pub add: String,
    /// How many copies of each. Blank means one.
    pub count: String,
}

/// What a [`Scenario`] would do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct WhatIf {
    pub cordoned: usize,
    pub removed: usize,
    pub added: usize,
    /// One for each fate that some pod meets, in the order of [`Fate`].
    pub outcomes: Vec<Outcome>,
    /// How many displaced or pending pods have the verdict `unknown`.
    pub unjudged: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = WhatIfOutcome)]
pub struct Outcome {
    pub fate: Fate,
    /// In every namespace.
    pub pods: usize,
    /// Only those that the caller may read.
    pub workloads: Vec<Affected>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Fate {
    NoPlace,
    /// There would be room for it, but it has no controller to start it again.
    Lost,
    /// It has a place once a pool grows.
    NeedsGrowth,
    /// It is pending, and would fit.
    Starts,
    Moves,
    /// It is pending, and would stay so.
    StillWaits,
}

/// Those pods of one workload that meet one fate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Affected {
    pub namespace: String,
    /// Without one, nothing replaces a pod that is lost.
    pub controller: Option<WorkloadName>,
    /// One of them.
    pub pod: String,
    pub pods: usize,
    /// Whether their nodes are only cordoned, so that they run on until they next restart.
    pub at_restart: bool,
    pub reason: Option<String>,
}

impl WhatIf {
    pub fn pods(&self, fate: Fate) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.fate == fate).map(|outcome| outcome.pods).sum()
    }
}
