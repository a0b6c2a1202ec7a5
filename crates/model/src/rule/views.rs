use serde::Serialize;
use utoipa::ToSchema;

use super::{Rule, RuleForm};
use crate::{
    cluster::NodeChoices, form::SpecPreview, layers::Conflict, manager::Manager, paging::Sample, problem::FieldErrors,
};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleSummary {
    pub name: String,
    pub revision: String,
    pub spec: Rule,
    pub namespaces: Sample<String>,
    /// The AdmissionChecks that use it.
    pub checks: Vec<String>,
    /// Why it cannot be applied. It then blocks the submissions that it would apply to.
    pub faults: FieldErrors,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleEditor {
    pub form: RuleForm,
    pub choices: NodeChoices,
    pub manager: Option<Manager>,
    /// The AdmissionChecks that use it.
    pub checks: Vec<String>,
}

/// What a rule would do as it stands, leaving out the fields that have mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct RulePreview {
    #[serde(flatten)]
    pub saving: SpecPreview,
    pub namespaces: Sample<String>,
    pub clashes: Sample<Clash>,
    /// `None` for a rule without a node selector.
    pub selected: Option<Selected>,
}

/// What a rule's node selector matches, whatever the taints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = RuleSelected)]
pub struct Selected {
    pub nodes: usize,
    /// All the nodes of the cluster.
    pub of: usize,
    /// Pools that can grow.
    pub pools: usize,
}

/// A rule's conflict with a template, a policy, a flavor or another rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Clash {
    /// Its `Display` is a whole sentence.
    pub conflict: Conflict,
    pub namespaces: Sample<String>,
}
