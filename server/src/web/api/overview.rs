//! Questions about the whole cluster, asked from a namespace.

use axum::Json;
use berth_model::{
    fleet::{Scenario, WhatIf},
    overview::Overview,
};
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{At, Caller, Params},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(get_overview), routes!(get_what_if)]
}

/// List what needs attention, and each pool's capacity
#[utoipa::path(get, path = "/namespaces/{namespace}/overview", responses((status = 200, body = Overview)))]
async fn get_overview(Caller(cluster): Caller, At(namespace): At) -> Reply<Overview> {
    Ok(Json(cluster.namespace(&namespace).member().await?.overview().await?))
}

/// Tell what cordoning, removing or adding nodes would do to pods
///
/// Each list holds nodes' names and labels as `key=value`, set apart by commas. Nothing is changed.
#[utoipa::path(get, path = "/namespaces/{namespace}/what-if",
    params(Scenario), responses((status = 200, body = WhatIf)))]
async fn get_what_if(Caller(cluster): Caller, At(namespace): At, Params(scenario): Params<Scenario>) -> Reply<WhatIf> {
    Ok(Json(cluster.namespace(&namespace).member().await?.what_if(scenario).await?))
}
