//! Whether the admission webhook looks after a namespace.

use axum::{Json, extract::Path};
use berth_model::webhook::WebhookState;
use berth_workloads::webhook::mode_from_request;

use super::{
    Failure,
    extract::{Caller, Text},
};

pub async fn read(Caller(session): Caller, Path(namespace): Path<String>) -> Result<Json<WebhookState>, Failure> {
    Ok(Json(session.webhook_state(&namespace).await?))
}

pub async fn replace(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Text(body): Text,
) -> Result<Json<WebhookState>, Failure> {
    session.set_webhook_mode(&namespace, mode_from_request(&body)?).await?;
    Ok(Json(session.webhook_state(&namespace).await?))
}
