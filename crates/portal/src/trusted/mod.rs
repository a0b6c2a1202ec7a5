//! The only code that can reach the feed, the store and Berth's own credentials, which show more than a caller may see.
//!
//! It makes the handles, and no handle leads back to the [`Portal`]. So a use case that skips a check does not compile.

mod access;
mod admission;
mod authorized;
mod clusters;
mod handles;
mod history;
mod key;
mod listings;
mod passes;
mod running;
mod sent;
mod site;
mod snapshots;
mod streams;
mod unguarded;
mod usage;

use std::sync::Arc;

use berth_model::problem::Problem;
use futures::future::join_all;

pub(crate) use self::{
    access::NamespaceSet,
    history::{Evidence, Target, is_creation_of},
    passes::Pass,
    sent::Sending,
    site::Site,
    snapshots::require_namespace,
    unguarded::SIMULATED,
};
pub use self::{
    authorized::{Member, PodReader, PoolReader, RuleReader},
    clusters::Listing,
    handles::{ClusterHandle, NamespaceHandle, Session},
    history::HistoryReader,
    key::random_secret,
    passes::Upstream,
    running::{Duties, RequestId, duration_histogram},
    site::{Acting, Cluster, Settings},
    usage::{Prometheus, UsageReader},
};
use self::{passes::Admissions, site::Shared};
use crate::Domain;

/// The clusters and their history. Every layer of the router copies it for every request, so a copy allocates nothing.
#[derive(Clone)]
pub struct Portal {
    /// Where people sign in, and whose API server calls the webhook. It is the cluster of a request that names none.
    first: Arc<Site>,
    /// In the admin's order, with the first.
    sites: Arc<[Arc<Site>]>,
    admissions: Admissions,
    /// Held while a cluster is chosen for one submission, so that the next counts it.
    choosing: Arc<tokio::sync::Mutex<()>>,
    /// Under which each workload that is opened gets an origin of its own.
    open_domain: Option<Arc<Domain>>,
    /// The person who started Berth.
    user: Arc<str>,
}

impl Portal {
    pub fn new(first: Cluster, others: Vec<Cluster>, user: &str, open_domain: Option<Domain>) -> Self {
        let shared = Arc::new(Shared { has_several: !others.is_empty(), ..Shared::default() });
        let (first, others) = (Site::new(first, &shared), others.into_iter().map(|it| Site::new(it, &shared)));
        Self {
            sites: [first.clone()].into_iter().chain(others).collect(),
            first,
            admissions: Admissions::default(),
            choosing: Arc::default(),
            open_domain: open_domain.map(Arc::new),
            user: user.into(),
        }
    }

    pub fn has_several(&self) -> bool {
        self.first.shared.has_several
    }

    pub fn open_domain(&self) -> Option<&Domain> {
        self.open_domain.as_deref()
    }

    pub fn default_namespace(&self) -> &str {
        self.first.api.default_namespace()
    }

    /// Waits for each cluster's first snapshot, or its first failure. It fails if none has been read.
    pub async fn loaded(&self) -> Result<(), Problem> {
        if !self.has_several() {
            return self.first.feed.loaded().await.map(drop);
        }
        join_all(self.sites.iter().map(|site| site.feed.unless_silent(site.feed.loaded()))).await;
        self.readiness()
    }
}
