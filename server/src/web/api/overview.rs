//! Questions about the whole cluster, asked from a namespace.

use axum::{Json, extract::Path};
use berth_model::views::{Overview, Scenario, WhatIf};

use super::{
    Failure,
    extract::{Caller, Params},
};

pub async fn read(Caller(session): Caller, Path(namespace): Path<String>) -> Result<Json<Overview>, Failure> {
    Ok(Json(session.overview(&namespace).await?))
}

pub async fn what_if(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(scenario): Params<Scenario>,
) -> Result<Json<WhatIf>, Failure> {
    Ok(Json(session.what_if(&namespace, scenario).await?))
}
