//! A namespace's policy.

use axum::{extract::Path, http::HeaderMap, response::Response};
use berth_workloads::policy::Policy;

use super::{
    Failure,
    extract::{Caller, Text},
    revisions::{may_replace, refusal, tagged},
};

pub async fn read(Caller(session): Caller, Path(namespace): Path<String>) -> Result<Response, Failure> {
    let (policy, revision) = session.policy(&namespace).await?;
    Ok(tagged(policy, &revision))
}

pub async fn replace(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    headers: HeaderMap,
    Text(body): Text,
) -> Result<Response, Failure> {
    let (policy, conditions) = (Policy::from_request(&body)?, headers.clone());
    let saved = session.set_policy(&namespace, policy.clone(), move |stored| may_replace(&conditions, stored)).await;
    Ok(saved.map_or_else(|problem| refusal(&headers, problem), |revision| tagged(policy, &revision)))
}
