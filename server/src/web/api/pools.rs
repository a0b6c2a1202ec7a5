//! Node pools that can grow. A body is a declared pool's `spec`.

use axum::{
    Json,
    extract::Path,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use berth_model::{pool::Declaration, problem::FieldErrors};
use berth_workloads::pool;
use serde_json::{Value, json};

use super::{
    Failure,
    extract::{Caller, Params, Saving, Text},
    revisions::{put, refusal, tagged},
};

pub async fn list(Caller(session): Caller) -> Result<Json<Value>, Failure> {
    let (items, unreadable) = session.pools().await?;
    Ok(Json(json!({ "items": items, "unreadable": unreadable })))
}

pub async fn read(Caller(session): Caller, Path(name): Path<String>) -> Result<Response, Failure> {
    let (spec, revision) = session.declared_pool(&name).await?;
    Ok(tagged(json!({ "name": name, "revision": revision, "spec": spec }), &revision))
}

pub async fn save(
    Caller(session): Caller,
    Path(name): Path<String>,
    Params(saving): Params<Saving>,
    headers: HeaderMap,
    Text(body): Text,
) -> Result<Response, Failure> {
    let spec = pool::from_request(&body)?;
    if saving.dry_run {
        return Ok(Json(session.preview_saving_pool(&name, &spec, FieldErrors::default()).await?).into_response());
    }
    match put(&session, &name, &spec, &headers).await {
        Ok(()) => read(Caller(session), Path(name)).await,
        Err(problem) => Ok(refusal(&headers, problem)),
    }
}

pub async fn delete(Caller(session): Caller, Path(name): Path<String>) -> Result<StatusCode, Failure> {
    Ok(session.delete::<Declaration>(&name).await.map(|()| StatusCode::NO_CONTENT)?)
}
