//! What controls a pod, and what controls that.

use std::iter::successors;

use berth_k8s::{Kind, Object, Owner};

use super::Snapshot;

/// The kinds whose objects a snapshot holds and which stand between a workload and its pods.
const LINKS: [Kind; 7] =
    [Kind::ReplicaSet, Kind::Job, Kind::RayCluster, Kind::Deployment, Kind::DaemonSet, Kind::StatefulSet, Kind::JobSet];
/// Those that it holds and which run to an end.
pub(crate) const JOBS: [Kind; 4] = [Kind::Job, Kind::JobSet, Kind::RayJob, Kind::TrainJob];
/// Owner references may form a circle.
const LONGEST: usize = 8;

pub struct Ancestry<'a> {
    /// The nearest first.
    pub controllers: Vec<&'a Owner>,
    /// False if the last is missing: its watch lags, or the snapshot is a file without it.
    pub is_whole: bool,
}

impl Snapshot {
    /// `first` and the controllers above it.
    pub fn ancestry<'a>(&'a self, namespace: &str, first: &'a Owner) -> Ancestry<'a> {
        let mut ancestry = Ancestry { controllers: Vec::new(), is_whole: true };
        for (owner, stored) in self.lineage(namespace, first) {
            ancestry.controllers.push(owner);
            ancestry.is_whole = stored.is_some() || LINKS.iter().all(|kind| kind.resource().kind != owner.kind);
        }
        ancestry
    }

    /// The same, each with the object of its name, if the snapshot has one.
    pub(crate) fn lineage<'a>(
        &'a self,
        namespace: &str,
        first: &'a Owner,
    ) -> impl Iterator<Item = (&'a Owner, Option<&'a Object>)> {
        let link = move |owner: &'a Owner| (owner, self.controller(namespace, &owner.kind, &owner.name));
        let links = successors(Some(link(first)), move |(owner, stored)| {
            let stored = (*stored)?.metadata();
            stored.controller().filter(|_| owner.is(&owner.kind, &stored.name, &stored.uid)).map(link)
        });
        links.take(LONGEST)
    }

    /// An object that makes pods, if the snapshot holds its kind.
    pub fn controller(&self, namespace: &str, kind: &str, name: &str) -> Option<&Object> {
        let kind = JOBS.iter().chain(&LINKS).find(|own| own.resource().kind == kind)?;
        self.objects.get(kind)?.get(namespace, name)
    }
}

impl Ancestry<'_> {
    /// Whether an object is among the controllers. `None` if a missing one could lead to it.
    pub fn includes(&self, kind: &str, name: &str, uid: &str) -> Option<bool> {
        match self.controllers.iter().find(|owner| owner.kind == kind) {
            Some(owner) => Some(owner.is(kind, name, uid)),
            None => self.is_whole.then_some(false),
        }
    }
}
