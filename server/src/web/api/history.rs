use axum::{
    Json,
    extract::{Path, Query, State},
};
use berth_model::history::{EntryPoint, Page};
use berth_portal::Portal;
use serde::Deserialize;

use super::Failure;

#[derive(Deserialize)]
pub struct Paging {
    before: Option<i64>,
}

pub async fn list(
    State(portal): State<Portal>,
    Path(namespace): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page>, Failure> {
    Ok(Json(portal.session(EntryPoint::Api).history(&namespace, paging.before).await?))
}
