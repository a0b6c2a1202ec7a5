//! The only code that can reach the feed, the store and Berth's own credentials, which show more than a caller may see.
//!
//! It makes the handles, and no handle leads back to the [`Portal`]. So a use case that skips a check does not compile.

mod access;
mod admission;
mod authorized;
mod handles;
mod history;
mod listings;
mod running;
mod snapshots;
mod unguarded;

use std::sync::Arc;

use berth_cluster::{Api, DashboardPattern, Feed};
use berth_model::problem::Problem;
use berth_store::Store;

use self::{
    access::Answers,
    admission::Controllers,
    running::{Lifecycle, Metrics},
    snapshots::RecentGaps,
    unguarded::InstalledKinds,
};
pub(crate) use self::{
    access::NamespaceSet,
    history::{Evidence, Target, is_creation_of},
    snapshots::require_namespace,
    unguarded::SIMULATED,
};
pub use self::{
    authorized::{Member, PodReader, PoolReader, RuleReader},
    handles::{ClusterHandle, ClusterId, NamespaceHandle, Session},
    history::HistoryReader,
    running::{Duties, RequestId, duration_histogram},
};

/// What the person who runs the server decides, and no request can change.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where job submissions are sent.
    pub ray_dashboard: DashboardPattern,
    /// Where Berth itself runs, which the webhook leaves alone. Empty for nowhere in the cluster.
    pub own_namespace: String,
}

/// One cluster and its history. Every layer of the router copies it for every request, so a copy allocates nothing.
#[derive(Clone)]
pub struct Portal {
    cluster: ClusterId,
    api: Arc<Api>,
    feed: Feed,
    store: Store,
    installed: Arc<InstalledKinds>,
    settings: Arc<Settings>,
    metrics: Arc<Metrics>,
    answers: Arc<Answers>,
    controllers: Controllers,
    gaps: RecentGaps,
    lifecycle: Arc<Lifecycle>,
    /// The person who started Berth.
    user: Arc<str>,
}

impl Portal {
    /// The cluster need not be reachable yet.
    pub fn new(api: Api, feed: Feed, store: Store, user: &str, settings: Settings) -> Self {
        Self {
            cluster: ClusterId::new("default"),
            feed,
            api: api.into(),
            store,
            installed: Arc::default(),
            metrics: Arc::default(),
            answers: Arc::default(),
            controllers: Controllers::default(),
            gaps: RecentGaps::default(),
            lifecycle: Arc::default(),
            settings: settings.into(),
            user: user.into(),
        }
    }

    /// For a request that names none.
    pub fn default_cluster(&self) -> &ClusterId {
        &self.cluster
    }

    pub fn default_namespace(&self) -> &str {
        self.api.default_namespace()
    }

    /// Waits for the first snapshot, or the first failure to load it.
    pub async fn loaded(&self) -> Result<(), Problem> {
        self.feed.loaded().await.map(drop)
    }
}
