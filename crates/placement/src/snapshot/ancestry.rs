//! What controls a pod, and what controls that.

use berth_k8s::{Kind, Owner};

use super::Snapshot;

/// The kinds whose objects a snapshot holds and which stand between a workload and its pods.
const LINKS: [Kind; 7] =
    [Kind::ReplicaSet, Kind::Job, Kind::RayCluster, Kind::Deployment, Kind::DaemonSet, Kind::StatefulSet, Kind::JobSet];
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
        let (mut controllers, mut next) = (Vec::new(), Some(first));
        while let Some(owner) = next.filter(|_| controllers.len() < LONGEST) {
            controllers.push(owner);
            let Some(kind) = LINKS.into_iter().find(|kind| kind.resource().kind == owner.kind) else { break };
            let stored = self.objects.get(&kind).and_then(|of_kind| of_kind.get(namespace, &owner.name));
            let Some(stored) = stored.map(|object| object.metadata()) else {
                return Ancestry { controllers, is_whole: false };
            };
            next = stored.controller().filter(|_| owner.is(&owner.kind, &stored.name, &stored.uid));
        }
        Ancestry { controllers, is_whole: true }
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
