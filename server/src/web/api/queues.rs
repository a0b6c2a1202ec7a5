use axum::{Json, extract::Path};
use serde_json::{Value, json};

use super::{Failure, extract::Caller};

pub async fn list(Caller(session): Caller, Path(namespace): Path<String>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "items": session.queues(&namespace).await? })))
}
