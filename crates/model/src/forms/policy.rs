use serde::{Deserialize, Serialize};

use super::{Pair, PlacementForm};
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
    /// A toleration of one of the `offered` taints becomes a tick, and any other a row.
    pub fn new(revision: String, selector: StringMap, tolerations: &[Toleration], offered: &[TaintChoice]) -> Self {
        let mut form = Self { revision, ..Self::default() };
        form.node_selector.extend(selector.into_iter().map(|(key, value)| Pair { key, value }));
        if form.node_selector.is_empty() {
            form.node_selector.push(Pair::default());
        }
        for toleration in tolerations {
            let is_offered = offered.iter().any(|choice| Toleration::from(&choice.taint) == *toleration);
            let list = if is_offered { &mut form.ticked } else { &mut form.tolerations };
            list.push(toleration.to_string());
        }
        form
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
