use serde::{Deserialize, Serialize};

use super::{
    Pair, PlacementForm,
    placement::{selector_rows, ticks_and_rows},
};
use crate::{StringMap, taints::Toleration, views::TaintChoice};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyForm {
    /// The revision that the form was opened with.
    pub revision: String,
    /// A later revision, which the person has seen and chosen to replace.
    pub replaces: String,
    pub node_selector: Vec<Pair>,
    pub tolerations: Vec<String>,
    pub ticked: Vec<String>,
}

impl PolicyForm {
    pub fn new(revision: String, selector: StringMap, tolerations: &[Toleration], offered: &[TaintChoice]) -> Self {
        let (ticked, tolerations) = ticks_and_rows(tolerations, offered);
        Self { revision, node_selector: selector_rows(&selector), tolerations, ticked, ..Self::default() }
    }

    /// Whether saving over this revision loses nothing that the person has not seen.
    pub fn may_replace(&self, revision: &str) -> bool {
        self.revision == revision || self.replaces == revision
    }
}

impl PlacementForm for PolicyForm {
    fn node_selector(&self) -> &[Pair] {
        &self.node_selector
    }

    fn tolerations(&self) -> &[String] {
        &self.tolerations
    }

    fn ticked(&self) -> &[String] {
        &self.ticked
    }
}
