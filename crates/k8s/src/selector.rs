use std::fmt;

pub use berth_model::selector::{LabelSelector, Relation, Requirement};
use itertools::Itertools;

use crate::api_structs;

api_structs! {
    /// Matches a node that any of its terms matches.
    #[derive(Hash)]
    pub struct NodeSelector {
        pub node_selector_terms: Vec<NodeTerm>,
    }

    /// An empty one matches nothing.
    #[derive(Hash)]
    pub struct NodeTerm {
        pub match_expressions: Vec<Requirement>,
        pub match_fields: Vec<Requirement>,
    }
}

impl NodeTerm {
    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.match_expressions.iter().chain(&self.match_fields)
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
