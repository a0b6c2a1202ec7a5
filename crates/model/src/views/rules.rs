use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Manager, NodeChoices, Sample};
use crate::{forms::RuleForm, layers::Conflict, problem::FieldErrors, rule::Rule};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleEditor {
    pub form: RuleForm,
    pub choices: NodeChoices,
    pub manager: Option<Manager>,
    /// The AdmissionChecks that use it.
    pub checks: Vec<String>,
}

/// What a rule would do as it stands, leaving out the fields that have mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RulePreview {
    pub errors: FieldErrors,
    pub namespaces: Sample<String>,
    pub clashes: Sample<Clash>,
    /// The revision that is stored now, if a rule has this name.
    pub revision: Option<String>,
    /// Unified, from that revision.
    pub diff: Option<String>,
    /// The whole object, for GitOps.
    pub yaml: String,
}

/// A rule's conflict with a template, a policy, a flavor or another rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Clash {
    /// Its `Display` is a whole sentence.
    pub conflict: Conflict,
    pub namespaces: Sample<String>,
}
