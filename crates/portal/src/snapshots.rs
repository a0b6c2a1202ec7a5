//! The snapshots that use cases read. Each is handed out only to a caller who may see forecasts in the namespace.

use std::sync::Arc;

use berth_model::{access::Ability, problem::Problem};
use berth_placement::{
    api::{ConfigMap, Kind, Namespace, PlacementRule},
    snapshot::{Index, Snapshot},
};
use berth_workloads::template::catalog;
use serde_json::Value;

use crate::{Session, specs::RULES, templates::TEMPLATES};

impl Session {
    /// The latest snapshot, if it has this namespace.
    pub(crate) async fn snapshot_of(&self, namespace: &str) -> Result<Arc<Snapshot>, Problem> {
        self.require(Ability::Forecast, namespace).await?;
        let snapshot = self.portal.feed.snapshot().await?;
        require_namespace(&snapshot, namespace).map(|()| snapshot)
    }

    pub(crate) async fn fresh_snapshot_of(&self, namespace: &str) -> Result<Snapshot, Problem> {
        let snapshot = self.fresh_snapshot(namespace).await?;
        require_namespace(&snapshot, namespace).map(|()| snapshot)
    }

    /// The latest snapshot, with the namespace's policy, its templates and the rules read afresh: what is written
    /// must not rest on a watch that lags. The namespace may be missing, since a file may be about to make it.
    pub(crate) async fn fresh_snapshot(&self, namespace: &str) -> Result<Snapshot, Problem> {
        self.require(Ability::Forecast, namespace).await?;
        let (snapshot, api) = (self.portal.feed.snapshot().await?, &self.portal.api);
        let mut index = Index::resume(Snapshot::clone(&snapshot));
        match api.get(Kind::Namespace.resource(), "", namespace).await {
            Err(Problem::NotFound(_)) => index.remove(Kind::Namespace, "", namespace),
            found => put(&mut index, Kind::Namespace, found?)?,
        }
        for home in std::iter::once(namespace).chain(catalog::namespace(&snapshot).filter(|home| *home != namespace)) {
            snapshot.within::<ConfigMap>(home).for_each(|old| index.remove(Kind::ConfigMap, home, &old.metadata.name));
            for template in api.list(TEMPLATES, home, Some(Kind::TEMPLATE_LABEL)).await? {
                put(&mut index, Kind::ConfigMap, template)?;
            }
        }
        match api.list(RULES, "", None).await {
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
}

pub(crate) fn require_namespace(snapshot: &Snapshot, name: &str) -> Result<(), Problem> {
    snapshot.named::<Namespace>(name).map(drop).ok_or_else(|| Problem::NotFound(format!("Namespace {name}")))
}

fn put(index: &mut Index, kind: Kind, object: Value) -> Result<(), Problem> {
    kind.read(object).map(|object| index.apply(object)).map_err(|fault| Problem::Rejected(fault.to_string()))
}
