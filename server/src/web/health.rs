//! What the kubelet and Prometheus ask.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Query, State},
    http::{StatusCode, request::Parts},
    response::IntoResponse,
};
use berth_portal::Portal;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{api::Failure, auth, observe::Metrics, section::Section};

pub fn router(metrics: &Arc<Metrics>) -> OpenApiRouter<Portal> {
    let routes = [routes!(get_health), routes!(get_readiness), routes!(get_metrics)];
    let section = Section::new("probes", "Under a base path, these are also served at the root.", routes);
    section.router().layer(Extension(Arc::clone(metrics)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Excluding {
    /// A check to leave out. Forecasts and the webhook need no database.
    #[param(inline)]
    exclude: Option<Check>,
}

#[derive(PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Check {
    Database,
}

/// Tell that Berth runs
#[utoipa::path(get, path = "/healthz", security(()), responses((status = 200, body = String)))]
async fn get_health() -> &'static str {
    "ok\n"
}

/// Tell whether this replica should be sent requests
#[utoipa::path(get, path = "/readyz", security(()), params(Excluding),
    responses((status = 200, body = String), (status = 503, description = "Why not.", body = String),
        (status = 400, description = "There is no such check.", body = String)))]
async fn get_readiness(
    State(portal): State<Portal>,
    Query(Excluding { exclude }): Query<Excluding>,
) -> Result<&'static str, (StatusCode, String)> {
    let unready = |problem| (StatusCode::SERVICE_UNAVAILABLE, format!("{problem}\n"));
    portal.readiness().map_err(unready)?;
    if exclude != Some(Check::Database) {
        portal.readiness_to_write().await.map_err(unready)?;
    }
    Ok("ok\n")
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
