//! Berth's own API, under `/api/v1`.

mod caller;
mod clusters;
mod extract;
mod failure;
mod fleet;
mod history;
mod launches;
mod manifests;
mod overview;
mod parameters;
mod plans;
mod pods;
mod policy;
mod pools;
mod queues;
mod revisions;
mod rules;
mod running;
mod spreadsheet;
mod templates;
mod usage;
mod webhook;
mod workloads;

use axum::{Json, http::StatusCode};
use berth_model::problem::Problem;
use berth_portal::Portal;
use utoipa_axum::router::OpenApiRouter;

pub use self::{
    caller::BINARY,
    extract::CLI_AGENT,
    failure::{Error, Failure},
    manifests::{Placements, Rendering},
};
use super::{
    observe,
    section::{self, Route, Section},
};

type Reply<T> = Result<Json<T>, Failure>;

pub fn router() -> OpenApiRouter<Portal> {
    let wrong_method = || Problem::at("method", "This route does not take that method.");
    section::api_of::<Error>(sections(), |router| {
        router
            .method_not_allowed_fallback(async move || Failure::with(StatusCode::METHOD_NOT_ALLOWED, wrong_method()))
            .fallback(async || Failure::from(Problem::NotFound("This route".to_owned())))
            .layer(observe::catch_panics::<Failure>())
    })
}

pub fn sections() -> Vec<Section> {
    vec![
        section("launches", "Start a notebook, a training run or an endpoint.", launches::routes()),
        section("manifests", "Forecast and submit YAML or JSON.", manifests::routes()),
        section("workloads", "Workloads that exist.", workloads::routes().into_iter().chain(running::routes())),
        section("pods", "Pods that exist.", pods::routes()),
        section("templates", "Named sizes and placements for pods.", templates::routes()),
        section("policy", "What a namespace adds to each of its pods.", policy::routes()),
        section("webhook", "Whether the admission webhook looks after a namespace.", webhook::routes()),
        section("rules", "Placement rules, which span namespaces.", rules::routes()),
        section("pools", "Node pools that can grow.", pools::routes()),
        section("queues", "A namespace's queues in Kueue.", queues::routes()),
        section("fleet", "The nodes, and who can run where.", fleet::routes()),
        section("overview", "Questions about the whole cluster, asked from a namespace.", overview::routes()),
        section("clusters", "The clusters that this Berth serves.", clusters::routes()),
        section("usage", "Hours, cost, idle GPUs and notifications.", usage::routes()),
        section("history", "Who changed what.", history::routes()),
        section("caller", "Who is calling, and a program to call with.", caller::routes()),
    ]
}

fn section(name: &str, about: &str, routes: impl IntoIterator<Item = Route>) -> Section {
    Section::new(name, about, routes.into_iter().map(parameters::with_cluster).map(parameters::only_listed))
}
