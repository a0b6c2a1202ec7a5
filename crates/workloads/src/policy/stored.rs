//! The two annotations as an editor meets them: perhaps malformed, and about to be written over.

use std::collections::BTreeSet;

use berth_model::{StringMap, policy::AnnotationFault};
use serde::Serialize;
use serde_json::json;

use super::{NODE_SELECTOR, Policy, TOLERATIONS, read_selector, read_tolerations, repair, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredPolicy {
    /// A malformed annotation counts as its repair, or as empty if it has none.
    pub policy: Policy,
    pub faults: Vec<AnnotationFault>,
}

impl StoredPolicy {
    pub fn read(annotations: &StringMap) -> Self {
        let (node_selector, first) = salvage(annotations, NODE_SELECTOR, read_selector, repair::selector);
        let (tolerations, second) = salvage(annotations, TOLERATIONS, read_tolerations, repair::tolerations);
        Self { policy: Policy { node_selector, tolerations }, faults: first.into_iter().chain(second).collect() }
    }
}

impl Policy {
    /// A namespace's annotations once they hold this policy. One that already says the same keeps its text.
    pub fn written_over(&self, annotations: &StringMap) -> StringMap {
        let has_selector = read_selector(text(annotations, NODE_SELECTOR)).is_ok_and(|old| old == self.node_selector);
        let has_tolerations = read_tolerations(text(annotations, TOLERATIONS))
            .is_ok_and(|old| BTreeSet::from_iter(&old) == BTreeSet::from_iter(&self.tolerations));
        let mut written = annotations.clone();
        for (key, is_empty, is_stored, new) in [
            (NODE_SELECTOR, self.node_selector.is_empty(), has_selector, print(&self.node_selector)),
            (TOLERATIONS, self.tolerations.is_empty(), has_tolerations, print(&self.tolerations)),
        ] {
            if is_empty {
                written.remove(key);
            } else if !is_stored {
                written.insert(key.to_owned(), new);
            }
        }
        written
    }
}

/// Names the text of the two annotations.
pub fn revision(annotations: &StringMap) -> String {
    crate::revision::of(&[text(annotations, NODE_SELECTOR), text(annotations, TOLERATIONS)])
}

fn salvage<T: Serialize + Default>(
    annotations: &StringMap,
    key: &str,
    strictly: fn(&str) -> serde_json::Result<T>,
    leniently: fn(&str) -> Option<T>,
) -> (T, Option<AnnotationFault>) {
    let text = text(annotations, key);
    let error = match strictly(text) {
        Ok(value) => return (value, None),
        Err(error) => error,
    };
    let (line, column, repaired) = (error.line(), error.column(), leniently(text));
    // Of a YAML list the JSON parser says only "invalid number".
    let cause = if repaired.is_some() && text.trim_start().starts_with(|c: char| c == '-' || c.is_alphabetic()) {
        "this is YAML, and it must be JSON".to_owned()
    } else {
        error.to_string().trim_end_matches(&format!(" at line {line} column {column}")).to_owned()
    };
    let fault = AnnotationFault {
        annotation: key.to_owned(),
        text: text.to_owned(),
        line,
        column: column.max(1),
        cause,
        repair: repaired.as_ref().map(print),
    };
    (repaired.unwrap_or_default(), Some(fault))
}

fn print(value: &impl Serialize) -> String {
    json!(value).to_string()
}
