use super::{Pair, filled};
use crate::{
    StringMap,
    names::{self, require},
    problem::FieldErrors,
    taints::Toleration,
};

/// A form that has a node selector and tolerations, in fields of these names.
pub trait PlacementForm {
    fn node_selector(&self) -> &[Pair];

    /// Each as [`Toleration`] prints itself: `key=value:NoSchedule`.
    fn tolerations(&self) -> &[String];

    /// More tolerations, spelt the same way: those ticked among the cluster's taints.
    fn ticked(&self) -> &[String];

    /// The rows that can be read. Mistakes in the others are noted.
    fn read_placement(&self, errors: &mut FieldErrors) -> (StringMap, Vec<Toleration>) {
        let (mut selector, mut tolerations) = (StringMap::new(), Vec::<Toleration>::new());
        for (row, key, value) in filled(self.node_selector()) {
            let unique = require(!selector.contains_key(key), "This label is already listed.");
            let key_is_good = errors.note(format!("node_selector[{row}][key]"), names::label_key(key).and(unique));
            let value_is_good = errors.note(format!("node_selector[{row}][value]"), names::label_value(value));
            if key_is_good.and(value_is_good).is_some() {
                selector.insert(key.to_owned(), value.to_owned());
            }
        }
        let ticked = self.ticked().iter().map(|text| ("ticked".to_owned(), text));
        let typed = self.tolerations().iter().enumerate().map(|(row, text)| (format!("tolerations[{row}]"), text));
        for (field, text) in ticked.chain(typed).filter(|(_, text)| !text.trim().is_empty()) {
            let toleration = errors.note(field, text.parse());
            tolerations.extend(toleration.filter(|new| !tolerations.contains(new)));
        }
        (selector, tolerations)
    }
}
