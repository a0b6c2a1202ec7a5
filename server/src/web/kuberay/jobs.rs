use berth_kuberay::Job;
use berth_portal::Scope;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    extract::{At, Caller, Message, Named, Params},
    reply::{Answer, Empty},
    workloads::{self, Continuing},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(list_all_ray_jobs), routes!(list_ray_jobs, create_ray_job), routes!(get_ray_job, delete_ray_job)]
}

#[derive(Serialize, ToSchema)]
#[schema(as = kuberay::JobList)]
struct List {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    jobs: Vec<Job>,
    #[serde(rename = "continue", skip_serializing_if = "String::is_empty")]
    next: String,
}

/// List the Ray jobs of every namespace
#[utoipa::path(get, path = "/jobs", params(Continuing), responses((status = 200, body = List)))]
async fn list_all_ray_jobs(Caller(cluster): Caller, Params(paging): Params<Continuing>) -> Answer<List> {
    let (jobs, next) = workloads::page(&cluster, Scope::Cluster, paging.parse()?).await?;
    Ok(List { jobs, next }.into())
}

/// List a namespace's Ray jobs
#[utoipa::path(get, path = "/namespaces/{namespace}/jobs", params(Continuing), responses((status = 200, body = List)))]
async fn list_ray_jobs(Caller(cluster): Caller, At(namespace): At, Params(paging): Params<Continuing>) -> Answer<List> {
    let (jobs, next) = workloads::page(&cluster, Scope::Namespace(&namespace), paging.parse()?).await?;
    Ok(List { jobs, next }.into())
}

/// Create a Ray job
#[utoipa::path(post, path = "/namespaces/{namespace}/jobs", request_body = Job,
    responses((status = 200, body = Job, headers(("Warning" = String, description = "From the forecast.")))))]
async fn create_ray_job(Caller(cluster): Caller, At(namespace): At, Message(job): Message<Job>) -> Answer<Job> {
    workloads::create(&cluster.namespace(&namespace), &job).await
}

/// Read a Ray job
#[utoipa::path(get, path = "/namespaces/{namespace}/jobs/{name}", responses((status = 200, body = Job)))]
async fn get_ray_job(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Job> {
    Ok(cluster.namespace(&namespace).ray_workload::<Job>(&name).await?.into())
}

/// Delete a Ray job
#[utoipa::path(delete, path = "/namespaces/{namespace}/jobs/{name}", responses((status = 200, body = Empty)))]
async fn delete_ray_job(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Empty> {
    cluster.namespace(&namespace).delete_ray_workload::<Job>(&name).await?;
    Ok(Empty {}.into())
}
