use berth_model::rule::Rule;

use super::Meta;
use crate::api_structs;

api_structs! {
    pub struct PlacementRule {
        pub metadata: Meta,
        pub spec: Rule,
    }
}
