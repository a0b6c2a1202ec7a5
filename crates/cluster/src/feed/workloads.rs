//! A mirror for each kind of workload. No kind is watched twice.

use std::{
    collections::HashMap,
    future::ready,
    sync::{Mutex, MutexGuard, PoisonError},
};

use berth_k8s::Resource;
use berth_placement::snapshot::Snapshot;
use berth_workloads::kinds::{self, KindSpec};
use futures::StreamExt;
use tokio::task::JoinSet;

use super::mirror::{Mirror, Reflector};
use crate::{Api, watch::watch_forever};

pub(super) struct Workloads {
    api: Api,
    watched: Mutex<HashMap<Resource, Watched>>,
}

struct Watched {
    kind: KindSpec,
    mirror: Mirror,
    /// The watch ends with it. It is empty for a kind that the snapshot watches.
    _watch: JoinSet<()>,
}

impl Workloads {
    pub fn new(api: &Api) -> Self {
        Self { api: api.clone(), watched: Mutex::default() }
    }

    /// For a resource that the snapshot watches: what to show its events to, if it is a kind of workload.
    pub fn share(&self, resource: &Resource) -> Option<Reflector> {
        let kind = kinds::built_in().iter().find(|kind| kind.resource() == resource)?.clone();
        let (mirror, reflector) = Mirror::new(kind.clone());
        self.watched().insert(resource.clone(), Watched { kind, mirror, _watch: JoinSet::new() });
        Some(reflector)
    }

    /// Any other kind is watched from the moment that someone first lists it, and anew once its declaration changes.
    pub fn of(&self, kind: &KindSpec) -> Mirror {
        let mut watched = self.watched();
        if let Some(current) = watched.get(kind.resource()).filter(|watched| watched.kind == *kind) {
            return current.mirror.clone();
        }
        let ((mirror, mut reflector), mut watch) = (Mirror::new(kind.clone()), JoinSet::new());
        watch.spawn(watch_forever(self.api.clone(), kind.resource(), None).for_each(move |event| {
            reflector.apply(&event);
            ready(())
        }));
        watched.insert(kind.resource().clone(), Watched { kind: kind.clone(), mirror: mirror.clone(), _watch: watch });
        mirror
    }

    /// Leaves out those that the cluster is known to lack, and stops watching those that are no longer declared.
    pub fn kinds(&self, snapshot: &Snapshot) -> Vec<KindSpec> {
        let (mut all, mut watched) = (Vec::from_iter(kinds::all(snapshot)), self.watched());
        watched.retain(|_, watched| all.contains(&watched.kind));
        all.retain(|kind| watched.get(kind.resource()).is_none_or(|watched| !watched.mirror.is_not_installed()));
        all
    }

    fn watched(&self) -> MutexGuard<'_, HashMap<Resource, Watched>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
