//! Replies as KubeRay's gateway shapes them.

use axum::{
    Json,
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use berth_model::problem::Problem;
use serde::Serialize;
use serde_json::json;

use crate::web::api::status_of;

pub struct Reply<T> {
    pub message: T,
    /// Each becomes a `Warning` header, as the Kubernetes API sends them.
    pub warnings: Vec<String>,
}

pub struct Failure(pub Problem);

impl<T> From<T> for Reply<T> {
    fn from(message: T) -> Self {
        Self { message, warnings: Vec::new() }
    }
}

impl<T: Serialize> IntoResponse for Reply<T> {
    fn into_response(self) -> Response {
        let mut response = Json(self.message).into_response();
        for warning in self.warnings.iter().filter_map(|text| warning_header(text)) {
            response.headers_mut().append(header::WARNING, warning);
        }
        response
    }
}

/// The text may quote what users typed, so only printable ASCII goes between the quotes.
fn warning_header(text: &str) -> Option<HeaderValue> {
    let printable: String = text.chars().map(|c| if c.is_ascii_graphic() { c } else { ' ' }).take(1000).collect();
    HeaderValue::try_from(format!("299 berth {printable:?}")).ok()
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self(problem) = self;
        (status_of(&problem), Json(json!({ "code": grpc_code(&problem), "message": problem.to_string() })))
            .into_response()
    }
}

fn grpc_code(problem: &Problem) -> u8 {
    match problem {
        Problem::Invalid(_) | Problem::Refused(_) | Problem::Rejected(_) => 3,
        Problem::NotFound(_) => 5,
        Problem::AlreadyExists(_) => 6,
        Problem::Forbidden(_) => 7,
        Problem::Changed(_) | Problem::NeedsConsent(_) | Problem::Partial { .. } => 10,
        Problem::NotInstalled(_) => 12,
        Problem::Internal(_) => 13,
        Problem::Unreachable(_) | Problem::Loading => 14,
    }
}
