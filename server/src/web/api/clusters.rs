use axum::Json;
use berth_model::cluster::ClusterStatus;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Reply, extract::Anywhere};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(list_served_clusters)]
}

#[derive(Serialize, ToSchema)]
struct ClusterStatusList {
    /// In the admin's order.
    items: Vec<ClusterStatus>,
}

/// List the clusters on which the caller has rights, with how fresh each is
#[utoipa::path(get, path = "/clusters", responses((status = 200, body = ClusterStatusList)))]
async fn list_served_clusters(Anywhere(session, destination): Anywhere) -> Reply<ClusterStatusList> {
    let mut items = session.cluster_statuses("").await;
    items.retain(|status| destination.includes(&status.name));
    Ok(Json(ClusterStatusList { items }))
}
