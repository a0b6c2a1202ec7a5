use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::PolicyForm;
use crate::{cluster::NodeChoices, manager::Manager, paging::Sample, problem::FieldErrors, template::Availability};

/// A namespace's policy as it is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolicyDetail {
    /// With the repair in place of a malformed annotation.
    pub form: PolicyForm,
    pub choices: NodeChoices,
    pub faults: Vec<AnnotationFault>,
    pub manager: Option<Manager>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct AnnotationFault {
    pub annotation: String,
    pub text: String,
    pub line: usize,
    /// In bytes, from 1.
    pub column: usize,
    pub cause: String,
    /// Strict JSON for what the text seems to mean.
    pub repair: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct BrokenNamespace {
    pub name: String,
    pub faults: Vec<AnnotationFault>,
}

/// What saving a policy form would change, leaving out the fields that have mistakes.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyPreview {
    pub errors: FieldErrors,
    /// The revision that is stored now.
    pub revision: String,
    /// That policy, in a few words.
    pub stored: String,
    pub is_unchanged: bool,
    /// The nodes open to a pod that has nothing but the policy.
    pub allowed: usize,
    pub nodes: usize,
    /// How many pools could add nodes for such a pod.
    pub pools: usize,
    pub gained: Sample<String>,
    pub lost: Sample<String>,
    pub templates: Sample<TemplateAtRisk>,
    pub strays: Sample<Stray>,
    /// The change as YAML, for the source of the namespace's [`Manager`].
    pub change: Option<String>,
    /// The Namespace with only the policy's annotations.
    pub yaml: String,
    /// The body for the policy's route.
    pub json: String,
    /// A merge patch for the Namespace.
    pub patch: String,
}

/// A template that would conflict with a policy, or fit no node under it.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateAtRisk {
    pub name: String,
    pub availability: Availability,
    /// Whether it is of no use today either.
    pub already: bool,
}

/// The pods of one controller that run on nodes which a policy would not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stray {
    pub kind: String,
    pub name: String,
    pub pods: usize,
    pub nodes: String,
}

impl fmt::Display for AnnotationFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Line {}, column {}: {}", self.line, self.column, self.cause)
    }
}
