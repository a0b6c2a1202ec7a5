//! Replies as KubeRay's gateway shapes them.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use berth_model::problem::Problem;
use berth_portal::RequestId;
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use crate::web::warning;

pub type Answer<T> = Result<Reply<T>, Failure>;

pub struct Reply<T> {
    pub message: T,
    /// Each becomes a `Warning` header, as the Kubernetes API sends them.
    pub warnings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = kuberay::Empty)]
pub struct Empty {}

#[derive(Serialize, ToSchema)]
#[schema(as = kuberay::Error)]
pub struct Failure {
    /// One of gRPC's status codes.
    #[schema(value_type = u8)]
    code: Code,
    message: String,
}

/// gRPC's status codes.
#[derive(Clone, Copy)]
pub enum Code {
    Unknown = 2,
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    NotFound = 5,
    AlreadyExists = 6,
    PermissionDenied = 7,
    ResourceExhausted = 8,
    Aborted = 10,
    Unimplemented = 12,
    Internal = 13,
    Unavailable = 14,
    Unauthenticated = 16,
}

impl<T> From<T> for Reply<T> {
    fn from(message: T) -> Self {
        Self { message, warnings: Vec::new() }
    }
}

impl<T: Serialize> IntoResponse for Reply<T> {
    fn into_response(self) -> Response {
        let mut response = Json(self.message).into_response();
        self.warnings.iter().for_each(|text| warning::add(response.headers_mut(), warning::OTHER, text));
        response
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::coded(Code::of(&problem), &problem)
    }
}

impl Failure {
    /// For a problem that KubeRay reports under another code than its own, which clients may rely on.
    pub fn coded(code: Code, problem: &Problem) -> Self {
        Self { code, message: RequestId::cite(problem) }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.code.status(), Json(self)).into_response()
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

impl Code {
    fn of(problem: &Problem) -> Self {
        match problem {
            Problem::Invalid(_) | Problem::Refused(_) | Problem::Rejected(_) => Self::InvalidArgument,
            Problem::NotFound(_) => Self::NotFound,
            Problem::AlreadyExists(_) => Self::AlreadyExists,
            Problem::SignedOut(_) => Self::Unauthenticated,
            Problem::Forbidden(_) => Self::PermissionDenied,
            Problem::Changed(_)
            | Problem::InUse(_)
            | Problem::NeedsConsent(_)
            | Problem::PlanChanged(_)
            | Problem::Inapplicable(_)
            | Problem::Partial { .. } => Self::Aborted,
            Problem::TooLarge(_) | Problem::Throttled(_) => Self::ResourceExhausted,
            Problem::NotInstalled(_) => Self::Unimplemented,
            Problem::Internal(_) => Self::Internal,
            Problem::Unreachable(_) | Problem::Loading => Self::Unavailable,
            // gRPC's code for a change that may have been made. Clients take `Unavailable` as a call to send it again.
            Problem::Unconfirmed { .. } => Self::DeadlineExceeded,
        }
    }

    fn status(self) -> StatusCode {
        match self {
            Self::InvalidArgument => StatusCode::BAD_REQUEST,
            Self::Unauthenticated => StatusCode::UNAUTHORIZED,
            Self::PermissionDenied => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::AlreadyExists | Self::Aborted => StatusCode::CONFLICT,
            Self::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
            Self::Unknown | Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Unimplemented => StatusCode::NOT_IMPLEMENTED,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
        }
    }
}
