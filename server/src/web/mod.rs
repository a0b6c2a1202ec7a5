//! The HTTP server: pages, Berth's own API, KubeRay's, and the admission webhook.

mod api;
pub mod auth;
mod destination;
mod embedding;
mod guards;
mod health;
mod kuberay;
mod limits;
mod listener;
mod observe;
pub mod open;
mod openapi;
mod section;
mod staleness;
mod stop;
mod ui;
mod warning;
mod webhook;

use std::sync::Arc;

use axum::{Extension, Router, extract::DefaultBodyLimit, http::StatusCode, middleware};
use berth_model::problem::Problem;
use berth_portal::Portal;
use futures::{FutureExt, future::OptionFuture};
use tokio::sync::oneshot;
use tower_http::compression::{
    CompressionLayer, CompressionLevel, DefaultPredicate, Predicate, predicate::NotForContentType,
};

pub use self::{
    api::{CLI_AGENT, Placements, Rendering},
    embedding::Embedding,
    limits::Limits,
    listener::{Certificate, Listener},
    stop::{interrupted, withdrawn},
};
use self::{
    auth::{Authenticator, SignIn},
    listener::Capacity,
    observe::Metrics,
};

pub struct Listeners {
    pub site: Listener,
    pub webhook: Option<Listener>,
    /// For `/metrics` alone, without sign-in.
    pub metrics: Option<Listener>,
}

pub async fn serve(
    listeners: Listeners,
    portal: Portal,
    sign_in: SignIn,
    embedding: Embedding,
    limits: Limits,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let (drain, draining) = oneshot::channel::<()>();
    let draining = draining.map(drop).shared();
    let metrics = Arc::new(Metrics::of(&portal));
    let private = sign_in.private_headers();
    let site = open::before(router(portal.clone(), &metrics, sign_in, embedding, limits), portal.clone(), private)?;
    let capacity = Capacity::claim();
    let beside =
        |listener: Listener, router, most| listener.serve(observe::watch(router, &metrics), most, draining.clone());
    let reviews = listeners.webhook.map(|listener| beside(listener, webhook::router(portal.clone()), capacity.webhook));
    let scrapes = listeners.metrics.map(|listener| beside(listener, metrics.open_router(), capacity.metrics));
    let pages = listeners.site.serve(site, capacity.site, draining.clone());
    let server = async {
        tokio::join!(pages, OptionFuture::from(reviews), OptionFuture::from(scrapes));
        // A write outlives a request whose client has hung up.
        portal.settled().await;
    };
    let deadline = async {
        stop.await;
        portal.begin_stop();
        drop(drain);
        // A second signal does not wait.
        let _ = tokio::time::timeout(stop::GRACE, interrupted()).await;
        tracing::warn!("stopping with work still under way");
    };
    tokio::select! {
        () = server => {}
        () = deadline => {}
    }
    Ok(())
}

/// Berth's own API with no server around it, for a command that has a kubeconfig.
pub fn local_api(portal: Portal) -> Router {
    let api = Router::new().nest("/api/v1", api::router().into()).layer(DefaultBodyLimit::disable());
    api.layer(Extension(portal.local_identity())).with_state(portal)
}

fn router(portal: Portal, metrics: &Arc<Metrics>, sign_in: SignIn, embedding: Embedding, limits: Limits) -> Router {
    let is_local = !sign_in.is_required();
    let authenticator = Authenticator::new(sign_in, portal.clone());
    let probes = health::router(metrics);
    let router = openapi::router(probes.clone(), &embedding.base_path.to_string())
        .with_state(portal.clone())
        .merge(ui::router(portal.clone(), &embedding.frame_ancestors))
        .merge(auth::router(&authenticator));
    // The test of every route's guard takes the routes from here.
    tracing::trace!(target: "routes", ?router);
    let limiter = limits.limiter();
    let guard =
        |router| guards::protect(auth::identify(observe::noting(limiter.enforce(router)), &authenticator), is_local);
    // A log has to arrive line by line, and the binary is too large to compress for each download.
    let is_worth_it =
        DefaultPredicate::new().and(NotForContentType::new("text/plain")).and(NotForContentType::new(api::BINARY));
    let site = guard(router)
        .layer(middleware::from_fn(ui::live::soften))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(4)).compress_when(is_worth_it));
    observe::watch(embedding.mount(observe::noting(site), guard(probes.with_state(portal).into())), metrics)
}

fn status_of(problem: &Problem) -> StatusCode {
    StatusCode::from_u16(problem.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
