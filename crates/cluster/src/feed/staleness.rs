//! Whether some work rested on a snapshot that may be out of date, whichever way it came by one.

use std::cell::OnceCell;

use berth_placement::snapshot::Snapshot;

tokio::task_local! {
    static CAUSE: OnceCell<String>;
}

/// Runs `work`, and tells why a snapshot that its task read may be out of date.
pub async fn noting_staleness<T>(work: impl Future<Output = T>) -> (T, Option<String>) {
    CAUSE.scope(OnceCell::new(), async { (work.await, CAUSE.with(|cause| cause.get().cloned())) }).await
}

pub(super) fn note(snapshot: &Snapshot) {
    _ = CAUSE.try_with(|noted| snapshot.staleness().map(|cause| noted.set(cause)));
}
