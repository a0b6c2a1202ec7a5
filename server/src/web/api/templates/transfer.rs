//! Templates that come from elsewhere or go there: files, and node pools.

use axum::{Json, http::header, response::IntoResponse};
use berth_model::{
    consent::Existing,
    plan::Plan,
    template::{ImportItem, Start, Template, TemplateProposal},
};
use berth_workloads::template::Publication;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::web::{
    api::{
        Failure, Reply,
        extract::{At, Caller, Params, Text},
        plans::Confirming,
    },
    section::Route,
};

pub fn routes() -> Vec<Route> {
    vec![
        routes!(export_templates),
        routes!(import_templates),
        routes!(propose_template),
        routes!(list_proposals, publish_proposals),
    ]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Exporting {
    /// Only this template.
    name: Option<String>,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Importing {
    /// What becomes of a template that exists. The default is `ask`, which answers 409 with the diffs.
    #[param(inline)]
    existing: Option<Existing>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Proposing {
    pool: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Narrowing {
    /// Only for this node pool.
    pool: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ProposalList {
    items: Vec<TemplateProposal>,
}

#[derive(Serialize, ToSchema)]
struct ImportList {
    items: Vec<ImportItem>,
    plan: Plan,
}

/// Download a namespace's templates as ConfigMaps
#[utoipa::path(get, path = "/namespaces/{namespace}/template-export",
    params(Exporting), responses((status = 200, body = String, content_type = "application/yaml")))]
async fn export_templates(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(only): Params<Exporting>,
) -> Result<impl IntoResponse, Failure> {
    let yaml = cluster.namespace(&namespace).export_templates(only.name.as_deref()).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/yaml"),
        (header::CONTENT_DISPOSITION, "attachment; filename=templates.yaml"),
    ];
    Ok((headers, yaml))
}

/// Import templates from ConfigMaps or Open Data Hub's hardware profiles
#[utoipa::path(post, path = "/namespaces/{namespace}/template-import", params(Importing, Confirming),
    request_body(content((String = "application/yaml"), (Object = "application/json"))),
    responses((status = 200, body = ImportList)))]
async fn import_templates(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(Importing { existing }): Params<Importing>,
    Params(how): Params<Confirming>,
    Text(body): Text,
) -> Reply<ImportList> {
    let (namespace, consent) = (cluster.namespace(&namespace), how.or_up_to(existing.unwrap_or(Existing::Ask), false));
    let items = namespace.member().await?.preview_import(&body).await?;
    Ok(Json(ImportList { items, plan: namespace.import_templates(&body, &consent).await? }))
}

/// Propose a template for a node pool
#[utoipa::path(get, path = "/namespaces/{namespace}/template-proposal",
    params(Proposing), responses((status = 200, body = Template)))]
async fn propose_template(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(from): Params<Proposing>,
) -> Reply<Template> {
    let member = cluster.namespace(&namespace).member().await?;
    let (template, _) = member.template_editor(&Start::Pool(from.pool)).await?.form.draft();
    Ok(Json(template))
}

/// Propose templates for the cluster's hardware
#[utoipa::path(get, path = "/namespaces/{namespace}/template-proposals",
    params(Narrowing), responses((status = 200, body = ProposalList)))]
async fn list_proposals(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(Narrowing { pool }): Params<Narrowing>,
) -> Reply<ProposalList> {
    Ok(Json(ProposalList { items: cluster.namespace(&namespace).member().await?.template_proposals(pool).await? }))
}

/// Publish proposed templates
#[utoipa::path(post, path = "/namespaces/{namespace}/template-proposals", params(Narrowing, Confirming),
    request_body = Publication, responses((status = 200, body = Plan)))]
async fn publish_proposals(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(Narrowing { pool }): Params<Narrowing>,
    Params(how): Params<Confirming>,
    Text(body): Text,
) -> Reply<Plan> {
    let Publication { ids } = Publication::from_request(&body)?;
    let consent = how.or_up_to(Existing::Refuse, false);
    Ok(Json(cluster.namespace(&namespace).publish_templates(&ids, pool.as_deref(), &consent).await?))
}
