//! The ledger, who holds GPUs now, and what has happened to workloads.

use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use berth_model::{
    notification::Notification,
    problem::Problem,
    usage::{Accuracy, GpuUse, Holding, Period, Usage, UsageRow},
};
use berth_portal::Scope;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Failure, Reply,
    extract::{Caller, Params},
    spreadsheet::{self, Exporting, Format},
};
use crate::web::section::Route;

const CSV_HEAD: &str = "from,to,namespace,owner,model,gpuHours,cpuHours,memoryHours,\
                        waitedGpuHours,waitedCpuHours,waitedMemoryHours,cost,knownCost,currency,gapSeconds";

pub fn routes() -> Vec<Route> {
    vec![routes!(get_usage), routes!(list_holdings), routes!(get_accuracy), routes!(list_notifications)]
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct During {
    #[param(inline)]
    period: Period,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Within {
    /// Only this one, and not all of the caller's.
    namespace: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct HoldingList {
    /// The most GPUs first.
    items: Vec<Holding>,
    /// `None` without prices.
    currency: Option<String>,
    gpu_use: GpuUse,
}

#[derive(Serialize, ToSchema)]
struct NotificationList {
    /// The latest 200, the newest first.
    items: Vec<Notification>,
}

/// Add up the hours and their cost, by namespace, owner and model
#[utoipa::path(get, path = "/usage", params(During, Within, Exporting),
    responses((status = 200, content((Usage = "application/json"), (String = "text/csv")))))]
async fn get_usage(
    Caller(cluster): Caller,
    Params(During { period }): Params<During>,
    Params(Within { namespace }): Params<Within>,
    Params(Exporting { format }): Params<Exporting>,
) -> Result<Response, Failure> {
    let usage = cluster.usage_reader(Scope::of_field(&namespace)).await?.usage(period).await?;
    let Format::Csv = format else { return Ok(Json(usage).into_response()) };
    let rows = spreadsheet::rows(usage.items.iter().map(|row| cells(row, &usage)));
    let rows = rows.map_err(|error| Problem::Internal(format!("The table cannot be written: {error}")))?;
    let headers = [
        (header::CONTENT_TYPE, spreadsheet::MEDIA_TYPE),
        (header::CONTENT_DISPOSITION, "attachment; filename=usage.csv"),
    ];
    Ok((headers, [spreadsheet::head(CSV_HEAD), rows].concat()).into_response())
}

/// List who holds GPUs now, and which of those are idle
#[utoipa::path(get, path = "/usage/now", params(Within), responses((status = 200, body = HoldingList)))]
async fn list_holdings(Caller(cluster): Caller, Params(Within { namespace }): Params<Within>) -> Reply<HoldingList> {
    let reader = cluster.usage_reader(Scope::of_field(&namespace)).await?;
    let (items, gpu_use) = tokio::try_join!(reader.holdings(), reader.gpu_use())?;
    Ok(Json(HoldingList { items, currency: reader.currency().map(str::to_owned), gpu_use }))
}

/// Tell how good the start times of the last 30 days were
#[utoipa::path(get, path = "/usage/accuracy", responses((status = 200, body = Accuracy)))]
async fn get_accuracy(Caller(cluster): Caller) -> Reply<Accuracy> {
    Ok(Json(cluster.usage_reader(Scope::Cluster).await?.accuracy().await?))
}

/// List the workloads that have lately started, failed, been preempted or neared their time limit
#[utoipa::path(get, path = "/notifications", params(Within), responses((status = 200, body = NotificationList)))]
async fn list_notifications(
    Caller(cluster): Caller,
    Params(Within { namespace }): Params<Within>,
) -> Reply<NotificationList> {
    let reader = cluster.usage_reader(Scope::of_field(&namespace)).await?;
    Ok(Json(NotificationList { items: reader.notifications().await? }))
}

/// A cost that is not known is an empty cell.
fn cells(row: &UsageRow, Usage { from, to, currency, series, .. }: &Usage) -> [String; 15] {
    let number = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    [
        format!("{from:.0}"),
        format!("{to:.0}"),
        row.namespace.clone(),
        row.owner.clone().unwrap_or_default(),
        row.model.clone().unwrap_or_default(),
        row.gpu_hours.to_string(),
        row.cpu_hours.to_string(),
        row.memory_hours.to_string(),
        row.waited_gpu_hours.to_string(),
        row.waited_cpu_hours.to_string(),
        row.waited_memory_hours.to_string(),
        number(row.cost),
        number(row.known_cost),
        currency.clone().unwrap_or_default(),
        series.iter().map(|bar| bar.gap_seconds).sum::<i64>().to_string(),
    ]
}
