use serde::{Deserialize, Serialize};

use super::{Pair, read_labels, rows};
use crate::{StringMap, cluster::TaintChoice, problem::FieldErrors, taints::Toleration};

/// A node selector and tolerations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlacementForm {
    pub node_selector: Vec<Pair>,
    /// Each as [`Toleration`] prints itself: `key=value:NoSchedule`.
    pub tolerations: Vec<String>,
    /// More tolerations, spelt the same way: those ticked among the cluster's taints.
    pub ticked: Vec<String>,
}

impl PlacementForm {
    /// A toleration of one of the `offered` taints becomes a tick, and any other a row.
    pub fn of(selector: &StringMap, tolerations: &[Toleration], offered: &[TaintChoice]) -> Self {
        let is_offered = |one: &&Toleration| offered.iter().any(|choice| Toleration::from(&choice.taint) == **one);
        Self {
            node_selector: if selector.is_empty() { vec![Pair::default()] } else { rows(selector) },
            tolerations: tolerations.iter().filter(|one| !is_offered(one)).map(Toleration::to_string).collect(),
            ticked: tolerations.iter().filter(is_offered).map(Toleration::to_string).collect(),
        }
    }

    /// The rows that can be read. Mistakes in the others are noted.
    pub fn read(&self, errors: &mut FieldErrors) -> (StringMap, Vec<Toleration>) {
        let (selector, mut tolerations) =
            (read_labels("node_selector", &self.node_selector, errors), Vec::<Toleration>::new());
        let ticked = self.ticked.iter().map(|text| ("ticked".to_owned(), text));
        let typed = self.tolerations.iter().enumerate().map(|(row, text)| (format!("tolerations[{row}]"), text));
        for (field, text) in ticked.chain(typed).filter(|(_, text)| !text.trim().is_empty()) {
            let toleration = errors.note(field, text.parse());
            tolerations.extend(toleration.filter(|new| !tolerations.contains(new)));
        }
        (selector, tolerations)
    }
}
