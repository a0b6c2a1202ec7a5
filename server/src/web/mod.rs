//! The HTTP server: pages, Berth's own API, KubeRay's, and the admission webhook.

mod api;
mod auth;
mod embedding;
mod guards;
mod health;
mod kuberay;
mod ui;
mod webhook;

use std::time::Duration;

use axum::Router;
use berth_portal::Portal;
use futures::{FutureExt, TryFutureExt, future::try_join};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::oneshot,
};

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
    embedding: Embedding,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let (drain, draining) = oneshot::channel::<()>();
    let draining = draining.map(drop).shared();
    let pages = axum::serve(listener, router(portal.clone(), embedding)).with_graceful_shutdown(draining.clone());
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

fn router(portal: Portal, embedding: Embedding) -> Router {
    let services =
        Router::new().nest("/apis/v1", kuberay::router()).nest("/api/v1", api::router()).merge(health::router());
    let router = services.with_state(portal.clone()).merge(ui::router(portal.clone()));
    // The test of every route's guard takes the routes from here.
    tracing::trace!(target: "routes", ?router);
    let site = guards::protect(auth::identify(router, &portal));
    embedding.mount(site, health::router().with_state(portal))
}
