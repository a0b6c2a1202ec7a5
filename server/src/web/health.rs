//! What the kubelet and Prometheus ask.

use std::sync::Arc;

use axum::{
    Extension,
    extract::State,
    http::{StatusCode, request::Parts},
    response::IntoResponse,
};
use berth_portal::Portal;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{api::Failure, auth, observe::Metrics, openapi::Section};

pub const PATHS: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

pub fn router(metrics: &Arc<Metrics>) -> OpenApiRouter<Portal> {
    let routes = [routes!(get_health), routes!(get_readiness), routes!(get_metrics)];
    let section = Section::new("probes", "Under a base path, these are also served at the root.", routes);
    section.router().layer(Extension(Arc::clone(metrics)))
}

/// Tell that Berth runs
#[utoipa::path(get, path = "/healthz", security(()), responses((status = 200, body = String)))]
async fn get_health() -> &'static str {
    "ok\n"
}

/// Tell whether this replica should be sent requests
#[utoipa::path(get, path = "/readyz", security(()),
    responses((status = 200, body = String), (status = 503, description = "Why not.", body = String)))]
async fn get_readiness(State(portal): State<Portal>) -> Result<&'static str, (StatusCode, String)> {
    portal.readiness().map(|()| "ok\n").map_err(|problem| (StatusCode::SERVICE_UNAVAILABLE, format!("{problem}\n")))
}

/// Read this replica's metrics
#[utoipa::path(get, path = "/metrics",
    responses((status = 200, body = String, content_type = "application/openmetrics-text"), (status = 401)))]
async fn get_metrics(
    Extension(metrics): Extension<Arc<Metrics>>,
    request: Parts,
) -> Result<impl IntoResponse, Failure> {
    auth::caller(&request)?;
    Ok(metrics.reply())
}
