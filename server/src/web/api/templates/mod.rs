//! Templates and their lifecycle.

mod replies;
mod transfer;

use axum::{Json, response::Response};
use berth_model::{
    consent::{Consent, Existing},
    plan::{Effect, Plan},
    template::{Freshness, Revision, Template},
};
use berth_workloads::template::{self, TemplateCopy};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use self::replies::{SavedTemplate, StoredTemplate, TemplateSummary, preview, saved, stored};
use super::{
    Failure, Reply,
    extract::{At, Caller, Named, Params, Saving, Text},
    plans::{Confirming, plan_or_nothing},
    revisions::{IfMatch, Tagged},
};
use crate::web::section::Route;

type Stored = Result<Tagged<StoredTemplate>, Failure>;
type Saved = Result<Tagged<SavedTemplate>, Failure>;

pub fn routes() -> impl Iterator<Item = Route> {
    let own = vec![
        routes!(list_templates, create_template),
        routes!(get_template, replace_template, delete_template),
        routes!(duplicate_template),
        routes!(disable_template),
        routes!(enable_template),
        routes!(list_template_revisions),
        routes!(restore_template),
    ];
    own.into_iter().chain(transfer::routes())
}

#[derive(Serialize, ToSchema)]
struct TemplateList {
    items: Vec<TemplateSummary>,
}

#[derive(Serialize, ToSchema)]
struct RevisionList {
    items: Vec<Revision>,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Deleting {
    /// Also if workloads use it. Otherwise that is a 409.
    force: bool,
}

/// List the templates that a namespace can use
#[utoipa::path(get, path = "/namespaces/{namespace}/templates", responses((status = 200, body = TemplateList)))]
async fn list_templates(Caller(cluster): Caller, At(namespace): At) -> Reply<TemplateList> {
    let cards = cluster.namespace(&namespace).member().await?.template_cards(Freshness::Latest).await?;
    Ok(Json(TemplateList { items: cards.into_iter().map(Into::into).collect() }))
}

/// Create a template
///
/// It needs a `name`, and `cpu` and `memory` among its `resources`. An unknown field is refused.
#[utoipa::path(post, path = "/namespaces/{namespace}/templates", params(Saving), request_body = Template,
    responses((status = 200, body = SavedTemplate, headers(("ETag" = String)))))]
async fn create_template(
    Caller(cluster): Caller,
    At(namespace): At,
    Params(saving): Params<Saving>,
    Text(body): Text,
) -> Saved {
    let namespace = cluster.namespace(&namespace);
    let template = template::from_request(&body, "")?;
    if saving.dry_run {
        return Ok(preview(&namespace, template, Effect::Create).await?);
    }
    namespace.create_template(&template, None).await?;
    Ok(saved(&namespace, &template.name).await?)
}

/// Read a template
#[utoipa::path(get, path = "/namespaces/{namespace}/templates/{name}",
    responses((status = 200, body = StoredTemplate, headers(("ETag" = String)))))]
async fn get_template(Caller(cluster): Caller, At((namespace, name)): Named) -> Stored {
    let namespace = cluster.namespace(&namespace);
    Ok(stored(&namespace, &name).await?)
}

/// Replace a template
#[utoipa::path(put, path = "/namespaces/{namespace}/templates/{name}", params(Saving, IfMatch), request_body = Template,
    responses((status = 200, body = SavedTemplate, headers(("ETag" = String)))))]
async fn replace_template(
    Caller(cluster): Caller,
    At((namespace, name)): Named,
    Params(saving): Params<Saving>,
    expected: IfMatch,
    Text(body): Text,
) -> Saved {
    let namespace = cluster.namespace(&namespace);
    let template = template::from_request(&body, &name)?;
    if saving.dry_run {
        return Ok(preview(&namespace, template, Effect::Update).await?);
    }
    let replaced = namespace.replace_template(&template, &|stored| expected.allows(stored)).await;
    replaced.map_err(|problem| expected.refusal(problem))?;
    Ok(saved(&namespace, &name).await?)
}

/// Delete a template
#[utoipa::path(delete, path = "/namespaces/{namespace}/templates/{name}", params(Deleting, Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn delete_template(
    Caller(cluster): Caller,
    At((namespace, name)): Named,
    Params(deleting): Params<Deleting>,
    Params(how): Params<Confirming>,
) -> Result<Response, Failure> {
    let consent = how.or_up_to(Existing::Replace, deleting.force);
    Ok(plan_or_nothing(cluster.namespace(&namespace).delete_template(&name, &consent).await?, &consent))
}

/// Copy a template under a new name
#[utoipa::path(post, path = "/namespaces/{namespace}/templates/{name}/duplicate",
    request_body = TemplateCopy, responses((status = 200, body = StoredTemplate)))]
async fn duplicate_template(Caller(cluster): Caller, At((namespace, name)): Named, Text(body): Text) -> Stored {
    let namespace = cluster.namespace(&namespace);
    let copy = TemplateCopy::from_request(&body)?;
    namespace.duplicate_template(&name, &copy.name).await?;
    Ok(stored(&namespace, &copy.name).await?)
}

/// Keep new workloads from using a template
#[utoipa::path(post, path = "/namespaces/{namespace}/templates/{name}/disable",
    responses((status = 200, body = StoredTemplate)))]
async fn disable_template(Caller(cluster): Caller, At((namespace, name)): Named) -> Stored {
    let namespace = cluster.namespace(&namespace);
    namespace.set_template_disabled(&name, true).await?;
    Ok(stored(&namespace, &name).await?)
}

/// Let new workloads use a template again
#[utoipa::path(post, path = "/namespaces/{namespace}/templates/{name}/enable",
    responses((status = 200, body = StoredTemplate)))]
async fn enable_template(Caller(cluster): Caller, At((namespace, name)): Named) -> Stored {
    let namespace = cluster.namespace(&namespace);
    namespace.set_template_disabled(&name, false).await?;
    Ok(stored(&namespace, &name).await?)
}

/// List a template's revisions
#[utoipa::path(get, path = "/namespaces/{namespace}/templates/{name}/revisions",
    responses((status = 200, body = RevisionList)))]
async fn list_template_revisions(Caller(cluster): Caller, At((namespace, name)): Named) -> Reply<RevisionList> {
    Ok(Json(RevisionList { items: cluster.namespace(&namespace).template_revisions(&name).await? }))
}

/// Restore an earlier revision of a template
#[utoipa::path(post, path = "/namespaces/{namespace}/templates/{name}/revisions/{revision}/restore",
    responses((status = 200, body = StoredTemplate)))]
async fn restore_template(
    Caller(cluster): Caller,
    At((namespace, name, revision)): At<(String, String, String)>,
) -> Stored {
    let namespace = cluster.namespace(&namespace);
    namespace.restore_template(&name, &revision, &Consent::GIVEN).await?;
    Ok(stored(&namespace, &name).await?)
}
