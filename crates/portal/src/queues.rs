//! A namespace's queues in Kueue, and the workloads in them.

use std::cmp::Reverse;

use berth_k8s::{
    Kind,
    kueue::{AdmissionCheck, LocalQueue, PodSetAssignment, Workload},
};
use berth_model::{
    launch::QueueChoices,
    layers::{Admitter, Source, SourceRow},
    problem::Problem,
    workload::{Addition, CheckView, QueueState, QueueView, QueuedWorkload, WorkloadName},
};
use berth_placement::{
    layers::{self, Contribution},
    queue,
    snapshot::Snapshot,
};
use berth_workloads::why;
use itertools::Itertools;
use serde_json::Value;

use crate::{ClusterHandle, Member, Scope, compute, previews};

const JOB_UID_LABEL: &str = "kueue.x-k8s.io/job-uid";
const MOST_WORKLOADS_LISTED: usize = 100;
/// Each takes a forecast of its quota.
const MOST_EXPLAINED: usize = 5;

impl Member {
    pub async fn queue_choices(&self) -> Result<QueueChoices, Problem> {
        let snapshot = self.snapshot().await?;
        let queues = snapshot.within::<LocalQueue>(self.name()).map(|queue| queue.metadata.name.clone()).collect();
        Ok(QueueChoices { queues, levels: queue::levels(&snapshot) })
    }

    pub async fn queues(&self) -> Result<Vec<QueueView>, Problem> {
        let workloads = Kind::Workload.resource();
        let (snapshot, _) = tokio::try_join!(self.snapshot(), self.api().served(workloads))?;
        self.cluster.require_verb("list", workloads, self.scope()).await?;
        let mut shown = [Kind::LocalQueue, Kind::ClusterQueue, Kind::Workload].into_iter();
        if let Some(cause) = shown.find_map(|kind| snapshot.ignorance(kind)) {
            return Err(Problem::Unreachable(cause));
        }
        let namespace = self.name.clone();
        compute(move || Ok(snapshot.within(&namespace).map(|local| view(local, &snapshot)).collect())).await
    }
}

impl ClusterHandle {
    /// Kueue's Workload for a stored object. `None` too without Kueue, or without the right to ask.
    pub(crate) async fn kueues_workload(&self, namespace: &str, object: &Value) -> Result<Option<Value>, Problem> {
        let label = (JOB_UID_LABEL, object["metadata"]["uid"].as_str().unwrap_or_default());
        let list = async {
            self.api()
                .list(&self.api().served(Kind::Workload.resource()).await?, Scope::Namespace(namespace), Some(label))
                .await
        };
        match list.await {
            Err(Problem::NotInstalled(_) | Problem::Forbidden(_)) => Ok(None),
            listed => Ok(listed?.pop()),
        }
    }
}

pub(crate) fn standing_of(workload: Value, snapshot: &Snapshot) -> Result<QueuedWorkload, Problem> {
    Ok(explained(&berth_k8s::read(workload)?, snapshot))
}

fn explained(workload: &Workload, snapshot: &Snapshot) -> QueuedWorkload {
    QueuedWorkload {
        why: workload.is_pending().then(|| why::unadmitted(workload, snapshot)),
        ..queued(workload, snapshot)
    }
}

fn view(local: &LocalQueue, snapshot: &Snapshot) -> QueueView {
    let parent = queue::parent_of(local, snapshot);
    let own = snapshot
        .within::<Workload>(&local.metadata.namespace)
        .filter(|workload| workload.spec.queue_name == local.metadata.name);
    let mut own = own.sorted_by_key(|one| (state_of(one).0, Reverse(one.spec.priority), one.metadata.created()));
    let describe = |(turn, workload)| {
        if turn < MOST_EXPLAINED { explained(workload, snapshot) } else { queued(workload, snapshot) }
    };
    QueueView {
        name: local.metadata.name.clone(),
        cluster_queue: local.spec.cluster_queue.clone(),
        cohort: parent.map(|parent| parent.spec.cohort_name.clone()).unwrap_or_default(),
        trouble: queue::trouble(local, snapshot).map(|(_, cause)| cause.message),
        quota: parent.map(|parent| queue::quota_rows(parent, snapshot)).unwrap_or_default(),
        checks: parent.into_iter().flat_map(|parent| parent.checks(|_| true)).cloned().collect(),
        workloads: own.by_ref().take(MOST_WORKLOADS_LISTED).enumerate().map(describe).collect(),
        more_workloads: own.len(),
    }
}

/// With the condition that tells most about it.
fn state_of(workload: &Workload) -> (QueueState, &'static str) {
    if workload.is("Finished") {
        (QueueState::Finished, "Finished")
    } else if workload.spec.active == Some(false) {
        (QueueState::Deactivated, "Evicted")
    } else if workload.is("Admitted") {
        (QueueState::Admitted, "Admitted")
    } else {
        (if workload.is("QuotaReserved") { QueueState::Checking } else { QueueState::Waiting }, "QuotaReserved")
    }
}

fn queued(workload: &Workload, snapshot: &Snapshot) -> QueuedWorkload {
    let (state, condition) = state_of(workload);
    let (kind, name) = workload.job();
    let checks = workload.status.admission_checks.iter();
    let assignments = workload.status.admission.iter().flat_map(|admission| &admission.pod_set_assignments);
    QueuedWorkload {
        workload: WorkloadName { kind: kind.to_owned(), name: name.to_owned() },
        why: None,
        created: workload.metadata.created(),
        state,
        message: workload.condition(condition).map(|condition| condition.message.clone()).unwrap_or_default(),
        checks: checks
            .map(|check| {
                let (state, message) = workload.answer_of(check);
                CheckView { name: check.name.clone(), state, message: message.to_owned() }
            })
            .collect(),
        added: assignments
            .flat_map(|set| {
                added(workload, set, snapshot).into_iter().map(|row| Addition { pod_set: set.name.clone(), row })
            })
            .collect(),
    }
}

fn added(workload: &Workload, set: &PodSetAssignment, snapshot: &Snapshot) -> Vec<SourceRow> {
    let mut added = Contribution::of_flavors(set.flavors.values().unique().filter_map(|name| snapshot.named(name)));
    added.extend(workload.status.admission_checks.iter().filter_map(|check| {
        let rule = snapshot.named::<AdmissionCheck>(&check.name).and_then(AdmissionCheck::rule);
        let from = rule.map_or_else(
            || Source::admission_check(&check.name),
            |rule| Source::rule(rule).admitted_as(Admitter::Rule),
        );
        Some(Contribution::of_updates(from, check.update_for(&set.name)?))
    }));
    previews::source_rows(&layers::merge(&set.name, &added).0, 0, &snapshot.nodes)
}
