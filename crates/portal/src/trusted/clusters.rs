//! Which of the clusters a caller gets to know of, and who they are on each.
//!
//! One on which they have no rights is not told from one that does not exist.

use std::{sync::Arc, time::Duration};

use berth_cluster::{Identity, Scope};
use berth_model::{
    access::Ability,
    cluster::{Absence, ClusterStatus},
    history::{Action, Outcome},
    problem::Problem,
    workload::NamespacedName,
};
use berth_placement::snapshot::Snapshot;
use berth_store::LastWrite;
use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout;

use super::{Acting, ClusterHandle, Session, Site};
use crate::internal;

/// After this, the list of clusters goes by what a caller's rights were last.
const GLANCE: Duration = Duration::from_millis(300);
/// An API server that was stuck may carry a write out long after its caller has given up.
const IN_DOUBT_FOR: SignedDuration = SignedDuration::from_mins(10);
/// Longer than any watch lags.
const UNSEEN_FOR: SignedDuration = SignedDuration::from_secs(15);

/// A cluster that a caller may know of.
#[derive(Clone)]
pub struct Listing {
    pub cluster: Result<ClusterHandle, Absence>,
    site: Arc<Site>,
    /// Their name on it, if they had rights there when that could last be asked.
    user: Option<String>,
}

impl Session {
    /// The first, unless it has a `name`. `namespace` is the one that the request is about, or empty.
    pub async fn cluster(self: &Arc<Self>, name: &str, namespace: &str) -> Result<ClusterHandle, Problem> {
        if name.is_empty() || name == self.portal.first.name {
            return Ok(self.first_cluster());
        }
        let identity = self.identity.as_ref().ok_or_else(Problem::signed_out)?;
        let unknown = || Problem::NotFound(format!("Cluster {name}"));
        let site = self.portal.sites.iter().find(|site| site.name == name).ok_or_else(unknown)?;
        if identity.is_local() {
            return Ok(self.on(site, Some(identity.clone())));
        }
        self.list(site, namespace).await.ok_or_else(unknown)?.cluster.map_err(|absence| unreachable(name, &absence))
    }

    /// In the admin's order. One that is slow or lost holds up no other.
    pub async fn clusters(self: &Arc<Self>, namespace: &str) -> Vec<Listing> {
        join_all(self.portal.sites.iter().map(|site| Box::pin(self.list(site, namespace))))
            .await
            .into_iter()
            .flatten()
            .collect()
    }

    pub async fn cluster_statuses(self: &Arc<Self>, namespace: &str) -> Vec<ClusterStatus> {
        let status = async |site: &Arc<Site>| {
            let (listing, last) = (Box::pin(self.list(site, namespace)), self.last_standing(site).await);
            let is_listed = match last {
                Some(last) => timeout(GLANCE, listing).await.map_or(last.is_some(), |listing| listing.is_some()),
                None => listing.await.is_some(),
            };
            is_listed.then(|| ClusterStatus {
                name: site.name.clone(),
                default: Arc::ptr_eq(site, &self.portal.first),
                kubernetes_version: site.feed.last_known().map(|snapshot| snapshot.release().to_string()),
                heard_at: site.feed.heard_at(),
                problem: self.absence(site).map(|absence| absence.cause),
            })
        };
        let statuses: Vec<_> = self.portal.sites.iter().map(status).collect();
        join_all(statuses).await.into_iter().flatten().collect()
    }

    async fn list(self: &Arc<Self>, site: &Arc<Site>, namespace: &str) -> Option<Listing> {
        let own = self.identity.as_ref()?;
        let has_a_way = own.is_local() || Arc::ptr_eq(site, &self.portal.first) || site.settings.acting.is_some();
        has_a_way.then_some(())?;
        let entered = match self.absence(site) {
            Some(absence) => Err(absence),
            None => site.feed.unless_silent(self.enter(site, own, namespace)).await.flatten(),
        };
        let (cluster, user) = match entered {
            Ok(cluster) => {
                let user = cluster.as_ref().and_then(|it| Some(it.identity().ok()?.user().to_owned()));
                if self.last_standing(site).await.as_ref() != Some(&user) {
                    site.answers.standings.insert(own.user().to_owned(), user.clone()).await;
                }
                (Ok(cluster?), user)
            }
            // Nothing can be asked of it. Someone who never was asked about learns only that it is away.
            Err(absence) => (Err(absence), self.last_standing(site).await.map_or(Some(None), |user| user.map(Some))?),
        };
        Some(Listing { cluster, site: site.clone(), user })
    }

