use axum::Json;
use berth_model::workload::QueueView;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{At, Caller},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(list_queues)]
}

#[derive(Serialize, ToSchema)]
struct QueueList {
    items: Vec<QueueView>,
}

/// List a namespace's queues, with their quota and workloads
#[utoipa::path(get, path = "/namespaces/{namespace}/queues", responses((status = 200, body = QueueList)))]
async fn list_queues(Caller(cluster): Caller, At(namespace): At) -> Reply<QueueList> {
    Ok(Json(QueueList { items: cluster.namespace(&namespace).member().await?.queues().await? }))
}
