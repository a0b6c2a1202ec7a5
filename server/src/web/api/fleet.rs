//! The fleet's map, and who can run where. Each takes the query of its page.

use axum::Json;
use berth_model::fleet::{Fleet, FleetQuery, ReachQuery, ReachTable};
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{At, Caller, Params},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(get_fleet), routes!(get_reach)]
}

/// Map the nodes, with what is free on each
#[utoipa::path(get, path = "/namespaces/{namespace}/fleet",
    params(FleetQuery), responses((status = 200, body = Fleet)))]
async fn get_fleet(Caller(cluster): Caller, At(namespace): At, Params(query): Params<FleetQuery>) -> Reply<Fleet> {
    Ok(Json(cluster.namespace(&namespace).member().await?.fleet(query).await?))
}

/// Tell which namespace can run which template
#[utoipa::path(get, path = "/namespaces/{namespace}/reach",
    params(ReachQuery), responses((status = 200, body = ReachTable)))]
async fn get_reach(Caller(cluster): Caller, At(namespace): At, Params(query): Params<ReachQuery>) -> Reply<ReachTable> {
    Ok(Json(cluster.namespace(&namespace).member().await?.reach(query).await?))
}
