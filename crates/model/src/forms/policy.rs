use serde::{Deserialize, Serialize};

use super::{
    Basis, Pair, PlacementForm,
    placement::{selector_rows, ticks_and_rows},
};
use crate::{StringMap, taints::Toleration, views::TaintChoice};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyForm {
    pub basis: Basis,
    pub node_selector: Vec<Pair>,
    pub tolerations: Vec<String>,
    pub ticked: Vec<String>,
}

impl PolicyForm {
    pub fn new(revision: String, selector: StringMap, tolerations: &[Toleration], offered: &[TaintChoice]) -> Self {
        let (ticked, tolerations) = ticks_and_rows(tolerations, offered);
        Self { basis: Basis::on(revision), node_selector: selector_rows(&selector), tolerations, ticked }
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
