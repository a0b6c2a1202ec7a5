use berth_kuberay::Cluster;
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
    vec![
        routes!(list_all_ray_clusters),
        routes!(list_ray_clusters, create_ray_cluster),
        routes!(get_ray_cluster, delete_ray_cluster),
    ]
}

#[derive(Serialize, ToSchema)]
#[schema(as = kuberay::ClusterList)]
struct List {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clusters: Vec<Cluster>,
    #[serde(rename = "continue", skip_serializing_if = "String::is_empty")]
    next: String,
}

/// List the Ray clusters of every namespace
#[utoipa::path(get, path = "/clusters", params(Continuing), responses((status = 200, body = List)))]
async fn list_all_ray_clusters(Caller(cluster): Caller, Params(paging): Params<Continuing>) -> Answer<List> {
    let (clusters, next) = workloads::page(&cluster, Scope::Cluster, paging.parse()?).await?;
    Ok(List { clusters, next }.into())
}

/// List a namespace's Ray clusters
#[utoipa::path(get, path = "/namespaces/{namespace}/clusters",
    params(Continuing), responses((status = 200, body = List)))]
async fn list_ray_clusters(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(paging): Params<Continuing>,
) -> Answer<List> {
    let (clusters, next) = workloads::page(&cluster, Scope::Namespace(&namespace), paging.parse()?).await?;
    Ok(List { clusters, next }.into())
}

/// Create a Ray cluster
#[utoipa::path(post, path = "/namespaces/{namespace}/clusters", request_body = Cluster,
    responses((status = 200, body = Cluster, headers(("Warning" = String, description = "From the forecast.")))))]
async fn create_ray_cluster(
    Caller(cluster): Caller,
    At(namespace): At,
    Message(message): Message<Cluster>,
) -> Answer<Cluster> {
    workloads::create(&cluster.namespace(&namespace), &message).await
}

/// Read a Ray cluster
#[utoipa::path(get, path = "/namespaces/{namespace}/clusters/{name}", responses((status = 200, body = Cluster)))]
async fn get_ray_cluster(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Cluster> {
    Ok(cluster.namespace(&namespace).ray_workload::<Cluster>(&name).await?.into())
}

/// Delete a Ray cluster
#[utoipa::path(delete, path = "/namespaces/{namespace}/clusters/{name}", responses((status = 200, body = Empty)))]
async fn delete_ray_cluster(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Empty> {
    cluster.namespace(&namespace).delete_ray_workload::<Cluster>(&name).await?;
    Ok(Empty {}.into())
}
