//! The HTTP server: pages, Berth's own API, KubeRay's, and the admission webhook.

mod api;
pub mod auth;
mod embedding;
mod guards;
mod health;
mod kuberay;
mod ui;
mod webhook;

use std::{net::SocketAddr, time::Duration};

use axum::{Router, middleware};
use berth_portal::Portal;
use futures::{FutureExt, TryFutureExt, future::try_join};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::oneshot,
};
use tower_http::compression::{CompressionLayer, CompressionLevel};

use self::auth::{Gate, SignIn};
pub use self::{
    embedding::Embedding,
    webhook::{Certificate, TlsListener},
};

/// How long requests that are under way get to finish after a stop.
const GRACE: Duration = Duration::from_secs(5);

pub async fn serve(
    listener: TcpListener,
    webhook: Option<TlsListener>,
    portal: Portal,
    sign_in: SignIn,
    embedding: Embedding,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let (drain, draining) = oneshot::channel::<()>();
    let draining = draining.map(drop).shared();
    let site = router(portal.clone(), sign_in, embedding).into_make_service_with_connect_info::<SocketAddr>();
    let pages = axum::serve(listener, site).with_graceful_shutdown(draining.clone());
    let reviews = async {
        let Some(listener) = webhook else { return Ok(()) };
        axum::serve(listener, webhook::router(portal)).with_graceful_shutdown(draining).await
    };
    let server = try_join(pages.into_future(), reviews).map_ok(drop);
    let deadline = async {
        stop.await;
        drop(drain);
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        served = server => Ok(served?),
        () = deadline => Ok(()),
    }
}

/// Resolves on Ctrl-C or `SIGTERM`.
pub async fn interrupted() {
    let terminated = async { signal(SignalKind::terminate()).ok()?.recv().await };
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
        else => std::future::pending().await,
    }
}

fn router(portal: Portal, sign_in: SignIn, embedding: Embedding) -> Router {
    let is_local = !sign_in.is_required();
    let gate = Gate::new(sign_in, portal.clone());
    let services =
        Router::new().nest("/apis/v1", kuberay::router()).nest("/api/v1", api::router()).merge(health::router());
    let router = services
        .with_state(portal.clone())
        .merge(ui::router(portal.clone(), &embedding.frame_ancestors))
        .merge(auth::router(&gate));
    // The test of every route's guard takes the routes from here.
    tracing::trace!(target: "routes", ?router);
    let site = guards::protect(auth::identify(router, gate), is_local);
    let site = site
        .layer(middleware::from_fn(ui::live::soften))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(4)));
    embedding.mount(site, health::router().with_state(portal))
}
