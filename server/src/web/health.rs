//! Probes.

use axum::{Router, extract::State, http::StatusCode, routing::get};
use berth_portal::Portal;

pub fn router() -> Router<Portal> {
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(ready))
}

async fn ready(State(portal): State<Portal>) -> Result<&'static str, (StatusCode, String)> {
    portal.readiness().map(|()| "ok\n").map_err(|problem| (StatusCode::SERVICE_UNAVAILABLE, format!("{problem}\n")))
}
