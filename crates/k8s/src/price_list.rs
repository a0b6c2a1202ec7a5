use berth_model::price::Prices;

use crate::{Meta, api_structs};

api_structs! {
    pub struct PriceList {
        pub metadata: Meta,
        pub spec: Prices,
    }
}
