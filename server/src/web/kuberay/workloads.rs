//! Clusters, jobs and services.

use std::collections::HashMap;

use axum::{
    Router,
    extract::{Path, Query},
    routing::{MethodRouter, get},
};
use berth_cluster::{Page, Paging};
use berth_model::{
    forecast::{Forecast, Verdict},
    problem::Problem,
};
use berth_portal::Portal;
use berth_workloads::kuberay::{Cluster, Job, Service, Workload};
use serde_json::{Value, json};

use super::{
    Caller, Message,
    reply::{Code, Failure, Reply},
};

type Parameters = HashMap<String, String>;

/// How the routes and the pages of a kind are spelt. A parameter may go by its name in protobuf too.
trait Collection: Workload {
    const NAME: &str;
    const LIMIT: &[&str] = &["limit"];
    const TOKEN: &[&str] = &["continue"];
    const NEXT: &str = "continue";
}

impl Collection for Cluster {
    const NAME: &str = "clusters";
}

impl Collection for Job {
    const NAME: &str = "jobs";
}

impl Collection for Service {
    const NAME: &str = "services";
    const LIMIT: &[&str] = &["pageSize", "page_size"];
    const TOKEN: &[&str] = &["pageToken", "page_token"];
    const NEXT: &str = "nextPageToken";
}

pub(super) fn router() -> Router<Portal> {
    routes::<Cluster>(MethodRouter::new())
        .merge(routes::<Job>(MethodRouter::new()))
        .merge(routes::<Service>(MethodRouter::new().put(replace)))
}

/// `more` holds the methods on one object that only this kind has.
fn routes<W: Collection>(more: MethodRouter<Portal>) -> Router<Portal> {
    Router::new()
        .route(&format!("/{}", W::NAME), get(list_all::<W>))
        .route(&format!("/namespaces/{{namespace}}/{}", W::NAME), get(list::<W>).post(create::<W>))
        .route(&format!("/namespaces/{{namespace}}/{}/{{name}}", W::NAME), more.get(read::<W>).delete(delete::<W>))
}

async fn list_all<W: Collection>(caller: Caller, query: Query<Parameters>) -> Result<Reply<Value>, Failure> {
    list::<W>(caller, Path(String::new()), query).await
}

async fn list<W: Collection>(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Query(parameters): Query<Parameters>,
) -> Result<Reply<Value>, Failure> {
    let Page { items, next } = match session.ray_workloads::<W>(&namespace, paging::<W>(&parameters)?).await {
        Err(bad_token @ Problem::Rejected(_)) => return Err(Failure::coded(Code::Unknown, bad_token)),
        other => other?,
    };
    Ok(Reply::of([(W::NAME, json!(items)), (W::NEXT, json!(next))]))
}

async fn read<W: Workload>(
    Caller(session): Caller,
    Path((namespace, name)): Path<(String, String)>,
) -> Result<Reply<W>, Failure> {
    Ok(session.ray_workload::<W>(&namespace, &name).await?.into())
}

async fn create<W: Workload>(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Message(workload): Message<W>,
) -> Result<Reply<W>, Failure> {
    match session.create_ray_workload(&namespace, &workload).await {
        Err(taken @ Problem::AlreadyExists(_)) => Err(Failure::coded(Code::Internal, taken)),
        other => Ok(with_warnings(other?)),
    }
}

async fn replace(
    Caller(session): Caller,
    Path((namespace, name)): Path<(String, String)>,
    Message(service): Message<Service>,
) -> Result<Reply<Service>, Failure> {
    Ok(with_warnings(session.replace_ray_service(&namespace, &name, &service).await?))
}

async fn delete<W: Workload>(
    Caller(session): Caller,
    Path((namespace, name)): Path<(String, String)>,
) -> Result<Reply<Value>, Failure> {
    session.delete_ray_workload::<W>(&namespace, &name).await?;
    Ok(Reply::of([]))
}

/// As for Kubernetes, a limit that is not above 0 is none.
fn paging<W: Collection>(parameters: &Parameters) -> Result<Paging, Problem> {
    let given = |names: &[&str]| {
        names.iter().find_map(|name| parameters.get_key_value(*name)).filter(|(_, value)| !value.is_empty())
    };
    let limit = given(W::LIMIT).map(|(name, value)| {
        value.parse::<i64>().map_err(|_| Problem::at(name, format!("{value:?} is not a whole number.")))
    });
    Ok(Paging {
        limit: limit.transpose()?.and_then(|limit| u32::try_from(limit).ok()).filter(|limit| *limit > 0),
        token: given(W::TOKEN).map(|(_, token)| token.clone()),
    })
}

fn with_warnings<W>((message, forecast): (W, Forecast)) -> Reply<W> {
    let reasons =
        (forecast.verdict != Verdict::Fits).then(|| forecast.summary.clone()).into_iter().chain(forecast.causes());
    let warnings = reasons.map(|reason| format!("{}: {reason}", forecast.verdict));
    let warnings = warnings.chain(forecast.warnings.iter().map(|warning| warning.message.clone()));
    Reply { message, warnings: warnings.take(20).collect() }
}
