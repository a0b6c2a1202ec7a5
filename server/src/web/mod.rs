//! The HTTP server: pages, Berth's own API, KubeRay's, and the admission webhook.

mod api;
pub mod auth;
mod embedding;
mod guards;
mod health;
mod kuberay;
mod limits;
mod observe;
mod openapi;
mod stop;
mod ui;
mod webhook;

use std::{net::SocketAddr, sync::Arc};

use axum::{Router, http::StatusCode, middleware};
use berth_model::problem::Problem;
use berth_portal::Portal;
use futures::{FutureExt, future::try_join};
use tokio::{net::TcpListener, sync::oneshot};
use tower_http::compression::{CompressionLayer, CompressionLevel};

use self::{
    auth::{Gate, SignIn},
    observe::Metrics,
};
pub use self::{
    embedding::Embedding,
    limits::Limits,
    stop::{interrupted, withdrawn},
    webhook::{Certificate, TlsListener},
};

pub async fn serve(
    listener: TcpListener,
    webhook: Option<TlsListener>,
    portal: Portal,
    sign_in: SignIn,
    embedding: Embedding,
    limits: Limits,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let (drain, draining) = oneshot::channel::<()>();
    let draining = draining.map(drop).shared();
    let metrics = Arc::new(Metrics::of(&portal));
    let site = router(portal.clone(), &metrics, sign_in, embedding, limits);
    let site = site.into_make_service_with_connect_info::<SocketAddr>();
    let pages = axum::serve(listener, site).with_graceful_shutdown(draining.clone());
    let reviews = async {
        let Some(listener) = webhook else { return Ok(()) };
        let router = observe::watch(webhook::router(portal.clone()), &metrics);
        axum::serve(listener, router).with_graceful_shutdown(draining).await
    };
    let server = async {
        try_join(pages.into_future(), reviews).await?;
        // A write outlives a request whose client has hung up.
        portal.settled().await;
        Ok(())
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
        served = server => served,
        () = deadline => Ok(()),
    }
}

fn router(portal: Portal, metrics: &Arc<Metrics>, sign_in: SignIn, embedding: Embedding, limits: Limits) -> Router {
    let is_local = !sign_in.is_required();
    let gate = Gate::new(sign_in, portal.clone());
    let probes = health::router(metrics);
    let router = openapi::router(probes.clone(), &embedding.base_path.to_string())
        .with_state(portal.clone())
        .merge(ui::router(portal.clone(), &embedding.frame_ancestors))
        .merge(auth::router(&gate));
    // The test of every route's guard takes the routes from here.
    tracing::trace!(target: "routes", ?router);
    let site = guards::protect(auth::identify(observe::noting(limits.enforce(router)), gate), is_local);
    let site = site
        .layer(middleware::from_fn(ui::live::soften))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(4)));
    observe::watch(embedding.mount(observe::noting(site), probes.with_state(portal).into()), metrics)
}

fn status_of(problem: &Problem) -> StatusCode {
    StatusCode::from_u16(problem.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}
