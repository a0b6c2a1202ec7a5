//! Placement rules. A body is a rule's `spec`.

use axum::{
    Json,
    extract::Path,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use berth_model::{problem::FieldErrors, rule::Rule};
use berth_workloads::rule;
use serde_json::{Value, json};

use super::{
    Failure,
    extract::{Caller, Params, Saving, Text},
    revisions::{put, refusal, tagged},
};

pub async fn list(Caller(session): Caller) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "items": session.rules().await? })))
}

pub async fn read(Caller(session): Caller, Path(name): Path<String>) -> Result<Response, Failure> {
    let rule = session.rule(&name).await?;
    Ok(tagged(&rule, &rule.revision))
}

pub async fn save(
    Caller(session): Caller,
    Path(name): Path<String>,
    Params(saving): Params<Saving>,
    headers: HeaderMap,
    Text(body): Text,
) -> Result<Response, Failure> {
    let spec = rule::from_request(&body)?;
    if saving.dry_run {
        return Ok(Json(session.preview_saving_rule(&name, spec, FieldErrors::default()).await?).into_response());
    }
    match put(&session, &name, &spec, &headers).await {
        Ok(()) => read(Caller(session), Path(name)).await,
        Err(problem) => Ok(refusal(&headers, problem)),
    }
}

pub async fn delete(Caller(session): Caller, Path(name): Path<String>) -> Result<StatusCode, Failure> {
    Ok(session.delete::<Rule>(&name).await.map(|()| StatusCode::NO_CONTENT)?)
}
