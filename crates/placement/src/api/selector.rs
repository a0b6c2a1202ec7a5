use std::fmt;

use berth_model::StringMap;
pub use berth_model::selector::{Relation, Requirement};
use itertools::Itertools;

use crate::api_structs;

api_structs! {
    /// An empty one matches everything.
    #[derive(Hash)]
    pub struct LabelSelector {
        pub match_labels: StringMap,
        pub match_expressions: Vec<Requirement>,
    }

    /// Matches a node that any of its terms matches.
    pub struct NodeSelector {
        pub node_selector_terms: Vec<NodeTerm>,
    }

    /// An empty one matches nothing.
    pub struct NodeTerm {
        pub match_expressions: Vec<Requirement>,
        pub match_fields: Vec<Requirement>,
    }
}

impl LabelSelector {
    /// `label` gives an object's value for a key.
    pub fn matches<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.match_labels.iter().all(|(key, value)| label(key) == Some(value))
            && self.match_expressions.iter().all(|requirement| requirement.holds(label(&requirement.key)))
    }

    pub fn matches_map(&self, labels: &StringMap) -> bool {
        self.matches(|key| labels.get(key).map(String::as_str))
    }

    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// A key, and the values of which every match has one for it.
    pub(crate) fn demand(&self) -> Option<(&str, &[String])> {
        let labels = self.match_labels.iter().map(|(key, value)| (key.as_str(), std::slice::from_ref(value)));
        let lists = self.match_expressions.iter().filter(|requirement| requirement.operator == Relation::In);
        labels.chain(lists.map(|requirement| (requirement.key.as_str(), requirement.values.as_slice()))).next()
    }

    /// The selector for what both match.
    pub(crate) fn and(mut self, other: Self) -> Self {
        let is_one_of = |(key, value)| Requirement { key, operator: Relation::In, values: vec![value] };
        self.match_expressions.extend(other.match_labels.into_iter().map(is_one_of).chain(other.match_expressions));
        self
    }

    /// Adds that each of `keys` relates so to the value in `labels`, where that has one.
    pub(crate) fn narrow(&mut self, keys: &[String], operator: Relation, labels: &StringMap) {
        for (key, value) in keys.iter().filter_map(|key| labels.get_key_value(key)) {
            let requirement = Requirement { key: key.clone(), operator, values: vec![value.clone()] };
            if !self.match_expressions.contains(&requirement) {
                self.match_expressions.push(requirement);
            }
        }
    }
}

impl NodeTerm {
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.match_expressions.iter().chain(&self.match_fields)
    }
}

impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("any labels");
        }
        let labels = self.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
        f.write_str(&labels.chain(self.match_expressions.iter().map(Requirement::to_string)).join(","))
    }
}

impl fmt::Display for NodeSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |term: &NodeTerm| match term.requirements().join(",") {
            text if text.is_empty() => "an empty term".to_owned(),
            text => text,
        };
        f.write_str(&self.node_selector_terms.iter().map(term).join(" or "))
    }
}
