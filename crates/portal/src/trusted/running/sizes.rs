//! Keeping the sizes of node that pools have had across restarts.

use std::time::Duration;

use tokio::time::sleep;

use crate::trusted::Site;

const INTERVAL: Duration = Duration::from_secs(2);

impl Site {
    /// Every replica reads what is kept, and only then may the leader write over it. It never returns.
    pub(super) async fn keep_sizes(&self) {
        let mut kept = loop {
            match self.store.node_sizes().await {
                Ok(kept) => break kept,
                Err(_) => sleep(INTERVAL).await,
            }
        };
        self.feed.recall(serde_json::from_str(&kept).unwrap_or_default());
        loop {
            sleep(INTERVAL).await;
            let sizes =
                self.feed.latest().ok().filter(|_| self.is_leading()).and_then(|snapshot| snapshot.seen_sizes());
            if let Some(sizes) =
                sizes.and_then(|sizes| serde_json::to_string(&sizes).ok()).filter(|sizes| *sizes != kept)
                && self.store.keep_node_sizes(&sizes).await.is_ok()
            {
                kept = sizes;
            }
        }
    }
}
