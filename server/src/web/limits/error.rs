use std::num::NonZeroU32;

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use berth_app::urls;
use berth_model::{limits::mebibytes, live, problem::Problem};

use super::{
    Audience,
    body::{MOST_BRACKETS, MOST_INPUTS, PATIENCE},
    concurrency::{PLACE_BYTES, PLACES},
};
use crate::web::{api, kuberay, status_of, ui::assets::ASSETS};

/// Why a request reached no handler. Its words quote nothing that was sent.
#[derive(Clone, Copy)]
pub enum LimitError {
    TooFast(NonZeroU32),
    Busy,
    OverShare,
    TooLarge(usize),
    FormTooLarge,
    Unfinished,
}

impl LimitError {
    pub(super) fn tell(self, audience: Audience, request: &HeaderMap) -> Response {
        // KubeRay's one code for both kinds of limit would make a client retry a body that is too large.
        let (problem, status) = (self.problem(), self.status());
        // Even the lowest rate allows another request within a second.
        let retry = matches!(problem, Problem::Throttled(_)).then_some([(header::RETRY_AFTER, "1")]);
        let reply = match audience {
            Audience::Api => api::Failure::from(problem).into_response(),
            Audience::KubeRay => kuberay::Failure::from(problem).into_response(),
            // The browser half shows plain text in a banner, and leaves the page and its inputs as they are.
            Audience::Browser if request.contains_key(live::REQUEST) => problem.to_string().into_response(),
            Audience::Browser => page(&problem).into_response(),
        };
        (status, retry, reply).into_response()
    }

    fn status(self) -> StatusCode {
        if let Self::Unfinished = self { StatusCode::REQUEST_TIMEOUT } else { status_of(&self.problem()) }
    }

    fn problem(self) -> Problem {
        match self {
            Self::TooFast(rate) => {
                Problem::Throttled(format!("You sent more requests than the rate limit of {rate} a second."))
            }
            Self::Busy => Problem::Throttled(format!(
                "Berth is at its limit of {PLACES} requests, or {} of their bodies, under way at once.",
                mebibytes(PLACES * PLACE_BYTES)
            )),
            Self::OverShare => Problem::Throttled(format!(
                "You have your share of the limit of {PLACES} requests under way at once. The rest are for others."
            )),
            Self::TooLarge(largest) => {
                Problem::TooLarge(format!("The request's body is over the limit of {}.", mebibytes(largest)))
            }
            Self::FormTooLarge => Problem::TooLarge(format!(
                "The form is over the limit of {MOST_INPUTS} inputs, or of {MOST_BRACKETS} brackets in an input's name."
            )),
            Self::Unfinished => {
                Problem::at("body", format!("It did not arrive whole within the limit of {} s.", PATIENCE.as_secs()))
            }
        }
    }
}

impl From<LimitError> for api::Failure {
    fn from(error: LimitError) -> Self {
        Self::with(error.status(), error.problem())
    }
}

/// It asks nothing of the cluster, so a refusal stays cheap. It has no link, which would lead away from what was typed.
fn page(problem: &Problem) -> Html<String> {
    let step = match problem {
        Problem::Throttled(_) => "Reload this page in a moment. Your browser then sends what you typed again.",
        _ => "Go back to what you typed. Nothing was written.",
    };
    let (title, icon, style) = (problem.title(), urls::asset(ASSETS.icon), urls::asset(ASSETS.style));
    Html(format!(
        r#"<!DOCTYPE html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Berth</title><link rel="icon" href="{icon}"><link rel="stylesheet" href="{style}">
<main class="bare"><section class="card empty">
<h1>{title}</h1><p class="message">{problem}</p><p class="muted">{step}</p>
</section></main></html>"#
    ))
}