    /// `None` if they have no rights there.
    async fn enter(
        self: &Arc<Self>,
        site: &Arc<Site>,
        own: &Identity,
        namespace: &str,
    ) -> Result<Option<ClusterHandle>, Absence> {
        let entered = async {
            let identity = match (&site.settings.acting, own.portable_token()) {
                _ if own.is_local() || Arc::ptr_eq(site, &self.portal.first) => Some(own.clone()),
                (Some(Acting::ByImpersonation(names)), _) => own.renamed(names),
                (Some(Acting::WithTheirToken), Some(token)) => Some(site.review_token(token).await?),
                _ => None,
            };
            let Some(cluster) = identity.map(|identity| self.on(site, Some(identity))) else { return Ok(None) };
            let has_rights = !self.has_several()
                || cluster.can(Ability::Forecast, Scope::of_field(namespace)).await?
                || !cluster.namespaces("").await?.names.is_empty();
            Ok(has_rights.then_some(cluster))
        };
        match entered.await {
            Ok(cluster) => Ok(cluster),
            // It does not take their token, or does not let Berth act for them.
            Err(Problem::SignedOut(_) | Problem::Forbidden(_)) => Ok(None),
            Err(_) => {
                let cause = "Berth cannot ask this cluster for your rights.".to_owned();
                Err(Absence { cause, heard_at: site.feed.heard_at() })
            }
        }
    }

    /// Their name on a cluster, or `None` for no rights, if that was ever asked.
    async fn last_standing(&self, site: &Site) -> Option<Option<String>> {
        let own = self.identity.as_ref()?;
        if own.is_local() { Some(Some(own.user().to_owned())) } else { site.answers.standings.get(own.user()).await }
    }

    /// Two names for one cluster are refused at the start, unless it did not answer then.
    fn absence(&self, site: &Arc<Site>) -> Option<Absence> {
        site.feed.absence().or_else(|| {
            let (uid, mut earlier) =
                (site.feed.uid()?, self.portal.sites.iter().take_while(|it| !Arc::ptr_eq(it, site)));
            let cause = "It is a second name for another of Berth's clusters.".to_owned();
            earlier.any(|other| other.feed.uid().as_ref() == Some(&uid)).then_some(Absence { cause, heard_at: None })
        })
    }

    /// Until it is dropped, no other submission has a cluster chosen for it.
    pub(crate) async fn turn_to_choose(&self) -> impl Drop + Send {
        self.portal.choosing.lock().await
    }
}

impl Listing {
    pub fn name(&self) -> &str {
        &self.site.name
    }

    /// For work on this cluster beside work on others.
    pub async fn unless_silent<T>(&self, work: impl Future<Output = T>) -> Result<T, Absence> {
        self.site.feed.unless_silent(work).await
    }

    pub(crate) async fn check(&self) -> Result<(), Absence> {
        self.site.feed.check().await
    }

    /// For telling whether it has a claim or a queue that the caller names, which a forecast would tell them too.
    pub(crate) fn last_snapshot(&self) -> Option<Arc<Snapshot>> {
        self.site.feed.last_known().filter(|_| self.user.is_some())
    }

    /// Whether a workload is there, as far as the watches know.
    pub(crate) fn has(&self, name: &NamespacedName) -> bool {
        let is_listed =
            |snapshot: Arc<Snapshot>| self.site.listed(&name.namespace, &name.workload, &snapshot).is_some();
        self.last_snapshot().is_some_and(|snapshot| self.site.sent.has(name) || is_listed(snapshot))
    }

    /// Whether the history says that it may be there all the same, whichever replica has sent it.
    pub(crate) async fn may_have(&self, name: &NamespacedName, caller: &Session) -> Result<bool, Problem> {
        let last = self.site.store.last_write(&name.namespace, &name.workload.kind, &name.workload.name).await;
        let last = last.map_err(|error| internal("Nothing was written, because the history cannot be read", error))?;
        let Some(LastWrite { user, outcome, at, .. }) = last.filter(|it| it.action != Action::Delete) else {
            return Ok(false);
        };
        let own = caller.identity.as_ref().map(|own| match &self.site.settings.acting {
            Some(Acting::ByImpersonation(names)) if !own.is_local() => format!("{}{}", names.user_prefix, own.user()),
            _ => own.user().to_owned(),
        });
        Ok(match (&self.cluster, outcome) {
            (Err(_), _) => self.user.is_some() || own == Some(user),
            (Ok(_), Outcome::Started) => Timestamp::now().duration_since(at) < IN_DOUBT_FOR,
            (Ok(_), _) => Timestamp::now().duration_since(at) < UNSEEN_FOR,
        })
    }
}

fn unreachable(name: &str, absence: &Absence) -> Problem {
    Problem::Unreachable(format!("{name}. {}", absence.sentences(Timestamp::now())))
}
