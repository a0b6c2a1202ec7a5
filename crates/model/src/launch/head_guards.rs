use serde::{Deserialize, Serialize};

use crate::forecast::Change;

/// What keeps a Ray head from losing its node, and the cluster with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HeadGuards {
    #[serde(deserialize_with = "crate::form::switch")]
    pub avoid_spot: bool,
    #[serde(deserialize_with = "crate::form::switch")]
    pub keep_node: bool,
}

impl HeadGuards {
    /// Makes a suggestion's change, if it is one of these.
    pub(super) fn apply(&mut self, change: &Change) -> Option<()> {
        match change {
            Change::AvoidSpot { .. } => self.avoid_spot = true,
            Change::KeepNode { .. } => self.keep_node = true,
            _ => return None,
        }
        Some(())
    }
}
