//! Workloads that exist.

mod detail;
mod occupants;
mod pods;
mod resubmit;
mod stored;
mod why;
mod write;

use std::cmp::Reverse;

use berth_model::{
    access::Ability,
    problem::Problem,
    views::{PodPhase, PodSetSummary, PodSummary, WorkloadName, WorkloadSummary},
};
use berth_placement::snapshot::{Resident, Snapshot};
use berth_workloads::{
    kinds::{self, Kind, Role, Slot, pod::BarePod},
    render::{self, TemplateUse},
    running,
    stored::scalable_replicas,
};
use itertools::Itertools;
use serde_json::Value;

pub use self::why::why_with;
use crate::{Session, compute, snapshots::require_namespace};

const MOST_PODS_LISTED: usize = 10;
const MOST_PODS_FETCHED: usize = 50;

/// A workload whose pods have not been looked for yet, which takes a pass over the namespace's.
pub struct Listed {
    pub workload: WorkloadName,
    kind: &'static dyn Kind,
    object: Value,
}

impl Session {
    /// The newest first.
    pub async fn workloads(&self, namespace: &str) -> Result<Vec<Listed>, Problem> {
        self.require(Ability::ReadPods, namespace).await?;
        let snapshot = self.portal.feed.snapshot().await?;
        require_namespace(&snapshot, namespace)?;
        let found = self.stored_workloads(namespace).await?;
        let listed = found.into_iter().map(|(kind, object)| Listed { workload: name_of(kind, &object), kind, object });
        Ok(listed.sorted_by_cached_key(|one| Reverse(running::created(&one.object))).collect())
    }

    pub async fn summaries(&self, namespace: &str, listed: Vec<Listed>) -> Result<Vec<WorkloadSummary>, Problem> {
        self.require(Ability::ReadPods, namespace).await?;
        let (snapshot, namespace) = (self.portal.feed.snapshot().await?, namespace.to_owned());
        let summary =
            move |Listed { kind, object, .. }| summarize(kind, &object, &namespace, MOST_PODS_LISTED, &snapshot);
        compute(move || Ok(listed.into_iter().map(summary).collect())).await
    }

    /// Those that no controller made. An empty `namespace` means all of them.
    pub(crate) async fn stored_workloads(&self, namespace: &str) -> Result<Vec<(&'static dyn Kind, Value)>, Problem> {
        let mut found = Vec::new();
        let list = async |kind: &'static dyn Kind| match kind.resource() {
            pods if pods == BarePod.resource() => (kind, self.bare_pods(namespace).await),
            resource => (kind, self.api().list(resource, namespace, None).await),
        };
        // Boxed, because an array of these futures takes most of a debug build's stack.
        let lists = kinds::ALL.map(|kind| Box::pin(list(kind)));
        let mut faults = Vec::new();
        for (kind, list) in futures::future::join_all(lists).await {
            match list {
                Ok(objects) => found.extend(objects.into_iter().filter(is_listed).map(|object| (kind, object))),
                Err(fault @ (Problem::NotInstalled(_) | Problem::Forbidden(_))) => faults.push(fault),
                Err(problem) => return Err(problem),
            }
        }
        // One kind that is missing or denied does not hide the others.
        if let (true, Some(fault)) = (faults.len() == kinds::ALL.len(), faults.pop()) {
            return Err(fault);
        }
        Ok(found)
    }

    /// Pods are by far the longest list, and seldom is one a workload of its own. So a few are fetched by name.
    async fn bare_pods(&self, namespace: &str) -> Result<Vec<Value>, Problem> {
        let (snapshot, resource) = (self.portal.feed.snapshot().await?, BarePod.resource());
        let mut bare = Vec::new();
        for home in snapshot.pods.namespaces().filter(|home| namespace.is_empty() || *home == namespace) {
            bare.extend(
                snapshot.pods.within(home).filter(|(_, pod)| pod.controller.is_none()).map(|(name, _)| (home, name)),
            );
        }
        if bare.len() > MOST_PODS_FETCHED {
            return self.api().list(resource, namespace, None).await;
        }
        let fetches: Vec<_> = bare.into_iter().map(|(home, name)| self.api().get(resource, home, name)).collect();
        let fetched = futures::future::join_all(fetches).await;
        fetched.into_iter().filter(|pod| !matches!(pod, Err(Problem::NotFound(_)))).collect()
    }
}

/// What a controller made is shown under the workload that owns it.
fn is_listed(object: &Value) -> bool {
    running::owner(object).is_none()
}

fn kind_of(workload: &WorkloadName) -> Result<&'static dyn Kind, Problem> {
    kinds::named(&workload.kind).ok_or_else(|| Problem::NotFound(workload.to_string()))
}

pub(crate) fn name_of(kind: &dyn Kind, object: &Value) -> WorkloadName {
    let name = object["metadata"]["name"].as_str().unwrap_or_default();
    WorkloadName { kind: kind.resource().kind.to_owned(), name: name.to_owned() }
}

fn summarize(
    kind: &'static dyn Kind,
    object: &Value,
    namespace: &str,
    most_pods: usize,
    snapshot: &Snapshot,
) -> WorkloadSummary {
    let metadata = &object["metadata"];
    let (slots, uses) = (kind.slots(object), render::template_uses(kind, object, namespace, snapshot));
    WorkloadSummary {
        workload: name_of(kind, object),
        created: running::created(object),
        ending: running::ending(object),
        deleting: metadata.get("deletionTimestamp").is_some(),
        pod_sets: slots
            .iter()
            .flatten()
            .filter(|slot| !matches!(slot.role, Role::Cleanup | Role::Absent))
            .map(|slot| {
                summarize_set(
                    kind,
                    object,
                    slot,
                    uses.iter().find(|one| one.pod_set == slot.name),
                    namespace,
                    most_pods,
                    snapshot,
                )
            })
            .collect(),
        unreadable: slots.err().map(|fault| fault.to_string()),
    }
}

/// Waiting pods first.
fn pods_of<'a>(object: &Value, slot: &Slot, namespace: &str, snapshot: &'a Snapshot) -> Vec<(&'a str, &'a Resident)> {
    slot.pods(object, namespace, snapshot).into_iter().sorted_by_key(|(_, pod)| pod.phase).collect()
}

fn summarize_set(
    kind: &dyn Kind,
    object: &Value,
    slot: &Slot,
    template: Option<&TemplateUse>,
    namespace: &str,
    most_pods: usize,
    snapshot: &Snapshot,
) -> PodSetSummary {
    let pods = pods_of(object, slot, namespace, snapshot);
    let listed = pods.iter().take(most_pods).map(|(name, pod)| PodSummary {
        name: (*name).to_owned(),
        phase: pod.phase,
        node: pod.node_name(&snapshot.nodes).map(str::to_owned),
    });
    PodSetSummary {
        name: slot.name.clone(),
        template: template.map(|one| one.template.clone()),
        standing: template.map(|one| one.standing),
        wanted: slot.count,
        running: pods.iter().filter(|(_, pod)| pod.phase == PodPhase::Running).count(),
        replicas: scalable_replicas(kind, object, slot),
        pods: listed.collect(),
        more_pods: pods.len().saturating_sub(most_pods),
    }
}
