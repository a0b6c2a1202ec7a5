//! The little that a handle gets from Berth's own access without a check. None of it is a tenant's to keep secret,
//! or else the caller has just read the same as themselves.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use berth_cluster::Scope;
use berth_k8s::Resource;
use berth_model::{cluster::ClusterInfo, plan::Consequence, problem::Problem, webhook::Registration};
use berth_placement::snapshot::Snapshot;
use berth_workloads::webhook::configuration;

use super::ClusterHandle;

/// The sandbox puts this label on its nodes.
pub(crate) const SIMULATED: (&str, &str) = ("berth.dev/simulated", "true");
const DISCOVERY_PATIENCE: Duration = Duration::from_secs(5);
const INSTALLED_FOR: Duration = Duration::from_secs(30);

/// When each kind was last seen to be installed, so that a preview need not ask on every keystroke.
#[derive(Default)]
pub(super) struct InstalledKinds(Mutex<HashMap<Resource, Instant>>);

impl ClusterHandle {
    /// What every page shows, with what the caller may not do in `scope`.
    pub async fn info(&self, scope: Scope<&str>) -> Result<ClusterInfo, Problem> {
        let (identity, snapshot) =
            (self.session.identity.as_ref().ok_or_else(Problem::signed_out)?, self.site().feed.snapshot().await?);
        Ok(ClusterInfo {
            user: (!identity.is_local()).then(|| identity.user().to_owned()),
            denials: self.denials(scope).await?,
            simulated: !snapshot.nodes.with_label(snapshot.nodes.all(), SIMULATED.0, SIMULATED.1).is_empty(),
            stale: snapshot.staleness(),
        })
    }

    /// Waits briefly until a write shows in the snapshot, so that the caller's next request sees it.
    pub(crate) async fn catch_up(&self, shows: impl Fn(&Snapshot) -> bool) {
        self.site().feed.catch_up(shows).await;
    }

    /// What follows from deleting an object that the caller has read as themselves.
    pub(crate) async fn consequences(
        &self,
        of_deletion: impl FnOnce(&Snapshot) -> Vec<Consequence>,
    ) -> Result<Vec<Consequence>, Problem> {
        let snapshot = self.site().feed.snapshot().await?;
        Ok(of_deletion(&snapshot))
    }

    /// `None` if the webhook is not installed.
    pub(crate) async fn webhook_registration(&self) -> Result<Option<Registration>, Problem> {
        match self.site().api.get(configuration::RESOURCE, Scope::Cluster, configuration::NAME).await {
            Err(Problem::NotFound(_)) => Ok(None),
            stored => Ok(configuration::registration(&stored?)),
        }
    }

    /// Fails only if the cluster says that it lacks the kind. One that does not answer still gets a stale forecast.
    pub(crate) async fn check_installed(&self, resource: &Resource) -> Result<(), Problem> {
        let seen = || self.site().installed.0.lock().unwrap_or_else(PoisonError::into_inner);
        if seen().get(resource).is_some_and(|at| at.elapsed() < INSTALLED_FOR) {
            return Ok(());
        }
        let asked = tokio::time::timeout(DISCOVERY_PATIENCE, self.api().served(resource)).await;
        if let Ok(Err(missing @ Problem::NotInstalled(_))) = asked {
            return Err(missing);
        }
        seen().insert(resource.clone(), Instant::now());
        Ok(())
    }
}
