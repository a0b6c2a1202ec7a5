use axum::{
    Json,
    extract::{Path, Query, State, rejection::QueryRejection},
};
use berth_model::{
    history::{EntryPoint, Page},
    problem::Problem,
};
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
    paging: Result<Query<Paging>, QueryRejection>,
) -> Result<Json<Page>, Failure> {
    let paging = paging.map_err(|_| Problem::at("before", "Give the id of an entry."))?;
    Ok(Json(portal.session(EntryPoint::Api).history(&namespace, paging.before).await?))
}
