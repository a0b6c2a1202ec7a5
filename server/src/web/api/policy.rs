//! A namespace's policy. Its revision is the entity tag.

use axum::{
    Json,
    extract::{Path, State, rejection::StringRejection},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use berth_model::{history::EntryPoint, problem::Problem};
use berth_portal::Portal;
use berth_workloads::policy::Policy;

use super::Failure;

pub async fn read(State(portal): State<Portal>, Path(namespace): Path<String>) -> Result<Response, Failure> {
    let (policy, revision) = portal.session(EntryPoint::Api).policy(&namespace).await?;
    Ok(tagged(&policy, &revision))
}

pub async fn replace(
    State(portal): State<Portal>,
    Path(namespace): Path<String>,
    headers: HeaderMap,
    body: Result<String, StringRejection>,
) -> Result<Response, Failure> {
    let policy = Policy::from_request(&body.map_err(|error| Problem::at("policy", error.body_text()))?)?;
    let is_conditional = headers.contains_key(header::IF_MATCH);
    let may_replace = move |stored: &str| !is_conditional || is_matched(&headers, stored);
    match portal.session(EntryPoint::Api).set_policy(&namespace, policy.clone(), may_replace).await {
        Err(stale @ Problem::Changed(_)) if is_conditional => {
            Ok((StatusCode::PRECONDITION_FAILED, Failure(stale)).into_response())
        }
        outcome => Ok(tagged(&policy, &outcome?)),
    }
}

fn is_matched(headers: &HeaderMap, revision: &str) -> bool {
    let lists = headers.get_all(header::IF_MATCH).into_iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim).any(|tag| tag == "*" || tag.trim_matches('"') == revision)
}

fn tagged(policy: &Policy, revision: &str) -> Response {
    ([(header::ETAG, format!("\"{revision}\""))], Json(policy)).into_response()
}
