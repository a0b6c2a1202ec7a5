//! What the routes of clusters, jobs and services have in common.

use berth_cluster::{Page, Paging};
use berth_kuberay::Workload;
use berth_model::{
    forecast::{Forecast, Verdict},
    problem::Problem,
};
use berth_portal::{ClusterHandle, NamespaceHandle, Scope};
use serde::Deserialize;
use utoipa::IntoParams;

use super::reply::{Answer, Code, Failure, Reply};

/// How clusters and jobs are paged.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct Continuing {
    #[param(value_type = i64)]
    limit: String,
    /// From the page before.
    #[serde(rename = "continue")]
    token: String,
}

/// How services are paged. A parameter may go by its name in protobuf too.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct PageTokens {
    #[serde(alias = "page_size")]
    #[param(value_type = i64)]
    page_size: String,
    /// The `nextPageToken` of the page before.
    #[serde(alias = "page_token")]
    page_token: String,
}

impl Continuing {
    pub fn parse(self) -> Result<Paging, Problem> {
        paging("limit", &self.limit, self.token)
    }
}

impl PageTokens {
    pub fn parse(self) -> Result<Paging, Problem> {
        paging("pageSize", &self.page_size, self.page_token)
    }
}

/// As for Kubernetes, a limit that is not above 0 is none.
fn paging(limit_name: &str, limit: &str, token: String) -> Result<Paging, Problem> {
    let limit: i64 = match limit {
        "" => 0,
        _ => limit.parse().map_err(|_| Problem::at(limit_name, format!("{limit:?} is not a whole number.")))?,
    };
    Ok(Paging {
        limit: u32::try_from(limit).ok().filter(|limit| *limit > 0),
        token: Some(token).filter(|token| !token.is_empty()),
    })
}

/// With the token of the next page, which is empty after the last.
pub async fn page<W: Workload>(
    cluster: &ClusterHandle,
    scope: Scope<&str>,
    paging: Paging,
) -> Result<(Vec<W>, String), Failure> {
    match cluster.ray_workloads(scope, paging).await {
        Ok(Page { items, next }) => Ok((items, next.unwrap_or_default())),
        Err(bad_token @ Problem::Rejected(_)) => Err(Failure::coded(Code::Unknown, &bad_token)),
        Err(problem) => Err(problem.into()),
    }
}

pub async fn create<W: Workload>(namespace: &NamespaceHandle, workload: &W) -> Answer<W> {
    match namespace.create_ray_workload(workload).await {
        Err(taken @ Problem::AlreadyExists(_)) => Err(Failure::coded(Code::Internal, &taken)),
        other => Ok(with_warnings(other?)),
    }
}

pub fn with_warnings<W>((message, forecast): (W, Forecast)) -> Reply<W> {
    let reasons =
        (forecast.verdict != Verdict::Fits).then(|| forecast.summary.clone()).into_iter().chain(forecast.causes());
    let warnings = reasons.map(|reason| format!("{}: {reason}", forecast.verdict));
    let warnings = warnings.chain(forecast.warnings.iter().map(|warning| warning.message.clone()));
    Reply { message, warnings: warnings.take(20).collect() }
}
