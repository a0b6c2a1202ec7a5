use serde::Serialize;
use utoipa::ToSchema;

use crate::problem::FieldErrors;

/// What saving a rule or a declared pool would store, leaving out the fields that have mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct SpecPreview {
    pub errors: FieldErrors,
    /// The revision that is stored now, if the name is taken.
    pub revision: Option<String>,
    /// Unified, from that revision.
    pub diff: Option<String>,
    /// The whole object, for GitOps.
    pub yaml: String,
}
