//! Revisions as entity tags, for writes that must not replace what the caller has not seen.

use axum::{
    Json,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use berth_model::problem::Problem;
use berth_portal::{Session, Spec};
use serde::Serialize;

use super::Failure;

pub fn tagged(body: impl Serialize, revision: &str) -> Response {
    ([(header::ETAG, format!("\"{revision}\""))], Json(body)).into_response()
}

/// Without `If-Match`, any revision may be replaced.
pub fn may_replace(headers: &HeaderMap, revision: &str) -> bool {
    let lists = headers.get_all(header::IF_MATCH).into_iter().filter_map(|list| list.to_str().ok());
    let mut tags = lists.flat_map(|list| list.split(',')).map(str::trim);
    !headers.contains_key(header::IF_MATCH) || tags.any(|tag| tag == "*" || tag.trim_matches('"') == revision)
}

/// Replaces the object, or creates it unless the caller expects one to exist.
pub async fn put(session: &Session, name: &str, spec: &impl Spec, headers: &HeaderMap) -> Result<(), Problem> {
    match session.replace(name, spec, &|stored| may_replace(headers, stored)).await {
        Err(Problem::NotFound(_)) if !headers.contains_key(header::IF_MATCH) => session.create(name, spec).await,
        replaced => replaced,
    }
}

pub fn refusal(headers: &HeaderMap, problem: Problem) -> Response {
    match problem {
        Problem::Changed(_) if headers.contains_key(header::IF_MATCH) => {
            (StatusCode::PRECONDITION_FAILED, Failure(problem)).into_response()
        }
        other => Failure(other).into_response(),
    }
}
