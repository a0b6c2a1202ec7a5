//! One request: how long it may take, and what its failure says about the object.

use std::time::Duration;

use berth_k8s::Resource;
use berth_model::problem::Problem;
use http::{Method, Request, header::CONTENT_TYPE};
use serde_json::Value;
use tokio::time::timeout;

use crate::{
    Mode,
    errors::{explain, is_refusal, silence},
};

pub(crate) const FIELD_MANAGER: &str = "berth";
const TIMEOUT: Duration = Duration::from_secs(20);

/// The client's `PostParams` cannot ask for strict validation, without which a misspelt field is dropped in silence.
pub(crate) fn strict(
    manager: &str,
    method: Method,
    path: &str,
    object: &Value,
    mode: Mode,
) -> Result<Request<Vec<u8>>, Problem> {
    let dry_run = if mode == Mode::DryRun { "&dryRun=All" } else { "" };
    let url = format!("{path}?fieldManager={manager}&fieldValidation=Strict{dry_run}");
    let request = Request::builder().method(method).uri(url).header(CONTENT_TYPE, "application/json");
    request.body(object.to_string().into_bytes()).map_err(|error| Problem::Internal(format!("Not a request: {error}")))
}

pub(crate) async fn send<T>(
    resource: &Resource,
    name: &str,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<T, Problem> {
    send_about(&resource.kind, name, request).await
}

/// For a request that changes nothing.
pub(crate) async fn send_about<T>(
    kind: &str,
    name: &str,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<T, Problem> {
    let reply = timeout(TIMEOUT, request).await.map_err(|_| Problem::Unreachable(silence(TIMEOUT)))?;
    reply.map_err(|error| explain(&error, kind, name))
}

/// Fails with [`Problem::Unconfirmed`] if the write may have been carried out all the same.
pub(crate) async fn write<T>(
    mode: Mode,
    kind: &str,
    name: &str,
    request: impl Future<Output = kube::Result<T>>,
) -> Result<T, Problem> {
    if mode == Mode::DryRun {
        return send_about(kind, name, request).await;
    }
    let unconfirmed = |cause| Problem::Unconfirmed { subject: format!("{kind} {name}"), cause };
    let reply = timeout(TIMEOUT, request).await.map_err(|_| unconfirmed(silence(TIMEOUT)))?;
    reply.map_err(|error| match explain(&error, kind, name) {
        Problem::Unreachable(cause) if !is_refusal(&error) => unconfirmed(cause),
        refusal => refusal,
    })
}
