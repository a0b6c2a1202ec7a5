//! Placement rules. A body is a rule's `spec`.

use axum::{Json, response::Response};
use berth_model::{
    consent::Existing,
    plan::Plan,
    problem::FieldErrors,
    rule::{Rule, RulePreview, RuleSummary},
};
use berth_portal::Spec;
use berth_workloads::rule;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Failure, Reply,
    extract::{At, Caller, Params, Saving, Text},
    plans::{Confirming, plan_or_nothing},
    revisions::{IfMatch, Tagged},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(list_rules), routes!(get_rule, save_rule, delete_rule)]
}

#[derive(Serialize, ToSchema)]
struct RuleList {
    items: Vec<RuleSummary>,
}

/// The rule, or for a dry run its preview.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum SavedRule {
    Stored(Box<RuleSummary>),
    Preview(RulePreview),
}

/// List the placement rules
#[utoipa::path(get, path = "/rules", responses((status = 200, body = RuleList)))]
async fn list_rules(Caller(cluster): Caller) -> Reply<RuleList> {
    Ok(Json(RuleList { items: cluster.rule_reader().await?.rules().await? }))
}

/// Read a rule
#[utoipa::path(get, path = "/rules/{name}", responses((status = 200, body = RuleSummary, headers(("ETag" = String)))))]
async fn get_rule(Caller(cluster): Caller, At(name): At) -> Result<Tagged<RuleSummary>, Failure> {
    let rule = cluster.rule_reader().await?.rule(&name).await?;
    Ok(Tagged::new(rule.revision.clone(), rule))
}

/// Create or replace a rule
#[utoipa::path(put, path = "/rules/{name}", params(Saving, IfMatch), request_body = Rule,
    responses((status = 200, body = SavedRule, headers(("ETag" = String)))))]
async fn save_rule(
    Caller(cluster): Caller,
    At(name): At,
    Params(saving): Params<Saving>,
    expected: IfMatch,
    Text(body): Text,
) -> Result<Tagged<SavedRule>, Failure> {
    let spec = rule::from_request(&body)?;
    if saving.dry_run {
        Rule::check_name(&name)?;
        let preview = cluster.rule_reader().await?.preview_saving_rule(&name, spec, FieldErrors::default()).await?;
        return Ok(Tagged::untagged(SavedRule::Preview(preview)));
    }
    expected.put(&cluster, &name, &spec).await?;
    Ok(get_rule(Caller(cluster), At(name)).await?.map(|rule| SavedRule::Stored(rule.into())))
}

/// Delete a rule
#[utoipa::path(delete, path = "/rules/{name}", params(Confirming),
    responses((status = 200, description = "For a dry run", body = Plan), (status = 204)))]
async fn delete_rule(
    Caller(cluster): Caller,
    At(name): At,
    Params(how): Params<Confirming>,
) -> Result<Response, Failure> {
    let consent = how.or_up_to(Existing::Replace, false);
    Ok(plan_or_nothing(cluster.delete::<Rule>(&name, &consent).await?, &consent))
}
