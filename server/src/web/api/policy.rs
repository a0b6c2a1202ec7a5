//! A namespace's policy.

use berth_workloads::policy::Policy;
use utoipa_axum::routes;

use super::{
    Failure,
    extract::{At, Caller, Text},
    revisions::{IfMatch, Tagged},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(get_policy, replace_policy)]
}

/// Read a namespace's policy
#[utoipa::path(get, path = "/namespaces/{namespace}/policy",
    responses((status = 200, body = Policy, headers(("ETag" = String)))))]
async fn get_policy(Caller(cluster): Caller, At(namespace): At) -> Result<Tagged<Policy>, Failure> {
    let (policy, revision) = cluster.namespace(&namespace).policy().await?;
    Ok(Tagged::new(revision, policy))
}

/// Replace a namespace's policy
#[utoipa::path(put, path = "/namespaces/{namespace}/policy", params(IfMatch), request_body = Policy,
    responses((status = 200, body = Policy, headers(("ETag" = String)))))]
async fn replace_policy(
    Caller(cluster): Caller,
    At(namespace): At,
    expected: IfMatch,
    Text(body): Text,
) -> Result<Tagged<Policy>, Failure> {
    let policy = Policy::from_request(&body)?;
    let saved = cluster.namespace(&namespace).set_policy(&policy, &|stored| expected.allows(stored)).await;
    Ok(Tagged::new(saved.map_err(|problem| expected.refusal(problem))?, policy))
}
