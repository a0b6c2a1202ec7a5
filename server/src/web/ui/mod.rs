//! The pages, their server functions and their assets.

pub mod assets;
mod posts;
mod render;

use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    extract::{FromRequestParts, Request},
    http::request::Parts,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use berth_app::urls::Section;
use berth_model::history::EntryPoint;
use berth_portal::{Identity, Portal, Session};
use leptos::{prelude::provide_context, server_fn::axum::server_fn_paths};

pub fn router(portal: Portal) -> Router {
    render::start_executor();
    let pages = Router::new()
        .route("/", get(home))
        .route("/assets/{name}", get(assets::serve))
        .route("/ns/{namespace}/launch", get(render::page).post(posts::launch))
        .route("/ns/{namespace}/workloads", get(render::page).post(posts::change_workload))
        .route("/ns/{namespace}/templates", get(render::page))
        .route("/ns/{namespace}/templates/{name}", get(render::page).post(posts::act_on_template))
        .route("/ns/{namespace}/templates/{name}/edit", get(render::page).post(posts::save_template))
        .route("/ns/{namespace}/new-template", get(render::page).post(posts::save_template))
        .route("/ns/{namespace}/import-templates", get(render::page).post(posts::import_templates))
        .route("/ns/{namespace}/policy", get(render::page).post(posts::save_policy))
        .route("/ns/{namespace}/queues", get(render::page))
        .route("/ns/{namespace}/rules", get(render::page).post(posts::delete_rule))
        .route("/ns/{namespace}/rules/{name}", get(render::page).post(posts::save_rule))
        .route("/ns/{namespace}/new-rule", get(render::page).post(posts::save_rule))
        .route("/ns/{namespace}/pools", get(render::page).post(posts::change_pools))
        .route("/ns/{namespace}/pools/{name}", get(render::page).post(posts::save_pool))
        .route("/ns/{namespace}/new-pool", get(render::page).post(posts::save_pool))
        .route("/ns/{namespace}/overview", get(render::page))
        .route("/ns/{namespace}/history", get(render::page).post(posts::roll_back))
        .route("/ns/{namespace}/widgets/templates", get(render::page))
        .route("/ns/{namespace}/widgets/forecast", get(render::page))
        .fallback(render::page);
    server_fn_paths().fold(pages, |router, (path, _)| router.route(path, post(server_function))).with_state(portal)
}

/// The portal as the person behind a request may use it.
#[derive(Clone)]
struct Visitor(Arc<Session>);

impl FromRequestParts<Portal> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, portal: &Portal) -> Result<Self, Infallible> {
        Ok(Self(Arc::new(portal.session(EntryPoint::Ui, parts.extensions.get().cloned()))))
    }
}

async fn home(visitor: Visitor, request: Request) -> Response {
    // Where to start depends on who asks, so a stranger signs in here. A frame goes on, to wait for its host's token.
    let is_framed = request.headers().get("sec-fetch-dest").is_some_and(|destination| destination == "iframe");
    if request.extensions().get::<Identity>().is_none() && !is_framed {
        return render::page(visitor, request).await;
    }
    Redirect::to(&Section::Launch.url(&visitor.0.home_namespace().await)).into_response()
}

async fn server_function(Visitor(session): Visitor, request: Request) -> impl IntoResponse {
    leptos_axum::handle_server_fns_with_context(move || provide_context(Arc::clone(&session)), request).await
}
