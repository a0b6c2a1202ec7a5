use serde::{Deserialize, Serialize};

use super::HeadGuards;

/// Manifests, pasted or uploaded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ManifestForm {
    pub manifest: String,
    /// For every pod set. Blank leaves each as the manifest has it.
    pub template: String,
    /// For the workloads that name none.
    pub queue: String,
    /// Whether a template's resources replace the manifest's.
    #[serde(deserialize_with = "crate::form::switch")]
    pub resize: bool,
    /// For every Ray head.
    pub head_guards: HeadGuards,
}
