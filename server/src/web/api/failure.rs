//! How this API tells a problem.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use berth_model::{plan::Plan, problem::Problem};
use berth_portal::RequestId;
use serde::Serialize;
use utoipa::ToSchema;

use crate::web::status_of;

pub struct Failure {
    status: StatusCode,
    problem: Problem,
}

/// Why a request failed. `problem` and `detail` are for programs, and `message` is for people.
#[derive(Serialize, ToSchema)]
pub struct Error {
    message: String,
    #[serde(flatten)]
    problem: Problem,
    /// For `needsConsent` and `planChanged`: the plan to confirm.
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<Plan>,
}

impl Failure {
    /// With another status than the problem's own.
    pub fn with(status: StatusCode, problem: Problem) -> Self {
        Self { status, problem }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::with(status_of(&problem), problem)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self { status, problem } = self;
        (status, Json(Error { message: RequestId::cite(&problem), plan: problem.plan().cloned(), problem }))
            .into_response()
    }
}
