//! Node pools that can grow. A body is a declared pool's `spec`.

use axum::{Json, response::Response};
use berth_model::{
    consent::Existing,
    form::SpecPreview,
    plan::Plan,
    pool::{Declaration, PoolSummary, UnreadablePool},
    problem::FieldErrors,
};
use berth_portal::Spec;
use berth_workloads::pool;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Failure, Reply,
    extract::{At, Caller, Params, Saving, Text},
    plans::{Confirming, plan_or_nothing},
    revisions::{IfMatch, Tagged},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(list_pools), routes!(get_pool, save_pool, delete_pool)]
}

#[derive(Serialize, ToSchema)]
struct PoolList {
    items: Vec<PoolSummary>,
    unreadable: Vec<UnreadablePool>,
}

#[derive(Serialize, ToSchema)]
struct DeclaredPool {
    name: String,
    revision: String,
    spec: Declaration,
}

/// The pool, or for a dry run its preview.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum SavedPool {
    Stored(DeclaredPool),
    Preview(SpecPreview),
}

/// List Karpenter's pools and the declared ones
#[utoipa::path(get, path = "/pools", responses((status = 200, body = PoolList)))]
async fn list_pools(Caller(cluster): Caller) -> Reply<PoolList> {
    let (items, unreadable) = cluster.pool_reader().await?.pools().await?;
    Ok(Json(PoolList { items, unreadable }))
}

/// Read a declared pool
#[utoipa::path(get, path = "/pools/{name}", responses((status = 200, body = DeclaredPool, headers(("ETag" = String)))))]
async fn get_pool(Caller(cluster): Caller, At(name): At) -> Result<Tagged<DeclaredPool>, Failure> {
    let (spec, revision) = cluster.declared_pool(&name).await?;
    Ok(Tagged::new(revision.clone(), DeclaredPool { name, revision, spec }))
}

/// Declare a pool, or replace its declaration
#[utoipa::path(put, path = "/pools/{name}", params(Saving, IfMatch), request_body = Declaration,
    responses((status = 200, body = SavedPool, headers(("ETag" = String)))))]
async fn save_pool(
    Caller(cluster): Caller,
    At(name): At,
    Params(saving): Params<Saving>,
    expected: IfMatch,
    Text(body): Text,
) -> Result<Tagged<SavedPool>, Failure> {
    let spec = pool::from_request(&body)?;
    if saving.dry_run {
        Declaration::check_name(&name)?;
        let preview = cluster.pool_reader().await?.preview_saving_pool(&name, &spec, FieldErrors::default()).await?;
        return Ok(Tagged::untagged(SavedPool::Preview(preview)));
    }
    expected.put(&cluster, &name, &spec).await?;
    Ok(get_pool(Caller(cluster), At(name)).await?.map(SavedPool::Stored))
}

/// Delete a pool's declaration
///
/// Its nodes stay.
#[utoipa::path(delete, path = "/pools/{name}", params(Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn delete_pool(
    Caller(cluster): Caller,
    At(name): At,
    Params(how): Params<Confirming>,
) -> Result<Response, Failure> {
    let consent = how.or_up_to(Existing::Replace, false);
    Ok(plan_or_nothing(cluster.delete::<Declaration>(&name, &consent).await?, &consent))
}
