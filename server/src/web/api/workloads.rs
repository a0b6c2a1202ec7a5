//! Workloads that exist.

use axum::Json;
use berth_model::{
    consent::Existing,
    plan::Plan,
    workload::{Drift, Occupants, Placement, WorkloadDetail, WorkloadName},
};
use berth_portal::Scope;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{At, Caller, Params},
    plans::Confirming,
    pods::EventList,
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![
        routes!(get_workload, delete_workload),
        routes!(scale_workload),
        routes!(list_workload_events),
        routes!(get_workload_placement),
        routes!(get_workload_drift),
        routes!(reapply_workload),
        routes!(run_workload_again),
        routes!(list_workloads_on_nodes),
    ]
}

#[derive(Deserialize)]
pub(super) struct Address {
    pub namespace: String,
    #[serde(flatten)]
    pub workload: WorkloadName,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Reapplying {
    /// How far the change may go. The default is `ask`, which answers 409 with the diff.
    #[param(inline)]
    existing: Option<Existing>,
    /// Accept a forecast of `unschedulable`.
    force: bool,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Scaling {
    #[param(required, value_type = u32)]
    replicas: String,
    /// It may be left out if only one can be scaled.
    pod_set: Option<String>,
    /// Go on whatever follows. Otherwise anything but pods that stop or wait is a 409 with the plan.
    force: bool,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Copying {
    /// The copy's. By default Berth finds one that is free.
    name: Option<String>,
    /// Accept a forecast of `unschedulable`.
    force: bool,
    /// Give the forecast, and write nothing.
    dry_run: bool,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Search {
    /// A label of the nodes, as `key=value`.
    #[param(required)]
    nodes: String,
    /// Look only in this one.
    namespace: String,
}

/// Read a workload, with its pod sets and their pods
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads/{kind}/{name}",
    responses((status = 200, body = WorkloadDetail)))]
async fn get_workload(Caller(cluster): Caller, At(at): At<Address>) -> Reply<WorkloadDetail> {
    Ok(Json(cluster.namespace(&at.namespace).pod_reader().await?.workload(&at.workload).await?))
}

/// Delete a workload, and its pods
#[utoipa::path(delete, path = "/namespaces/{namespace}/workloads/{kind}/{name}",
    params(Confirming), responses((status = 200, body = Plan)))]
async fn delete_workload(Caller(cluster): Caller, At(at): At<Address>, Params(how): Params<Confirming>) -> Reply<Plan> {
    Ok(Json(
        cluster.namespace(&at.namespace).delete_workload(&at.workload, &how.or_up_to(Existing::Replace, false)).await?,
    ))
}

/// Give a pod set of a workload another number of replicas
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads/{kind}/{name}/scale",
    params(Scaling, Confirming), responses((status = 200, body = Plan)))]
async fn scale_workload(
    Caller(cluster): Caller,
    At(at): At<Address>,
    Params(Scaling { replicas, pod_set, force }): Params<Scaling>,
    Params(how): Params<Confirming>,
) -> Reply<Plan> {
    let consent = how.or_up_to(Existing::Update, force);
    Ok(Json(cluster.namespace(&at.namespace).scale(&at.workload, pod_set.as_deref(), &replicas, &consent).await?))
}

/// List the events of a workload and its pods
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads/{kind}/{name}/events",
    responses((status = 200, body = EventList)))]
async fn list_workload_events(Caller(cluster): Caller, At(at): At<Address>) -> Reply<EventList> {
    Ok(Json(EventList {
        items: cluster.namespace(&at.namespace).pod_reader().await?.workload_events(&at.workload).await?,
    }))
}

/// Tell where a workload's pods landed, and what sent them there
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads/{kind}/{name}/placement",
    responses((status = 200, body = Placement)))]
async fn get_workload_placement(Caller(cluster): Caller, At(at): At<Address>) -> Reply<Placement> {
    Ok(Json(cluster.namespace(&at.namespace).pod_reader().await?.placement(&at.workload).await?))
}

/// Tell what today's templates, policy and rules would change in a workload
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads/{kind}/{name}/drift",
    responses((status = 200, body = Drift)))]
async fn get_workload_drift(Caller(cluster): Caller, At(at): At<Address>) -> Reply<Drift> {
    Ok(Json(cluster.namespace(&at.namespace).pod_reader().await?.drift(&at.workload).await?))
}

/// Apply today's templates, policy and rules to a workload
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads/{kind}/{name}/reapply",
    params(Reapplying, Confirming), responses((status = 200, body = Plan)))]
async fn reapply_workload(
    Caller(cluster): Caller,
    At(at): At<Address>,
    Params(Reapplying { existing, force }): Params<Reapplying>,
    Params(how): Params<Confirming>,
) -> Reply<Plan> {
    let consent = how.or_up_to(existing.unwrap_or(Existing::Ask), force);
    Ok(Json(cluster.namespace(&at.namespace).reapply(&at.workload, &consent).await?))
}

/// Launch a copy of a workload
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads/{kind}/{name}/run-again",
    params(Copying), responses((status = 200, body = Plan)))]
async fn run_workload_again(
    Caller(cluster): Caller,
    At(Address { namespace, workload }): At<Address>,
    Params(Copying { name, force, dry_run }): Params<Copying>,
) -> Reply<Plan> {
    let namespace = cluster.namespace(&namespace);
    let name = match name {
        Some(name) => name,
        None => namespace.name_for_copy(&workload).await?,
    };
    if dry_run {
        let forecast =
            namespace.pod_reader().await?.preview_copy(&workload, &name, Vec::new()).await?.workload.forecast;
        return Ok(Json(Plan { forecasts: vec![forecast], ..Plan::default() }));
    }
    Ok(Json(namespace.run_again(&workload, &name, &[], force).await?))
}

/// List the workloads that have pods on some nodes
#[utoipa::path(get, path = "/workloads-on", params(Search), responses((status = 200, body = Occupants)))]
async fn list_workloads_on_nodes(Caller(cluster): Caller, Params(search): Params<Search>) -> Reply<Occupants> {
    Ok(Json(cluster.occupants(&search.nodes, Scope::of_field(&search.namespace)).await?))
}
