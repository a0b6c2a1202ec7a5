//! Workloads that exist.

use axum::{
    Json, Router,
    extract::Path,
    routing::{get, post},
};
use berth_model::{
    submission::{Existing, Receipt},
    views::{Drift, Occupants, Placement, WorkloadDetail, WorkloadName},
};
use berth_portal::{Consent, Portal};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Failure,
    extract::{Caller, Params},
};

pub fn router() -> Router<Portal> {
    let at = |rest: &str| format!("/namespaces/{{namespace}}/workloads/{{kind}}/{{name}}{rest}");
    Router::new()
        .route(&at(""), get(read))
        .route(&at("/events"), get(events))
        .route(&at("/placement"), get(placement))
        .route(&at("/drift"), get(drift))
        .route(&at("/reapply"), post(reapply))
        .route(&at("/run-again"), post(run_again))
        .route("/workloads-on", get(occupants))
}

#[derive(Deserialize)]
struct At {
    namespace: String,
    #[serde(flatten)]
    workload: WorkloadName,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Reapplying {
    existing: Option<Existing>,
    force: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Copying {
    name: Option<String>,
    force: bool,
    dry_run: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Search {
    nodes: String,
    namespace: String,
}

async fn read(Caller(session): Caller, Path(at): Path<At>) -> Result<Json<WorkloadDetail>, Failure> {
    Ok(Json(session.workload(&at.namespace, &at.workload).await?))
}

async fn events(Caller(session): Caller, Path(at): Path<At>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "items": session.workload_events(&at.namespace, &at.workload).await? })))
}

async fn placement(Caller(session): Caller, Path(at): Path<At>) -> Result<Json<Placement>, Failure> {
    Ok(Json(session.placement(&at.namespace, &at.workload).await?))
}

async fn drift(Caller(session): Caller, Path(at): Path<At>) -> Result<Json<Drift>, Failure> {
    Ok(Json(session.drift(&at.namespace, &at.workload).await?))
}

async fn reapply(
    Caller(session): Caller,
    Path(at): Path<At>,
    Params(Reapplying { existing, force }): Params<Reapplying>,
) -> Result<Json<Receipt>, Failure> {
    Ok(Json(session.reapply(&at.namespace, &at.workload, consent(force), existing.unwrap_or(Existing::Ask)).await?))
}

async fn run_again(
    Caller(session): Caller,
    Path(At { namespace, workload }): Path<At>,
    Params(Copying { name, force, dry_run }): Params<Copying>,
) -> Result<Json<Receipt>, Failure> {
    let name = match name {
        Some(name) => name,
        None => session.name_for_copy(&namespace, &workload).await?,
    };
    if dry_run {
        let forecast = session.preview_copy(&namespace, &workload, &name).await?.forecast;
        return Ok(Json(Receipt { items: Vec::new(), forecasts: vec![forecast] }));
    }
    Ok(Json(session.run_again(&namespace, &workload, &name, consent(force)).await?))
}

async fn occupants(Caller(session): Caller, Params(search): Params<Search>) -> Result<Json<Occupants>, Failure> {
    Ok(Json(session.occupants(&search.nodes, &search.namespace).await?))
}

fn consent(force: bool) -> Consent {
    if force { Consent::EvenIfUnschedulable } else { Consent::IfSchedulable }
}
