//! Berth's use cases. The pages, both REST APIs and the CLI call these and decide nothing themselves.

mod access;
mod admission;
mod cluster;
mod computing;
mod fleet;
mod history;
mod kuberay;
mod launch;
mod manifests;
mod overview;
mod plan;
mod policy;
mod previews;
mod queues;
mod running;
mod snapshots;
mod specs;
mod submit;
mod templates;
mod webhook;
mod workloads;

use std::sync::{Arc, OnceLock};

use berth_cluster::{Api, DashboardPattern, Feed};
pub use berth_cluster::{Identity, noting_staleness};
use berth_model::{history::EntryPoint, problem::Problem};
use berth_store::Store;

use self::{
    access::Answers,
    admission::Controllers,
    cluster::InstalledKinds,
    computing::compute,
    fleet::RecentGaps,
    running::{Lifecycle, Metrics},
};
pub use self::{
    plan::Precondition,
    running::{Duties, RequestId, duration_histogram},
    specs::Spec,
    workloads::{Listed, why_with},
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

/// One caller's use of a [`Portal`].
#[derive(Clone)]
pub struct Session {
    portal: Portal,
    via: EntryPoint,
    /// Without one, every use case answers [`Problem::SignedOut`].
    identity: Option<Arc<Identity>>,
    /// With the caller's rights.
    api: Api,
    /// The entry of the history that its writes undo.
    rolls_back: Option<i64>,
    doubt: Arc<OnceLock<Problem>>,
}

impl Portal {
    /// The cluster need not be reachable yet.
    pub fn new(api: Api, feed: Feed, store: Store, user: &str, settings: Settings) -> Self {
        Self {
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

    pub fn session(&self, via: EntryPoint, identity: Option<Identity>) -> Session {
        Session {
            portal: self.clone(),
            via,
            api: self.api.acting_as(identity.as_ref()),
            identity: identity.map(Arc::new),
            rolls_back: None,
            doubt: Arc::default(),
        }
    }

    pub fn default_namespace(&self) -> &str {
        self.api.default_namespace()
    }

    /// Waits for the first snapshot, or the first failure to load it.
    pub async fn loaded(&self) -> Result<(), Problem> {
        self.feed.loaded().await.map(drop)
    }
}

impl Session {
    fn api(&self) -> &Api {
        &self.api
    }
}

/// Logs the cause of a fault of Berth's own, and keeps it from the caller.
fn internal(what: &str, cause: impl std::fmt::Display) -> Problem {
    tracing::error!("{what}: {cause}");
    Problem::Internal(format!("{what}."))
}
