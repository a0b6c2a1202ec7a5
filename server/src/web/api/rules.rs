//! Placement rules. A body is a rule's `spec`.

use axum::{
    Json,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use berth_model::problem::{FieldErrors, Problem};
use berth_workloads::rule;
use serde_json::{Value, json};

use super::{
    Failure,
    extract::{Caller, Params, Saving, Text},
    revisions::{may_replace, refusal, tagged},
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
    let saved = match session.replace_rule(&name, &spec, &|stored| may_replace(&headers, stored)).await {
        Err(Problem::NotFound(_)) if !headers.contains_key(header::IF_MATCH) => session.create_rule(&name, &spec).await,
        replaced => replaced,
    };
    match saved {
        Ok(()) => read(Caller(session), Path(name)).await,
        Err(problem) => Ok(refusal(&headers, problem)),
    }
}

pub async fn delete(Caller(session): Caller, Path(name): Path<String>) -> Result<StatusCode, Failure> {
    Ok(session.delete_rule(&name).await.map(|()| StatusCode::NO_CONTENT)?)
}
