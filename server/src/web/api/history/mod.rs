//! The history of a namespace, and that of what is in none: rules and declared pools.

mod export;

use axum::{Json, response::Response};
use berth_model::{
    history::{Entry, FilterForm, Page},
    plan::{Existing, Plan},
    problem::Problem,
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use self::export::Format;
use super::{
    Failure, Reply,
    extract::{At, Caller, Named, Params},
    plans::{Confirming, plan_or_nothing},
};
use crate::web::openapi::Route;

const NO_NAMESPACE: String = String::new();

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

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Exporting {
    #[serde(default)]
    #[param(inline)]
    format: Format,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct RollingBack {
    /// Also if the object has been changed since. Otherwise that is a 409.
    force: bool,
}

/// List a namespace's writes, the newest first
#[utoipa::path(get, path = "/namespaces/{namespace}/history", params(FilterForm), responses((status = 200, body = Page)))]
async fn list_history(Caller(session): Caller, At(namespace): At, Params(filter): Params<FilterForm>) -> Reply<Page> {
    Ok(Json(session.history(&namespace, &filter).await?))
}

/// Download a namespace's writes as one file
#[utoipa::path(get, path = "/namespaces/{namespace}/history/export", params(Exporting, FilterForm),
    responses((status = 200, content((Vec<Entry> = "application/json"), (String = "text/csv")))))]
async fn export_history(
    Caller(session): Caller,
    At(namespace): At,
    Params(filter): Params<FilterForm>,
    Params(Exporting { format }): Params<Exporting>,
) -> Result<Response, Failure> {
    let first = session.history(&namespace, &filter).await?;
    Ok(export::download(format, first, session, namespace, filter))
}

/// Undo a write to a template or a policy
#[utoipa::path(post, path = "/namespaces/{namespace}/history/{id}/rollback",
    params(("id" = i64, Path), RollingBack, Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn roll_back(
    Caller(session): Caller,
    At((namespace, id)): Named,
    Params(RollingBack { force }): Params<RollingBack>,
    Params(how): Params<Confirming>,
) -> Result<Response, Failure> {
    let id = id.parse().map_err(|_| Problem::at("id", "Use the id of an entry."))?;
    let consent = how.or_up_to(Existing::Replace, force);
    Ok(plan_or_nothing(session.roll_back(&namespace, id, &consent).await?, &consent))
}

/// List the writes to rules and declared pools, the newest first
#[utoipa::path(get, path = "/cluster-history", params(FilterForm), responses((status = 200, body = Page)))]
async fn list_cluster_history(caller: Caller, filter: Params<FilterForm>) -> Reply<Page> {
    list_history(caller, At(NO_NAMESPACE), filter).await
}

/// Download the writes to rules and declared pools as one file
#[utoipa::path(get, path = "/cluster-history/export", params(Exporting, FilterForm),
    responses((status = 200, content((Vec<Entry> = "application/json"), (String = "text/csv")))))]
async fn export_cluster_history(
    caller: Caller,
    filter: Params<FilterForm>,
    how: Params<Exporting>,
) -> Result<Response, Failure> {
    export_history(caller, At(NO_NAMESPACE), filter, how).await
}

/// Undo a write to a rule or a declared pool
#[utoipa::path(post, path = "/cluster-history/{id}/rollback",
    params(("id" = i64, Path), RollingBack, Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn roll_back_in_cluster(
    caller: Caller,
    At(id): At,
    force: Params<RollingBack>,
    how: Params<Confirming>,
) -> Result<Response, Failure> {
    roll_back(caller, At((NO_NAMESPACE, id)), force, how).await
}
