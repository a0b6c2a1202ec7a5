//! The only code that can reach the feed, the store and Berth's own credentials, which show more than a caller may see.
//!
//! It makes the handles, and no handle leads back to the [`Portal`]. So a use case that skips a check does not compile.

mod access;
mod admission;
mod authorized;
mod handles;
mod history;
mod key;
mod listings;
mod passes;
mod running;
mod snapshots;
mod streams;
mod unguarded;
mod usage;

use std::sync::Arc;

use berth_cluster::{AddressPattern, Api, Feed};
use berth_model::problem::Problem;
use berth_store::Store;
use tokio::sync::OnceCell;

use self::{
    access::Answers,
    admission::Controllers,
    key::Key,
    passes::Admissions,
    running::{Lifecycle, Metrics},
    snapshots::RecentGaps,
    streams::Streams,
    unguarded::InstalledKinds,
    usage::Recent,
};
pub(crate) use self::{
    access::NamespaceSet,
    history::{Evidence, Target, is_creation_of},
    passes::Pass,
    snapshots::require_namespace,
    unguarded::SIMULATED,
};
pub use self::{
    authorized::{Member, PodReader, PoolReader, RuleReader},
    handles::{ClusterHandle, ClusterId, NamespaceHandle, Session},
    history::HistoryReader,
    key::random_secret,
    passes::Upstream,
    running::{Duties, RequestId, duration_histogram},
    usage::{Prometheus, UsageReader},
};
use crate::Domain;

/// What the person who runs the server decides, and no request can change.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where Services are reached.
    pub service_address: AddressPattern,
    /// Where Ray's dashboards are reached, if not as other Services are.
    pub ray_dashboard: Option<AddressPattern>,
    /// Under which each workload that is opened gets an origin of its own.
    pub open_domain: Option<Domain>,
    /// Where Berth itself runs, which the webhook leaves alone. Empty for nowhere in the cluster.
    pub own_namespace: String,
    /// It tells which GPUs are idle.
    pub prometheus: Option<Prometheus>,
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
    recent: Arc<Recent>,
    key: Arc<OnceCell<Key>>,
    admissions: Admissions,
    streams: Streams,
    lifecycle: Arc<Lifecycle>,
    /// The person who started Berth.
    user: Arc<str>,
}

impl Settings {
    pub(crate) fn ray_dashboard(&self) -> &AddressPattern {
        self.ray_dashboard.as_ref().unwrap_or(&self.service_address)
    }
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
            recent: Arc::default(),
            key: Arc::default(),
            admissions: Admissions::default(),
            streams: Streams::default(),
            lifecycle: Arc::default(),
            settings: settings.into(),
            user: user.into(),
        }
    }

    /// For a request that names none.
    pub fn default_cluster(&self) -> &ClusterId {
        &self.cluster
    }

    pub fn open_domain(&self) -> Option<&Domain> {
        self.settings.open_domain.as_ref()
    }

    pub fn default_namespace(&self) -> &str {
        self.api.default_namespace()
    }

    /// Waits for the first snapshot, or the first failure to load it.
    pub async fn loaded(&self) -> Result<(), Problem> {
        self.feed.loaded().await.map(drop)
    }
}
