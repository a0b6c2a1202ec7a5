use berth_kuberay::ComputeTemplate;
use berth_model::consent::Consent;
use berth_portal::{ClusterHandle, Scope};
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    extract::{At, Caller, Message, Named},
    reply::{Answer, Empty, Reply},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![
        routes!(list_all_compute_templates),
        routes!(list_compute_templates, create_compute_template),
        routes!(get_compute_template, delete_compute_template),
    ]
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = kuberay::ComputeTemplateList)]
struct List {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    compute_templates: Vec<ComputeTemplate>,
}

/// List the compute templates of every namespace
#[utoipa::path(get, path = "/compute_templates", responses((status = 200, body = List)))]
async fn list_all_compute_templates(Caller(cluster): Caller) -> Answer<List> {
    list(&cluster, Scope::Cluster).await
}

/// List a namespace's compute templates
///
/// The message has no place for a broken template, so that is named in a `Warning` header.
#[utoipa::path(get, path = "/namespaces/{namespace}/compute_templates", responses((status = 200, body = List)))]
async fn list_compute_templates(Caller(cluster): Caller, At(namespace): At) -> Answer<List> {
    list(&cluster, Scope::Namespace(&namespace)).await
}

async fn list(cluster: &ClusterHandle, scope: Scope<&str>) -> Answer<List> {
    let (compute_templates, broken): (_, Vec<_>) =
        cluster.compute_templates(scope).await?.into_iter().partition_result();
    Ok(Reply {
        message: List { compute_templates },
        warnings: broken.iter().take(20).map(ToString::to_string).collect(),
    })
}

/// Create a compute template
#[utoipa::path(post, path = "/namespaces/{namespace}/compute_templates",
    request_body = ComputeTemplate, responses((status = 200, body = ComputeTemplate)))]
async fn create_compute_template(
    Caller(cluster): Caller,
    At(namespace): At,
    Message(template): Message<ComputeTemplate>,
) -> Answer<ComputeTemplate> {
    Ok(cluster.namespace(&namespace).create_compute_template(template).await?.into())
}

/// Read a compute template
#[utoipa::path(get, path = "/namespaces/{namespace}/compute_templates/{name}",
    responses((status = 200, body = ComputeTemplate)))]
async fn get_compute_template(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<ComputeTemplate> {
    Ok(cluster.namespace(&namespace).compute_template(&name).await?.into())
}

/// Delete a compute template
#[utoipa::path(delete, path = "/namespaces/{namespace}/compute_templates/{name}",
    responses((status = 200, body = Empty)))]
async fn delete_compute_template(Caller(cluster): Caller, At((namespace, name)): Named) -> Answer<Empty> {
    cluster.namespace(&namespace).delete_template(&name, &Consent::GIVEN).await?;
    Ok(Empty {}.into())
}
