//! What follows from deleting, replacing or updating a workload.

use berth_model::{
    plan::{Consequence, ConsequenceCode as Code},
    words,
    workload::{PodPhase, Restart},
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::{StoredWorkload, claims};
use crate::kinds::{self, Slot};

/// With it, Kueue resizes a workload that runs.
const ELASTIC: &str = "kueue.x-k8s.io/elastic-job";

impl StoredWorkload {
    pub fn after_deletion(&self, snapshot: &Snapshot) -> Vec<Consequence> {
        let mut lost = self.claims(snapshot);
        lost.extend(self.claims_of_pods(snapshot));
        let remade = kinds::owner(&self.object)
            .map(|owner| Code::PodsRestart.says(format!("{owner} made it, and may make another.")));
        let all = [self.all_pods_stop(snapshot), claims::deleted(lost), claims::files_of(&self.object), remade];
        all.into_iter().flatten().collect()
    }

    /// `stopped` is the object as it would be stored.
    pub fn after_stop(&self, stopped: &Value, snapshot: &Snapshot) -> Vec<Consequence> {
        // A run that has begun goes on.
        let pods = self.all_pods_stop(snapshot).filter(|_| self.kind.restart(stopped) != Some(Restart::NextRun));
        let mut lost = claims::scaled_away(&self.object, stopped, snapshot);
        lost.extend(self.claims_of_pods(snapshot));
        [pods, claims::deleted(lost)].into_iter().flatten().collect()
    }

    pub fn after_replacement(&self, snapshot: &Snapshot) -> Vec<Consequence> {
        let requeued = self.hold(snapshot).map(|_| Code::Requeued.says("It goes to the back of its queue."));
        let all = [self.all_pods_stop(snapshot), claims::deleted(self.claims_of_pods(snapshot)), requeued];
        all.into_iter().flatten().collect()
    }

    /// `updated` is the object as it would be stored.
    pub fn after_update(&self, updated: &Value, snapshot: &Snapshot) -> Vec<Consequence> {
        if self.kind.hooks().reruns() && updated["spec"] != self.object["spec"] {
            let rerun = Code::PodsRestart.says("Its operator runs it again, from the beginning.");
            return [Some(rerun), self.all_pods_stop(snapshot)].into_iter().flatten().collect();
        }
        if let Some(ending) = self.kind.ending(&self.object) {
            let how = if ending.failed { "failed" } else { "finished" };
            return vec![Code::NothingRuns.says(format!("It has already {how}, and does not run again."))];
        }
        let pods = if self.is_requeued_by(updated, snapshot) {
            let requeued = Code::Requeued.says("Kueue stops all of it, and it goes back to its queue.");
            [Some(requeued), self.all_pods_stop(snapshot)]
        } else {
            [self.restart(updated, snapshot), pods_stop(self.surplus(updated, snapshot))]
        };
        let lost = claims::deleted(claims::scaled_away(&self.object, updated, snapshot));
        let loses_scratch = pods[1].is_some() && !self.claims_of_pods(snapshot).is_empty();
        let scratch = loses_scratch.then(|| Code::DataDeleted.says("Their ephemeral volumes go with them."));
        pods.into_iter().chain([scratch, lost]).flatten().collect()
    }

    /// How many pods it has that have not ended.
    pub fn active_pods(&self, snapshot: &Snapshot) -> usize {
        self.slots_of(&self.object, snapshot).iter().map(|slot| self.active_pods_of(slot, snapshot)).sum()
    }

    /// Kueue compares the pod sets' counts and containers with those that it admitted.
    pub(super) fn is_requeued_by(&self, updated: &Value, snapshot: &Snapshot) -> bool {
        let [before, after] = [&self.object, updated].map(|object| {
            let containers = |slot: &Slot, list| object.pointer(&slot.spec(list));
            let charge = |slot: Slot| {
                (slot.charged.unwrap_or(slot.count), ["containers", "initContainers"].map(|it| containers(&slot, it)))
            };
            self.slots_of(object, snapshot).into_iter().map(charge).collect::<Vec<_>>()
        });
        let is_elastic = self.object["metadata"]["annotations"][ELASTIC] == "true";
        before != after && !is_elastic && self.is_started_by_kueue(snapshot)
    }

    pub(super) fn slots_of(&self, object: &Value, snapshot: &Snapshot) -> Vec<Slot> {
        self.kind.slots(object, snapshot).unwrap_or_default()
    }

    fn active_pods_of(&self, slot: &Slot, snapshot: &Snapshot) -> usize {
        let pods = slot.pods(&self.object, self.namespace(), snapshot);
        pods.iter().filter(|(_, pod)| matches!(pod.phase, PodPhase::Pending | PodPhase::Running)).count()
    }

    fn all_pods_stop(&self, snapshot: &Snapshot) -> Option<Consequence> {
        pods_stop(self.active_pods(snapshot))
    }

    /// The pods for which `updated` has no place.
    fn surplus(&self, updated: &Value, snapshot: &Snapshot) -> usize {
        let wanted = |slot: &Slot| if slot.is_suspended { 0 } else { slot.count as usize };
        let after = self.slots_of(updated, snapshot);
        let surplus = |slot: &Slot| match after.iter().find(|new| new.name == slot.name).map_or(0, wanted) {
            kept if kept < wanted(slot) => self.active_pods_of(slot, snapshot).saturating_sub(kept),
            _ => 0,
        };
        // A run that has begun keeps the count that it began with.
        let is_per_run = self.kind.restart(updated) == Some(Restart::NextRun);
        self.slots_of(&self.object, snapshot).iter().filter(|_| !is_per_run).map(surplus).sum()
    }

    fn restart(&self, updated: &Value, snapshot: &Snapshot) -> Option<Consequence> {
        let after = self.slots_of(updated, snapshot);
        let is_changed = |slot: &Slot| {
            let new = after.iter().find(|new| new.name == slot.name);
            new.is_some_and(|new| updated.pointer(&new.template) != self.object.pointer(&slot.template))
        };
        match self.kind.restart(updated) {
            None if updated["spec"] != self.object["spec"] && self.object["status"]["rayClusterName"].is_string() => {
                Some(Code::NothingRuns.says("KubeRay ignores changes to the cluster of a job that has started."))
            }
            // What the API server lets such a kind change in place restarts nothing.
            None | Some(Restart::Anew) => None,
            Some(how) => self
                .slots_of(&self.object, snapshot)
                .iter()
                .any(is_changed)
                .then(|| Code::PodsRestart.says(how.to_string())),
        }
    }
}

fn pods_stop(count: usize) -> Option<Consequence> {
    (count > 0).then(|| Code::PodsStop.says(format!("This stops {}.", words::count(count, "pod"))))
}
