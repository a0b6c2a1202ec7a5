use super::{Pair, read_labels, rows};
use crate::{StringMap, cluster::TaintChoice, problem::FieldErrors, taints::Toleration};

/// A form that has a node selector and tolerations, in fields of these names.
pub trait PlacementForm {
    fn node_selector(&self) -> &[Pair];

    /// Each as [`Toleration`] prints itself: `key=value:NoSchedule`.
    fn tolerations(&self) -> &[String];

    /// More tolerations, spelt the same way: those ticked among the cluster's taints.
    fn ticked(&self) -> &[String];

    /// The rows that can be read. Mistakes in the others are noted.
    fn read_placement(&self, errors: &mut FieldErrors) -> (StringMap, Vec<Toleration>) {
        let (selector, mut tolerations) =
            (read_labels("node_selector", self.node_selector(), errors), Vec::<Toleration>::new());
        let ticked = self.ticked().iter().map(|text| ("ticked".to_owned(), text));
        let typed = self.tolerations().iter().enumerate().map(|(row, text)| (format!("tolerations[{row}]"), text));
        for (field, text) in ticked.chain(typed).filter(|(_, text)| !text.trim().is_empty()) {
            let toleration = errors.note(field, text.parse());
            tolerations.extend(toleration.filter(|new| !tolerations.contains(new)));
        }
        (selector, tolerations)
    }
}

/// The rows of a selector, with a blank one if there is none.
pub(crate) fn selector_rows(selector: &StringMap) -> Vec<Pair> {
    if selector.is_empty() { vec![Pair::default()] } else { rows(selector) }
}

/// A toleration of one of the `offered` taints becomes a tick, and any other a row.
pub(crate) fn ticks_and_rows(tolerations: &[Toleration], offered: &[TaintChoice]) -> (Vec<String>, Vec<String>) {
    let is_offered = |one: &&Toleration| offered.iter().any(|choice| Toleration::from(&choice.taint) == **one);
    let ticks = tolerations.iter().filter(is_offered).map(Toleration::to_string);
    (ticks.collect(), tolerations.iter().filter(|one| !is_offered(one)).map(Toleration::to_string).collect())
}
