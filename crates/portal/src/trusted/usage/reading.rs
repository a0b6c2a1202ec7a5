//! Reading the ledger and its neighbours. They name who launched what, so they take the right to read the history.

use std::{sync::Arc, time::Duration};

use berth_k8s::Namespace;
use berth_model::{
    access::Ability,
    notification::Notification,
    problem::Problem,
    usage::{Accuracy, GpuUse, Holding, Period, Usage},
};
use berth_placement::{
    prices::Tariff,
    snapshot::{PodInfo, Snapshot},
};
use berth_store::Namespaces;
use berth_workloads::tracking::{self, Survey};
use jiff::Timestamp;
use tokio::time::timeout;

use super::unreadable;
use crate::{ClusterHandle, NamespaceHandle, Scope, compute, trusted::NamespaceSet, trusted::Site, usage};

const GLANCE: Duration = Duration::from_secs(1);

/// A caller who may read the usage of some namespaces.
pub struct UsageReader {
    cluster: ClusterHandle,
    namespaces: NamespaceSet,
    snapshot: Arc<Snapshot>,
}

impl ClusterHandle {
    /// For one namespace, or for all of the caller's.
    pub async fn usage_reader(&self, scope: Scope<&str>) -> Result<UsageReader, Problem> {
        UsageReader::new(self, self.within(Ability::ReadHistory, scope).await?).await
    }
}

impl NamespaceHandle {
    /// For all of the caller's namespaces, of which this has to be one.
    pub async fn usage_reader(&self) -> Result<UsageReader, Problem> {
        self.cluster.require(Ability::ReadHistory, self.scope()).await?;
        UsageReader::new(&self.cluster, self.wherever(Ability::ReadHistory).await?).await
    }
}

impl UsageReader {
    async fn new(cluster: &ClusterHandle, namespaces: NamespaceSet) -> Result<Self, Problem> {
        Ok(Self { snapshot: cluster.site().feed.snapshot().await?, cluster: cluster.clone(), namespaces })
    }

    /// `None` without prices.
    pub fn currency(&self) -> Option<&str> {
        Tariff::of(&self.snapshot).map(|tariff| tariff.currency)
    }

    pub async fn usage(&self, period: Period) -> Result<Usage, Problem> {
        let (site, stored, now) = (self.cluster.site(), self.as_stored(), Timestamp::now());
        let (grain, span) = period.rows(now);
        let read = async { site.store.extract(grain, span, &stored).await.map(Arc::new).map_err(unreadable) };
        let extract = site.recent.extracts.try_get_with((period, stored.clone()), Box::pin(read)).await;
        let usage = usage::of(&*extract.map_err(Arc::unwrap_or_clone)?, grain, span, self.currency(), now);
        Ok(Usage { sees_all: stored == Namespaces::All, is_cut: self.namespaces.is_cut(), ..usage })
    }

    pub async fn holdings(&self) -> Result<Vec<Holding>, Problem> {
        let holders = self.cluster.site().gpu_holders(self.snapshot.clone()).await?;
        Ok(tracking::holdings(holders.iter().filter(|survey| self.namespaces.has(&survey.namespace))))
    }

    /// The holdings and the week's usage, for a page that does not wait for a slow database.
    pub async fn glance(&self) -> Option<(Vec<Holding>, Usage)> {
        let both = async { tokio::try_join!(self.holdings(), self.usage(Period::Week)) };
        timeout(GLANCE, both).await.ok()?.ok()
    }

    pub async fn gpu_use(&self) -> Result<GpuUse, Problem> {
        let site = self.cluster.site();
        let unknown = |reason: &str| Ok(GpuUse::Unknown { reason: reason.to_owned() });
        let Some(prometheus) = &site.settings.prometheus else {
            return unknown("Berth has not been given a Prometheus with NVIDIA's DCGM metrics.");
        };
        let read = async {
            prometheus.readings().await.map(Arc::new).map_err(|error| {
                tracing::warn!("cannot ask Prometheus: {:?}", error.without_url());
                "Prometheus gave no answer that Berth can read. Berth's log says why.".to_owned()
            })
        };
        let readings = match site.recent.readings.get_with((), Box::pin(read)).await {
            Ok(readings) if readings.is_empty() => {
                return unknown("Prometheus has no DCGM metrics that name a pod yet.");
            }
            Ok(readings) => readings,
            Err(reason) => return unknown(&reason),
        };
        let holders = site.gpu_holders(self.snapshot.clone()).await?;
        let own = holders.iter().filter(|survey| self.namespaces.has(&survey.namespace));
        let since = Timestamp::now().checked_sub(prometheus.idle_after).unwrap_or(Timestamp::MIN);
        let (idle, unmeasured) = tracking::idle(own, &readings, since);
        Ok(GpuUse::Known { idle_after_seconds: prometheus.idle_after.as_secs(), idle, unmeasured })
    }

    /// It is about every namespace's workloads.
    pub async fn accuracy(&self) -> Result<Accuracy, Problem> {
        self.cluster.require(Ability::ReadHistory, Scope::Cluster).await?;
        let outcomes = self.cluster.site().store.outcomes(Accuracy::horizon(Timestamp::now())).await;
        Ok(Accuracy::of(&outcomes.map_err(unreadable)?))
    }

    /// The latest, the newest first.
    pub async fn notifications(&self) -> Result<Vec<Notification>, Problem> {
        self.cluster.site().store.notifications(&self.as_stored(), Timestamp::UNIX_EPOCH).await.map_err(unreadable)
    }

    /// By uid, so that a namespace has nothing of an earlier one of its name.
    fn as_stored(&self) -> Namespaces {
        let NamespaceSet::Only { names, .. } = &self.namespaces else { return Namespaces::All };
        let stored = names.iter().filter_map(|name| self.snapshot.named::<Namespace>(name));
        Namespaces::Uids(stored.map(|it| it.metadata.uid.clone()).filter(|uid| !uid.is_empty()).collect())
    }
}

impl Site {
    async fn gpu_holders(&self, snapshot: Arc<Snapshot>) -> Result<Arc<Vec<Survey>>, Problem> {
        let survey = async {
            let seen = snapshot.clone();
            let survey = move || Ok(Survey::of(seen.busy_namespaces(), &seen, PodInfo::may_have_gpus));
            let mut surveys = compute(survey).await?;
            self.name_owners(&mut surveys, &snapshot).await.map_err(unreadable)?;
            Ok::<_, Problem>(Arc::new(surveys))
        };
        self.recent.gpu_holders.try_get_with((), Box::pin(survey)).await.map_err(Arc::unwrap_or_clone)
    }
}
