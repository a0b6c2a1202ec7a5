use berth_kuberay::Service;
use berth_portal::Scope;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    extract::{At, Caller, Message, Named, Params},
    reply::{Answer, Empty},
    workloads::{self, PageTokens},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![
        routes!(list_all_ray_services),
        routes!(list_ray_services, create_ray_service),
        routes!(get_ray_service, replace_ray_service, delete_ray_service),
    ]
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = kuberay::ServiceList)]
struct List {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    services: Vec<Service>,
    #[serde(skip_serializing_if = "String::is_empty")]
    next_page_token: String,
}

/// List the Ray services of every namespace
#[utoipa::path(get, path = "/services", params(PageTokens), responses((status = 200, body = List)))]
async fn list_all_ray_services(Caller(cluster): Caller, Params(paging): Params<PageTokens>) -> Answer<List> {
    let (services, next_page_token) = workloads::page(&cluster, Scope::Cluster, paging.parse()?).await?;
    Ok(List { services, next_page_token }.into())
}

/// List a namespace's Ray services
#[utoipa::path(get, path = "/namespaces/{namespace}/services",
    params(PageTokens), responses((status = 200, body = List)))]
async fn list_ray_services(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(paging): Params<PageTokens>,
) -> Answer<List> {
    let (services, next_page_token) = workloads::page(&cluster, Scope::Namespace(&namespace), paging.parse()?).await?;
    Ok(List { services, next_page_token }.into())
}

/// Create a Ray service
#[utoipa::path(post, path = "/namespaces/{namespace}/services", request_body = Service,
    responses((status = 200, body = Service, headers(("Warning" = String, description = "From the forecast.")))))]
async fn create_ray_service(
    Caller(cluster): Caller,
    At(namespace): At,
    Message(service): Message<Service>,
) -> Answer<Service> {
    workloads::create(&cluster.namespace(&namespace), &service).await
}

/// Read a Ray service
#[utoipa::path(get, path = "/namespaces/{namespace}/services/{name}", responses((status = 200, body = Service)))]
async fn get_ray_service(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Service> {
    Ok(cluster.namespace(&namespace).ray_workload::<Service>(&name).await?.into())
}

/// Replace a Ray service
#[utoipa::path(put, path = "/namespaces/{namespace}/services/{name}", request_body = Service,
    responses((status = 200, body = Service, headers(("Warning" = String, description = "From the forecast.")))))]
async fn replace_ray_service(
    Caller(cluster): Caller,
    At((namespace, name)): Named,
    Message(service): Message<Service>,
) -> Answer<Service> {
    Ok(workloads::with_warnings(cluster.namespace(&namespace).replace_ray_service(&name, &service).await?))
}

/// Delete a Ray service
#[utoipa::path(delete, path = "/namespaces/{namespace}/services/{name}", responses((status = 200, body = Empty)))]
async fn delete_ray_service(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Empty> {
    cluster.namespace(&namespace).delete_ray_workload::<Service>(&name).await?;
    Ok(Empty {}.into())
}
