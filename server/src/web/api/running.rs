//! What people do with their workloads all day: list, open, read the logs, stop and resume.

use std::convert::Infallible;

use axum::{
    Extension, Json,
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use berth_model::{
    consent::Existing,
    plan::Plan,
    workload::{LogsQuery, Opening, Why, WorkloadList, WorkloadQuery},
};
use berth_portal::Arrival;
use futures::StreamExt;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Failure, Reply,
    extract::{At, Caller, Params},
    plans::Confirming,
    workloads::Address,
};
use crate::web::section::Route;

/// Lines that are ready together are sent together.
const LINES_AT_ONCE: usize = 64;

pub fn routes() -> Vec<Route> {
    vec![
        routes!(list_workloads),
        routes!(explain_workload),
        routes!(open_workload),
        routes!(read_workload_logs),
        routes!(stop_workload),
        routes!(resume_workload),
    ]
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Forcing {
    /// Go on whatever follows. Otherwise a loss of claims, or pods that could never start, is a 409 with the plan.
    force: bool,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Forwarding {
    /// Give a pass for forwarding a port, even where Berth has a domain for workloads.
    forward: bool,
}

/// List a namespace's workloads, with their states
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads",
    params(WorkloadQuery), responses((status = 200, body = WorkloadList)))]
async fn list_workloads(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(query): Params<WorkloadQuery>,
) -> Reply<WorkloadList> {
    Ok(Json(cluster.namespace(&namespace).pod_reader().await?.workload_list(&query).await?))
}

/// Explain why a workload waits
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads/{kind}/{name}/why", responses((status = 200, body = Why)))]
async fn explain_workload(Caller(cluster): Caller, At(at): At<Address>) -> Reply<Why> {
    Ok(Json(cluster.namespace(&at.namespace).pod_reader().await?.why_workload(&at.workload).await?))
}

/// Get the way to a workload's own pages
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads/{kind}/{name}/open",
    params(Forwarding), responses((status = 200, body = Opening)))]
async fn open_workload(
    Caller(cluster): Caller,
    At(at): At<Address>,
    Params(Forwarding { forward }): Params<Forwarding>,
    Extension(arrival): Extension<Arrival>,
) -> Reply<Opening> {
    Ok(Json(cluster.namespace(&at.namespace).pod_reader().await?.open(&at.workload, &arrival, forward).await?))
}

/// Stream the logs of a workload's pods
///
/// With several pods, each line begins with its pod's name in brackets.
#[utoipa::path(get, path = "/namespaces/{namespace}/workloads/{kind}/{name}/logs",
    params(LogsQuery), responses((status = 200, body = String, content_type = "text/plain")))]
async fn read_workload_logs(
    Caller(cluster): Caller,
    At(at): At<Address>,
    Params(query): Params<LogsQuery>,
) -> Result<Response, Failure> {
    let lines = cluster.namespace(&at.namespace).pod_reader().await?.logs(&at.workload, &query).await?;
    let body = Body::from_stream(lines.ready_chunks(LINES_AT_ONCE).map(|lines| Ok::<_, Infallible>(lines.concat())));
    // nginx would hold lines back until it had a buffer full.
    Ok(([(header::CONTENT_TYPE.as_str(), "text/plain; charset=utf-8"), ("x-accel-buffering", "no")], body)
        .into_response())
}

/// Take a workload's pods away, and keep the workload
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads/{kind}/{name}/stop",
    params(Forcing, Confirming), responses((status = 200, body = Plan)))]
async fn stop_workload(
    Caller(cluster): Caller,
    At(at): At<Address>,
    Params(Forcing { force }): Params<Forcing>,
    Params(how): Params<Confirming>,
) -> Reply<Plan> {
    Ok(Json(cluster.namespace(&at.namespace).stop(&at.workload, &how.or_up_to(Existing::Update, force)).await?))
}

/// Start a stopped workload again, at the size that it had
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads/{kind}/{name}/resume",
    params(Forcing, Confirming), responses((status = 200, body = Plan)))]
async fn resume_workload(
    Caller(cluster): Caller,
    At(at): At<Address>,
    Params(Forcing { force }): Params<Forcing>,
    Params(how): Params<Confirming>,
) -> Reply<Plan> {
    Ok(Json(cluster.namespace(&at.namespace).resume(&at.workload, &how.or_up_to(Existing::Update, force)).await?))
}
