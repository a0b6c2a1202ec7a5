use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use berth_model::problem::Problem;

/// Why a request has no identity. Its words are for a stranger, and never quote credentials.
#[derive(Debug)]
pub enum AuthError {
    Missing,
    Rejected(String),
    /// By the OpenID provider, and not by Berth.
    Declined(String),
    Throttled,
    /// The credentials may be good. The log has the cause.
    Unavailable,
}

impl AuthError {
    pub fn rejected(reason: &str) -> Self {
        Self::Rejected(reason.to_owned())
    }

    pub fn unavailable(what: &str, cause: impl Into<anyhow::Error>) -> Self {
        tracing::warn!("{what}: {:#}", cause.into());
        Self::Unavailable
    }

    pub fn reason(&self) -> Option<String> {
        let reason = match self {
            Self::Missing => return None,
            Self::Rejected(reason) | Self::Declined(reason) => reason,
            Self::Throttled => "Too many credentials came from your address. Try again in a moment.",
            Self::Unavailable => "Berth cannot check your credentials now. Its log says why.",
        };
        Some(reason.to_owned())
    }

    /// Completes a 401, or corrects it where new credentials would not help.
    pub fn explain(&self, response: Response) -> Response {
        match self {
            Self::Missing | Self::Rejected(_) | Self::Declined(_) => {
                ([(header::WWW_AUTHENTICATE, "Bearer")], response).into_response()
            }
            Self::Throttled => (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], response).into_response(),
            Self::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, response).into_response(),
        }
    }
}

impl From<Problem> for AuthError {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::SignedOut(reason) => Self::Rejected(reason),
            // The portal has logged it.
            _ => Self::Unavailable,
        }
    }
}
