//! Berth's own API, under `/api/v1`.

mod extract;
mod failure;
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

use axum::{Json, http::StatusCode};
use berth_model::problem::Problem;
use berth_portal::Portal;
use utoipa_axum::router::OpenApiRouter;

pub use self::failure::{Error, Failure};
use super::{
    observe,
    openapi::{self, Section},
};

type Reply<T> = Result<Json<T>, Failure>;

pub fn router() -> OpenApiRouter<Portal> {
    let wrong_method = || Problem::at("method", "This route does not take that method.");
    openapi::api_of::<Error>(sections(), |router| {
        router
            .method_not_allowed_fallback(async move || Failure::with(StatusCode::METHOD_NOT_ALLOWED, wrong_method()))
            .fallback(async || Failure::from(Problem::NotFound("This route".to_owned())))
            .layer(observe::catch_panics::<Failure>())
    })
}

pub fn sections() -> Vec<Section> {
    vec![
        Section::new("manifests", "Forecast and submit YAML or JSON.", manifests::routes()),
        Section::new("workloads", "Workloads that exist.", workloads::routes()),
        Section::new("pods", "Pods that exist.", pods::routes()),
        Section::new("templates", "Named sizes and placements for pods.", templates::routes()),
        Section::new("policy", "What a namespace adds to each of its pods.", policy::routes()),
        Section::new("webhook", "Whether the admission webhook looks after a namespace.", webhook::routes()),
        Section::new("rules", "Placement rules, which span namespaces.", rules::routes()),
        Section::new("pools", "Node pools that can grow.", pools::routes()),
        Section::new("queues", "A namespace's queues in Kueue.", queues::routes()),
        Section::new("fleet", "The nodes, and who can run where.", fleet::routes()),
        Section::new("overview", "Questions about the whole cluster, asked from a namespace.", overview::routes()),
        Section::new("history", "Who changed what.", history::routes()),
    ]
}
