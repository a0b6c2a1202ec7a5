//! Facts about the cluster as a whole.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use berth_model::{
    access::Ability,
    problem::Problem,
    views::{ClusterInfo, NodeChoices},
};
use berth_placement::{api::Resource, forecast};

use crate::{Session, compute};

/// The sandbox puts this label on its nodes.
pub(crate) const SIMULATED: (&str, &str) = ("berth.dev/simulated", "true");
const DISCOVERY_PATIENCE: Duration = Duration::from_secs(5);
const INSTALLED_FOR: Duration = Duration::from_secs(30);

/// When each kind was last seen to be installed, so that a preview need not ask on every keystroke.
#[derive(Default)]
pub(crate) struct InstalledKinds(Mutex<HashMap<Resource, Instant>>);

impl Session {
    pub async fn cluster_info(&self, namespace: &str) -> Result<ClusterInfo, Problem> {
        let (identity, snapshot) = (self.identity()?, self.portal.feed.snapshot().await?);
        Ok(ClusterInfo {
            user: (!identity.is_local()).then(|| identity.user().to_owned()),
            denials: self.denials(namespace).await?,
            simulated: !snapshot.nodes.with_label(snapshot.nodes.all(), SIMULATED.0, SIMULATED.1).is_empty(),
            stale: snapshot.staleness(),
        })
    }

    pub async fn node_choices(&self, namespace: &str) -> Result<NodeChoices, Problem> {
        self.require(Ability::Forecast, namespace).await?;
        self.unguarded_node_choices().await
    }

    pub(crate) async fn unguarded_node_choices(&self) -> Result<NodeChoices, Problem> {
        let snapshot = self.portal.feed.snapshot().await?;
        compute(move || Ok(forecast::node_choices(&snapshot))).await
    }

    /// Fails only if the cluster says that it lacks the kind. One that does not answer still gets a stale forecast.
    pub(crate) async fn check_installed(&self, resource: Resource) -> Result<(), Problem> {
        let seen = || self.portal.installed.0.lock().unwrap_or_else(PoisonError::into_inner);
        if seen().get(&resource).is_some_and(|at| at.elapsed() < INSTALLED_FOR) {
            return Ok(());
        }
        let asked = tokio::time::timeout(DISCOVERY_PATIENCE, self.api().check_installed(resource)).await;
        if let Ok(Err(missing @ Problem::NotInstalled(_))) = asked {
            return Err(missing);
        }
        seen().insert(resource, Instant::now());
        Ok(())
    }
}
