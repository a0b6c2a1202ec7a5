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
use crate::{ClusterHandle, PodReader, Scope, compute, trusted::require_namespace};

const MOST_PODS_LISTED: usize = 10;

/// A workload whose pods have not been looked for yet, which takes a pass over the namespace's.
pub struct Listed {
    pub workload: WorkloadName,
    kind: &'static dyn Kind,
    object: Value,
}

impl PodReader {
    /// The newest first.
    pub async fn workloads(&self) -> Result<Vec<Listed>, Problem> {
        require_namespace(&*self.snapshot().await?, self.name())?;
        let found = self.cluster.stored_workloads(self.scope()).await?;
        let listed = found.into_iter().map(|(kind, object)| Listed { workload: name_of(kind, &object), kind, object });
        Ok(listed.sorted_by_cached_key(|one| Reverse(running::created(&one.object))).collect())
    }

    pub async fn summaries(&self, listed: Vec<Listed>) -> Result<Vec<WorkloadSummary>, Problem> {
        let (snapshot, namespace) = (self.snapshot().await?, self.name.clone());
        let summary =
            move |Listed { kind, object, .. }| summarize(kind, &object, &namespace, MOST_PODS_LISTED, &snapshot);
        compute(move || Ok(listed.into_iter().map(summary).collect())).await
    }
}

impl ClusterHandle {
    /// Those that no controller made.
    pub(crate) async fn stored_workloads(
        &self,
        scope: Scope<&str>,
    ) -> Result<Vec<(&'static dyn Kind, Value)>, Problem> {
        let mut found = Vec::new();
        let list = async |kind: &'static dyn Kind| match kind.resource() {
            pods if pods == BarePod.resource() => (kind, self.bare_pods(scope).await),
            resource => (kind, self.api().list(resource, scope, None).await),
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
