use axum::{Json, extract::Path};
use berth_model::history::Page;
use serde::Deserialize;

use super::{
    Failure,
    extract::{Caller, Params},
};

#[derive(Deserialize)]
pub struct Paging {
    before: Option<i64>,
}

pub async fn list(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page>, Failure> {
    Ok(Json(session.history(&namespace, paging.before).await?))
}
