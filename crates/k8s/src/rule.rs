use berth_model::rule::Rule;

use crate::{Meta, api_structs};

api_structs! {
    pub struct PlacementRule {
        pub metadata: Meta,
        pub spec: Rule,
    }
}
