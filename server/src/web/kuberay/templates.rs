use axum::extract::Path;
use berth_workloads::kuberay::ComputeTemplate;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Caller, Message,
    reply::{Failure, Reply},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct List {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    compute_templates: Vec<ComputeTemplate>,
}

pub(super) async fn list_all(caller: Caller) -> Result<Reply<List>, Failure> {
    list(caller, Path(String::new())).await
}

/// The message has no place for a broken template, and zeros would be a lie, so it is named in a warning.
pub(super) async fn list(Caller(session): Caller, Path(namespace): Path<String>) -> Result<Reply<List>, Failure> {
    let (compute_templates, broken): (_, Vec<_>) =
        session.compute_templates(&namespace).await?.into_iter().partition_result();
    Ok(Reply {
        message: List { compute_templates },
        warnings: broken.iter().take(20).map(ToString::to_string).collect(),
    })
}

pub(super) async fn get(
    Caller(session): Caller,
    Path((namespace, name)): Path<(String, String)>,
) -> Result<Reply<ComputeTemplate>, Failure> {
    Ok(session.compute_template(&namespace, &name).await?.into())
}

pub(super) async fn create(
    Caller(session): Caller,
    Path(namespace): Path<String>,
    Message(template): Message<ComputeTemplate>,
) -> Result<Reply<ComputeTemplate>, Failure> {
    Ok(session.create_compute_template(&namespace, template).await?.into())
}

pub(super) async fn delete(
    Caller(session): Caller,
    Path((namespace, name)): Path<(String, String)>,
) -> Result<Reply<Value>, Failure> {
    session.delete_template(&namespace, &name).await?;
    Ok(json!({}).into())
}
