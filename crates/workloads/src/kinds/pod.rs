use berth_placement::{
    api::{BadField, Resource},
    forecast::Origin,
};
use serde_json::Value;

use super::{Hold, Kind, MAIN, Queueing, Slot};

/// A pod that no controller makes. It is its own pod template.
pub struct BarePod;

impl Kind for BarePod {
    fn resource(&self) -> Resource {
        Resource { api_version: "v1", kind: "Pod", plural: "pods" }
    }

    fn slots(&self, _: &Value) -> Result<Vec<Slot>, BadField> {
        Ok(vec![Slot { name: MAIN.to_owned(), count: 1, origin: Origin::Caller, ..Slot::default() }])
    }

    fn queueing(&self, _: &Value) -> Option<Queueing> {
        Some(Queueing { hold: Some(Hold::Gate), ..Queueing::WHOLE })
    }
}
