//! Who launched each workload that runs.

use std::{sync::Arc, time::Duration};

use berth_model::workload::WorkloadName;
use berth_placement::snapshot::Snapshot;
use berth_store::{Error, HistoryId};
use berth_workloads::{
    kinds,
    listed::Listed,
    tracking::{Sighting, Survey},
};
use jiff::{SignedDuration, Timestamp};
use moka::future::Cache;

use crate::{trusted::Site, trusted::is_creation_of};

/// A workload's pods may be seen before the history has its creation down as done.
const SETTLED_AFTER: SignedDuration = SignedDuration::from_secs(30);
const UNUSED_FOR: Duration = Duration::from_mins(10);

/// By the namespace's uid, the workload, and when that appeared.
pub(super) struct Owners(Cache<(String, WorkloadName, Option<Timestamp>), Option<String>>);

impl Default for Owners {
    fn default() -> Self {
        Self(Cache::builder().time_to_idle(UNUSED_FOR).build())
    }
}

impl Site {
    /// It stops at the database's first failure.
    pub(super) async fn name_owners(&self, surveys: &mut [Survey], snapshot: &Snapshot) -> Result<(), Error> {
        for Survey { namespace, uid, created, sightings, .. } in surveys {
            let Some(created) = *created else { continue };
            let history = HistoryId::Namespace { name: namespace.clone(), uid: uid.clone(), created };
            for sighting in sightings {
                let listed = sighting.created.is_none().then(|| self.listed(namespace, &sighting.workload, snapshot));
                if let Some(created) = listed.flatten().and_then(|listed| listed.created) {
                    sighting.date(created);
                }
                sighting.owner = self.owner(&history, uid, sighting).await?;
            }
        }
        Ok(())
    }

    pub(in crate::trusted) fn listed(
        &self,
        namespace: &str,
        name: &WorkloadName,
        snapshot: &Snapshot,
    ) -> Option<Arc<Listed>> {
        self.feed.workload(&kinds::named(&name.kind, snapshot)?, namespace, &name.name)
    }

    async fn owner(&self, history: &HistoryId, uid: &str, sighting: &Sighting) -> Result<Option<String>, Error> {
        let (Sighting { workload, created, appeared, .. }, Owners(known)) = (sighting, &self.recent.owners);
        let key = (uid.to_owned(), workload.clone(), *appeared);
        if let Some(owner) = known.get(&key).await {
            return Ok(owner);
        }
        let creation = self.store.creation(history, &workload.kind, &workload.name).await?;
        let owner = creation.filter(|creation| is_creation_of(creation.at, *created)).map(|creation| creation.user);
        if owner.is_some() || appeared.is_none_or(|at| Timestamp::now().duration_since(at) > SETTLED_AFTER) {
            known.insert(key, owner.clone()).await;
        }
        Ok(owner)
    }
}
