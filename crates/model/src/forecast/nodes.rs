use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Some nodes: their names in order, or only how many there are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Nodes {
    Named(Vec<Arc<str>>),
    Counted(usize),
}

impl Nodes {
    pub fn len(&self) -> usize {
        match self {
            Self::Named(names) => names.len(),
            Self::Counted(count) => *count,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names, or none if the nodes were only counted.
    pub fn names(&self) -> &[Arc<str>] {
        match self {
            Self::Named(names) => names,
            Self::Counted(_) => &[],
        }
    }
}
