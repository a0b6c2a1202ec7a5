//! Tools that own what Berth edits.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A tool that owns a namespace or a template, and may undo an edit to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Manager {
    ArgoCd,
    Flux,
    Helm,
    Che,
}

impl fmt::Display for Manager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ArgoCd => "Argo CD",
            Self::Flux => "Flux",
            Self::Helm => "Helm",
            Self::Che => "Eclipse Che",
        })
    }
}
