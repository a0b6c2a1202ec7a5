//! The signals that stop a server.

use std::time::Duration;

use berth_portal::Portal;
use tokio::signal::unix::{SignalKind, signal};

/// Kubernetes sends `SIGTERM` while it takes the pod out of its Service, so new requests still arrive for a moment.
const NOTICE: Duration = Duration::from_secs(3);
/// How long requests that are under way get to finish. With the notice, it is within a pod's usual 30 seconds.
pub const GRACE: Duration = Duration::from_secs(25);

/// Resolves on Ctrl-C or `SIGTERM`.
pub async fn interrupted() {
    tokio::select! {
        () = received(SignalKind::interrupt()) => {}
        () = received(SignalKind::terminate()) => {}
    }
}

/// As [`interrupted`], but after `SIGTERM` only once readiness has failed for a while.
pub async fn withdrawn(portal: Portal) {
    let terminated = async {
        received(SignalKind::terminate()).await;
        portal.begin_stop();
        tokio::time::sleep(NOTICE).await;
    };
    tokio::select! {
        () = received(SignalKind::interrupt()) => {}
        () = terminated => {}
    }
}

async fn received(kind: SignalKind) {
    if async { signal(kind).ok()?.recv().await }.await.is_none() {
        std::future::pending().await
    }
}
