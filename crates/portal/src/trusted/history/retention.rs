use std::time::Duration;

use jiff::Timestamp;

use crate::trusted::Site;

const PRUNE_EVERY: Duration = Duration::from_hours(1);

impl Site {
    /// Deletes the entries that are older than `retention`, at once and then regularly. It never returns.
    pub(crate) async fn prune_history(&self, retention: Duration) {
        loop {
            match self.store.prune(Timestamp::now().checked_sub(retention).unwrap_or(Timestamp::MIN)).await {
                Ok(0) => {}
                Ok(count) => tracing::info!("deleted {count} expired entries of the history"),
                Err(error) => tracing::error!("cannot prune the history: {error}"),
            }
            tokio::time::sleep(PRUNE_EVERY).await;
        }
    }
}
