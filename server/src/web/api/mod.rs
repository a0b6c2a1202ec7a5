//! Berth's own API, under `/api/v1`.

mod extract;
mod fleet;
mod history;
mod manifests;
mod overview;
mod pods;
mod policy;
mod pools;
mod queues;
mod revisions;
mod rules;
mod templates;
mod webhook;
mod workloads;

use axum::{
    Json, Router,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use berth_model::problem::Problem;
use berth_portal::Portal;
use serde::Serialize;

pub fn router() -> Router<Portal> {
    Router::new()
        .route("/namespaces/{namespace}/forecasts", post(manifests::forecast))
        .route("/namespaces/{namespace}/workloads", post(manifests::submit))
        .route("/namespaces/{namespace}/pods/{pod}", get(pods::read))
        .route("/namespaces/{namespace}/pods/{pod}/events", get(pods::events))
        .route("/namespaces/{namespace}/pods/{pod}/log", get(pods::log))
        .route("/namespaces/{namespace}/pods/{pod}/why", get(pods::why))
        .route("/namespaces/{namespace}/fleet", get(fleet::map))
        .route("/namespaces/{namespace}/reach", get(fleet::reach))
        .route("/namespaces/{namespace}/policy", get(policy::read).put(policy::replace))
        .route("/namespaces/{namespace}/webhook", get(webhook::read).put(webhook::replace))
        .route("/namespaces/{namespace}/history", get(history::list))
        .route("/namespaces/{namespace}/history/export", get(history::export))
        .route("/namespaces/{namespace}/history/{id}/rollback", post(history::roll_back))
        .route("/rule-history", get(history::list))
        .route("/rule-history/export", get(history::export))
        .route("/rule-history/{id}/rollback", post(history::roll_back))
        .route("/namespaces/{namespace}/queues", get(queues::list))
        .route("/namespaces/{namespace}/overview", get(overview::read))
        .route("/namespaces/{namespace}/what-if", get(overview::what_if))
        .route("/pools", get(pools::list))
        .route("/pools/{name}", get(pools::read).put(pools::save).delete(pools::delete))
        .route("/rules", get(rules::list))
        .route("/rules/{name}", get(rules::read).put(rules::save).delete(rules::delete))
        .merge(workloads::router())
        .nest("/namespaces/{namespace}", templates::router())
        .fallback(async || Failure(Problem::NotFound("This route".to_owned())))
}

pub struct Failure(Problem);

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        #[derive(Serialize)]
        struct Body {
            message: String,
            #[serde(flatten)]
            problem: Problem,
        }
        let Self(problem) = self;
        (status_of(&problem), Json(Body { message: problem.to_string(), problem })).into_response()
    }
}

pub fn status_of(problem: &Problem) -> StatusCode {
    StatusCode::from_u16(problem.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
