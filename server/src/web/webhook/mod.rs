//! The admission webhook, on a TLS listener of its own that serves nothing else of Berth.

mod certificate;
mod listener;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, State},
    routing::{any, post},
};
use berth_portal::Portal;
use berth_workloads::webhook::{Review, configuration::PATH};
use serde_json::Value;

pub use self::{certificate::Certificate, listener::TlsListener};
use super::api::Failure;

/// An update's review holds two objects, and the API server takes 3 MiB for each.
const LARGEST_REVIEW: usize = 7 << 20;

pub fn router(portal: Portal) -> Router {
    Router::new()
        .route(PATH, post(mutate))
        // It takes a body too, which makes it the benchmark's baseline.
        .route("/healthz", any(async |_: Bytes| "ok\n"))
        .layer(DefaultBodyLimit::max(LARGEST_REVIEW))
        .with_state(portal)
}

/// To the API server any status but 200 is a failed call, which its `failurePolicy` decides.
async fn mutate(State(portal): State<Portal>, Json(Review { request }): Json<Review>) -> Result<Json<Value>, Failure> {
    Ok(Json(portal.admit(&request)?.reply_to(&request)))
}
