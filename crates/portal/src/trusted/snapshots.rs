//! The snapshot, for each handle that proves a right to read from it.

use std::sync::Arc;

use berth_cluster::Scope;
use berth_k8s::{ConfigMap, Kind, Namespace, PlacementRule};
use berth_model::problem::Problem;
use berth_placement::snapshot::{Index, Snapshot};
use berth_workloads::template::catalog;
use serde_json::Value;

use super::{Member, PodReader, PoolReader, RuleReader};
use crate::{
    Pace,
    resources::{NAMESPACES, RULES, TEMPLATES},
};

impl PodReader {
    pub(crate) async fn snapshot(&self) -> Result<Arc<Snapshot>, Problem> {
        self.cluster.site().feed.snapshot().await
    }
}

impl RuleReader {
    pub(crate) async fn snapshot(&self) -> Result<Arc<Snapshot>, Problem> {
        self.site().feed.snapshot().await
    }
}

impl PoolReader {
    pub(crate) async fn snapshot(&self) -> Result<Arc<Snapshot>, Problem> {
        self.site().feed.snapshot().await
    }
}

impl Member {
    /// The latest snapshot, if it has this namespace.
    pub(crate) async fn snapshot(&self) -> Result<Arc<Snapshot>, Problem> {
        let snapshot = self.any_snapshot().await?;
        require_namespace(&snapshot, self.name()).map(|()| snapshot)
    }

    /// The latest snapshot, whether or not it has this namespace.
    pub(crate) async fn any_snapshot(&self) -> Result<Arc<Snapshot>, Problem> {
        self.cluster.site().feed.snapshot().await
    }

    /// As [`any_fresh_snapshot`](Self::any_fresh_snapshot), if it has this namespace.
    pub(crate) async fn fresh_snapshot(&self) -> Result<Snapshot, Problem> {
        let snapshot = self.any_fresh_snapshot().await?;
        require_namespace(&snapshot, self.name()).map(|()| snapshot)
    }

    /// The latest snapshot, with the namespace's policy, its templates and the rules read afresh: what is written
    /// must not rest on a watch that lags. The namespace may be missing, since a file may be about to make it.
    pub(crate) async fn any_fresh_snapshot(&self) -> Result<Snapshot, Problem> {
        let (snapshot, api, namespace) = (self.any_snapshot().await?, &self.cluster.site().api, self.name());
        let mut index = Index::resume(Snapshot::clone(&snapshot));
        match api.get(NAMESPACES, Scope::Cluster, namespace).await {
            Err(Problem::NotFound(_)) => index.remove(Kind::Namespace, "", namespace),
            found => put(&mut index, Kind::Namespace, found?)?,
        }
        for home in std::iter::once(namespace).chain(catalog::namespace(&snapshot).filter(|home| *home != namespace)) {
            snapshot.within::<ConfigMap>(home).for_each(|old| index.remove(Kind::ConfigMap, home, &old.metadata.name));
            for template in api.list(TEMPLATES, Scope::Namespace(home), Some(Kind::TEMPLATE_LABEL)).await? {
                put(&mut index, Kind::ConfigMap, template)?;
            }
        }
        match api.list(RULES, Scope::Cluster, None).await {
            // A forecast warns of rules that cannot be read.
            Err(Problem::NotInstalled(_) | Problem::Forbidden(_)) => {}
            rules => {
                snapshot
                    .within::<PlacementRule>("")
                    .for_each(|old| index.remove(Kind::PlacementRule, "", &old.metadata.name));
                rules?.into_iter().try_for_each(|rule| put(&mut index, Kind::PlacementRule, rule))?;
            }
        }
        Ok(index.snapshot())
    }

    /// What `work` makes of the latest snapshot, or has just made for anyone else who asked `about` the same.
    pub(crate) async fn shared<T: Send + Sync + 'static>(
        &self,
        pace: Pace,
        about: Vec<String>,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<Arc<T>, Problem> {
        Box::pin(self.cluster.site().surveys.get(self.snapshot().await?, pace, about, work)).await
    }
}

pub(crate) fn require_namespace(snapshot: &Snapshot, name: &str) -> Result<(), Problem> {
    snapshot.named::<Namespace>(name).map(drop).ok_or_else(|| Problem::NotFound(format!("Namespace {name}")))
}

fn put(index: &mut Index, kind: Kind, object: Value) -> Result<(), Problem> {
    kind.read(object).map(|object| index.apply(object)).map_err(|fault| Problem::Rejected(fault.to_string()))
}
