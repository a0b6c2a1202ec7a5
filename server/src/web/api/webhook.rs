//! Whether the admission webhook looks after a namespace.

use axum::Json;
use berth_model::webhook::WebhookState;
use berth_workloads::webhook::{WebhookChoice, mode_from_request};
use utoipa_axum::routes;

use super::{
    Reply,
    extract::{At, Caller, Text},
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(get_webhook, replace_webhook)]
}

/// Read a namespace's mode, and whether the webhook is registered
#[utoipa::path(get, path = "/namespaces/{namespace}/webhook", responses((status = 200, body = WebhookState)))]
async fn get_webhook(Caller(cluster): Caller, At(namespace): At) -> Reply<WebhookState> {
    Ok(Json(cluster.namespace(&namespace).webhook_state().await?))
}

/// Opt a namespace in or out
#[utoipa::path(put, path = "/namespaces/{namespace}/webhook",
    request_body = WebhookChoice, responses((status = 200, body = WebhookState)))]
async fn replace_webhook(Caller(cluster): Caller, At(namespace): At, Text(body): Text) -> Reply<WebhookState> {
    let namespace = cluster.namespace(&namespace);
    namespace.set_webhook_mode(mode_from_request(&body)?).await?;
    Ok(Json(namespace.webhook_state().await?))
}
