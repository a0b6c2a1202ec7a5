use axum::{Json, extract::Path};
use berth_model::views::{Log, LogQuery, PodDetail, Why};
use serde_json::{Value, json};

use super::{
    Failure,
    extract::{Caller, Params},
};

pub async fn why(
    Caller(session): Caller,
    Path((namespace, pod)): Path<(String, String)>,
) -> Result<Json<Why>, Failure> {
    Ok(Json(session.why(&namespace, &pod).await?))
}

pub async fn read(
    Caller(session): Caller,
    Path((namespace, pod)): Path<(String, String)>,
) -> Result<Json<PodDetail>, Failure> {
    Ok(Json(session.pod(&namespace, &pod).await?))
}

pub async fn events(
    Caller(session): Caller,
    Path((namespace, pod)): Path<(String, String)>,
) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "items": session.pod_events(&namespace, &pod).await? })))
}

pub async fn log(
    Caller(session): Caller,
    Path((namespace, pod)): Path<(String, String)>,
    Params(query): Params<LogQuery>,
) -> Result<Json<Log>, Failure> {
    Ok(Json(session.log(&namespace, &pod, &query).await?))
}
