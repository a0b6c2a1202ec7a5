//! The fleet's map, and who can run where. Each takes the query of its page.

use axum::{Json, extract::Path};
use berth_model::views::{Fleet, FleetQuery, ReachQuery, ReachTable};

use super::{
    Failure,
    extract::{Caller, Params},
};

pub async fn map(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(query): Params<FleetQuery>,
) -> Result<Json<Fleet>, Failure> {
    Ok(Json(session.fleet(&namespace, query).await?))
}

pub async fn reach(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Params(query): Params<ReachQuery>,
) -> Result<Json<ReachTable>, Failure> {
    Ok(Json(session.reach(&namespace, query).await?))
}
