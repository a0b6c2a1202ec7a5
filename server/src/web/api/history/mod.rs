//! The history of a namespace, and that of what is in none: rules and declared pools.

mod export;

use axum::{Json, response::Response};
use berth_model::{
    consent::Existing,
    history::{Entry, FilterForm, Page},
    plan::Plan,
    problem::Problem,
};
use berth_portal::{ClusterHandle, Scope};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Failure, Reply,
    extract::{At, Caller, Named, Params},
    plans::{Confirming, plan_or_nothing},
    spreadsheet::Exporting,
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![
        routes!(list_history),
        routes!(export_history),
        routes!(roll_back),
        routes!(list_cluster_history),
        routes!(export_cluster_history),
        routes!(roll_back_in_cluster),
    ]
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct RollingBack {
    /// Also if the object has been changed since. Otherwise that is a 409.
    force: bool,
}

/// List a namespace's writes, the newest first
#[utoipa::path(get, path = "/namespaces/{namespace}/history",
    params(FilterForm), responses((status = 200, body = Page)))]
async fn list_history(Caller(cluster): Caller, At(namespace): At, Params(filter): Params<FilterForm>) -> Reply<Page> {
    Ok(Json(cluster.history_reader(Scope::Namespace(&namespace)).await?.page(&filter).await?))
}

/// Download a namespace's writes as one file
#[utoipa::path(get, path = "/namespaces/{namespace}/history/export", params(Exporting, FilterForm),
    responses((status = 200, content((Vec<Entry> = "application/json"), (String = "text/csv")))))]
async fn export_history(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(filter): Params<FilterForm>,
    Params(Exporting { format }): Params<Exporting>,
) -> Result<Response, Failure> {
    Ok(export::download(format, cluster, Scope::Namespace(namespace), filter).await?)
}

/// Undo a write to a template or a policy
#[utoipa::path(post, path = "/namespaces/{namespace}/history/{id}/rollback",
    params(("id" = i64, Path), RollingBack, Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn roll_back(
    Caller(cluster): Caller,
    At((namespace, id)): Named,
    Params(rolling_back): Params<RollingBack>,
    Params(how): Params<Confirming>,
) -> Result<Response, Failure> {
    undo(&cluster, Scope::Namespace(&namespace), &id, rolling_back, how).await
}

/// List the writes to rules and declared pools, the newest first
#[utoipa::path(get, path = "/cluster-history", params(FilterForm), responses((status = 200, body = Page)))]
async fn list_cluster_history(Caller(cluster): Caller, Params(filter): Params<FilterForm>) -> Reply<Page> {
    Ok(Json(cluster.history_reader(Scope::Cluster).await?.page(&filter).await?))
}

/// Download the writes to rules and declared pools as one file
#[utoipa::path(get, path = "/cluster-history/export", params(Exporting, FilterForm),
    responses((status = 200, content((Vec<Entry> = "application/json"), (String = "text/csv")))))]
async fn export_cluster_history(
    Caller(cluster): Caller,
    Params(filter): Params<FilterForm>,
    Params(Exporting { format }): Params<Exporting>,
) -> Result<Response, Failure> {
    Ok(export::download(format, cluster, Scope::Cluster, filter).await?)
}

/// Undo a write to a rule or a declared pool
#[utoipa::path(post, path = "/cluster-history/{id}/rollback",
    params(("id" = i64, Path), RollingBack, Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn roll_back_in_cluster(
    Caller(cluster): Caller,
    At(id): At,
    Params(rolling_back): Params<RollingBack>,
    Params(how): Params<Confirming>,
) -> Result<Response, Failure> {
    undo(&cluster, Scope::Cluster, &id, rolling_back, how).await
}

async fn undo(
    cluster: &ClusterHandle,
    scope: Scope<&str>,
    id: &str,
    RollingBack { force }: RollingBack,
    how: Confirming,
) -> Result<Response, Failure> {
    let id = id.parse().map_err(|_| Problem::at("id", "Use the id of an entry."))?;
    let consent = how.or_up_to(Existing::Replace, force);
    Ok(plan_or_nothing(cluster.roll_back(scope, id, &consent).await?, &consent))
}
