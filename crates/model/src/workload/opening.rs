use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How to get to the pages of a workload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Opening {
    /// The workload has an address of its own.
    Link { url: String },
    /// Berth serves it from an origin of its own. The address works once, within five minutes.
    Proxy { url: String },
    /// Send each request to `/api/v1/forward`, with this as the header `Berth-Pass` and its path as `Berth-Path`.
    Forward {
        pass: String,
        /// Whether its pages run code for whoever reaches them, as a notebook's do.
        #[serde(rename = "runsCode")]
        runs_code: bool,
    },
}
