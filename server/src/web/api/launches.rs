//! Launching by intent, with no manifest.

use axum::Json;
use berth_model::{accelerator::Accelerators, consent::Existing, launch::LaunchRequest, plan::Plan};
use berth_portal::Work;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{Anywhere, At, Caller, Params, Text},
    plans::Confirming,
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(launch), routes!(list_gpus)]
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Launching {
    /// What to do if the name is taken. The default is `refuse`.
    #[param(inline)]
    existing: Option<Existing>,
    /// Accept a forecast of `unschedulable`.
    force: bool,
}

/// Forecast and launch a notebook, a training run or an endpoint
///
/// If the forecast stands in the way, the error's `problem` is `refused` and its `detail` is that forecast.
#[utoipa::path(post, path = "/namespaces/{namespace}/launches",
    params(Launching, Confirming), request_body = LaunchRequest, responses((status = 200, body = Plan)))]
async fn launch(
    Anywhere(session, to): Anywhere,
    Params(Launching { existing, force }): Params<Launching>,
    Params(how): Params<Confirming>,
    Text(body): Text,
) -> Reply<Plan> {
    let consent = how.or_up_to(existing.unwrap_or(Existing::Refuse), force);
    Ok(Json(session.submit(&to.cluster, &to.namespace, Work::Request(body), &consent).await?))
}

/// List each model of GPU, with how many are free
#[utoipa::path(get, path = "/namespaces/{namespace}/gpus", responses((status = 200, body = Accelerators)))]
async fn list_gpus(Caller(cluster): Caller, At(namespace): At) -> Reply<Accelerators> {
    Ok(Json(cluster.namespace(&namespace).member().await?.accelerators().await?))
}
