//! Marks every reply of the APIs that rests on a snapshot that may be out of date. Pages have their frame for that.

use axum::{
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use berth_portal::noting_staleness;
use serde_json::{Map, Value};

use super::warning;

/// Only in a header, for clients that refuse a field that they do not know.
pub async fn mark_header(request: Request, next: Next) -> Response {
    run(request, next).await.0
}

/// Also as the field `stale` of a JSON object.
pub async fn mark_header_and_body(request: Request, next: Next) -> Response {
    let (response, cause) = run(request, next).await;
    let is_json = response.headers().get(header::CONTENT_TYPE) == Some(&HeaderValue::from_static("application/json"));
    let Some(cause) = cause.filter(|_| is_json) else { return response };
    let (mut head, body) = response.into_parts();
    let Ok(bytes) = to_bytes(body, usize::MAX).await else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
    let Ok(mut fields) = serde_json::from_slice::<Map<String, Value>>(&bytes) else {
        return Response::from_parts(head, bytes.into());
    };
    fields.insert("stale".to_owned(), cause.into());
    head.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(head, Body::from(Value::Object(fields).to_string()))
}

async fn run(request: Request, next: Next) -> (Response, Option<String>) {
    let (mut response, cause) = noting_staleness(next.run(request)).await;
    if let Some(cause) = &cause {
        warning::add(response.headers_mut(), warning::STALE, cause);
    }
    (response, cause)
}
