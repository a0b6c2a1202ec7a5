use axum::Json;
use berth_model::workload::{Event, Log, LogQuery, PodDetail, Why};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{At, Caller, Named, Params},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(get_pod), routes!(explain_pod), routes!(list_pod_events), routes!(get_pod_log)]
}

#[derive(Serialize, ToSchema)]
pub struct EventList {
    /// The newest come first.
    pub items: Vec<Event>,
}

/// Read a pod's phase, node and containers
#[utoipa::path(get, path = "/namespaces/{namespace}/pods/{name}", responses((status = 200, body = PodDetail)))]
async fn get_pod(Caller(cluster): Caller, At((namespace, name)): Named) -> Reply<PodDetail> {
    Ok(Json(cluster.namespace(&namespace).pod_reader().await?.pod(&name).await?))
}

/// Explain why a pod is pending
#[utoipa::path(get, path = "/namespaces/{namespace}/pods/{name}/why", responses((status = 200, body = Why)))]
async fn explain_pod(Caller(cluster): Caller, At((namespace, name)): Named) -> Reply<Why> {
    Ok(Json(cluster.namespace(&namespace).pod_reader().await?.why(&name).await?))
}

/// List a pod's events
#[utoipa::path(get, path = "/namespaces/{namespace}/pods/{name}/events", responses((status = 200, body = EventList)))]
async fn list_pod_events(Caller(cluster): Caller, At((namespace, name)): Named) -> Reply<EventList> {
    Ok(Json(EventList { items: cluster.namespace(&namespace).pod_reader().await?.pod_events(&name).await? }))
}

/// Read the end of a container's log
#[utoipa::path(get, path = "/namespaces/{namespace}/pods/{name}/log",
    params(LogQuery), responses((status = 200, body = Log)))]
async fn get_pod_log(
    Caller(cluster): Caller,
    At((namespace, name)): Named,
    Params(query): Params<LogQuery>,
) -> Reply<Log> {
    Ok(Json(cluster.namespace(&namespace).pod_reader().await?.log(&name, &query).await?))
}
