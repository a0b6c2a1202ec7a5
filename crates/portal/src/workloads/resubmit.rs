//! Submitting a stored workload once more with today's layers: in its own place, or as a copy.

use berth_model::{
    consent::{Consent, Existing},
    forecast::Change,
    launch::CopyPreview,
    layers::Field,
    names,
    plan::Plan,
    problem::Problem,
    workload::{Drift, Restart, WorkloadName},
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    amend,
    batch::{Batch, Item},
    companions, kinds, manager,
    render::{self, Rendered, Treatment},
    running,
    stored::StoredWorkload,
};

use crate::{NamespaceHandle, PodReader, compute, launch::at_name_field, previews, submit::Submission};

const MOST_NAMES_TRIED: usize = 20;

impl PodReader {
    pub async fn drift(&self, workload: &WorkloadName) -> Result<Drift, Problem> {
        let (stored, snapshot) = (self.stored(workload).await?, self.member().await?.snapshot().await?);
        let namespace = self.name.clone();
        compute(move || drift(&stored, &namespace, &snapshot).map(|(drift, _)| drift)).await
    }

    pub async fn preview_copy(
        &self,
        workload: &WorkloadName,
        name: &str,
        changes: Vec<Change>,
    ) -> Result<CopyPreview, Problem> {
        let (stored, snapshot) = (self.stored(workload).await?, self.member().await?.snapshot().await?);
        let (namespace, name) = (self.name.clone(), name.to_owned());
        let preview = move || {
            let (mut rendered, changes) = copy(&stored, &namespace, &name, &changes, &snapshot)?;
            companions::for_copy(&mut rendered.object)?;
            Ok(CopyPreview { changes, workload: previews::of_workload(&rendered, &snapshot) })
        };
        self.cluster.forecasting(preview, |preview| vec![&mut preview.workload.forecast]).await
    }
}

impl NamespaceHandle {
    /// Gives a workload what [`PodReader::drift`] lists. If that is nothing, nothing is written.
    pub async fn reapply(&self, workload: &WorkloadName, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let snapshot = self.member().await?.fresh_snapshot().await?;
            let (stored, own) = (self.pod_reader().await?.stored(workload).await?, self.name.clone());
            let basis = Some(stored.object.clone());
            let batch = compute(move || match drift(&stored, &own, &snapshot)? {
                (Drift { obstacle: Some(obstacle), .. }, _) => Err(Problem::Rejected(obstacle)),
                (Drift { forecast, .. }, today) => Ok(Batch::of(forecast.map(|_| today), snapshot)),
            });
            self.cluster
                .plan_submission(Submission { batch: batch.await?, namespace: self.name(), basis }, consent)
                .await
        };
        self.cluster.write(consent, plan).await
    }

    /// A name for a copy, which is free unless very many are taken.
    pub async fn name_for_copy(&self, workload: &WorkloadName) -> Result<String, Problem> {
        let mut copy = workload.clone();
        for _ in 0..MOST_NAMES_TRIED {
            copy.name = running::next_name(&copy.name);
            if self.cluster.read_workload(&copy, self.scope()).await.is_err() {
                break;
            }
        }
        Ok(copy.name)
    }

    pub async fn run_again(
        &self,
        workload: &WorkloadName,
        name: &str,
        changes: &[Change],
        force: bool,
    ) -> Result<Plan, Problem> {
        let namespace = self.name();
        let consent = Consent::up_to(Existing::Refuse, force);
        let plan = || async {
            let snapshot = self.member().await?.fresh_snapshot().await?;
            let (stored, own, name) =
                (self.pod_reader().await?.stored(workload).await?, namespace.to_owned(), name.to_owned());
            let changes = changes.to_vec();
            let copied = move || {
                let (mut rendered, _) = copy(&stored, &own, &name, &changes, &snapshot)?;
                let companions = companions::for_copy(&mut rendered.object)?;
                let mut batch = Batch::of(Some(rendered), snapshot);
                batch.items.extend(companions.into_iter().map(Item::Other));
                Ok(batch)
            };
            let batch = compute(copied).await?;
            self.cluster.plan_submission(Submission { batch, namespace, basis: None }, &consent).await
        };
        self.cluster.write(&consent, plan).await.map_err(at_name_field)
    }
}

/// Why its owner is the one to submit.
fn dependence(stored: &StoredWorkload) -> Option<String> {
    kinds::owner(&stored.object).map(|owner| format!("{owner} made it and controls it. Do this to {owner} instead."))
}

/// With a sentence on each change.
fn copy(
    stored: &StoredWorkload,
    namespace: &str,
    name: &str,
    changes: &[Change],
    snapshot: &Snapshot,
) -> Result<(Rendered, Vec<String>), Problem> {
    if let Some(why) = dependence(stored) {
        return Err(Problem::Rejected(why));
    }
    names::subdomain(name).map_err(|advice| Problem::at("name", advice))?;
    if stored.object["metadata"]["name"] == name {
        return Err(Problem::at("name", "A copy needs a name of its own."));
    }
    amend::workload(&stored.kind, running::copy(stored.as_original(snapshot), name), changes, namespace, snapshot)
}

/// With the workload as it would be written.
fn drift(stored: &StoredWorkload, namespace: &str, snapshot: &Snapshot) -> Result<(Drift, Rendered), Problem> {
    let StoredWorkload { kind, object, .. } = stored;
    let (restart, submitted) = (stored.kind.restart(object), stored.as_submitted(snapshot));
    let is_replaced = restart == Some(Restart::Anew);
    // One that keeps its version takes the stored one's place whole, so that values go whoever wrote them.
    let manifest = if is_replaced { running::recreatable(submitted.clone()) } else { submitted.clone() };
    let today = render::render(kind, manifest, namespace, Treatment::Layered, &stored.without_its_quota(snapshot))?;
    let changes = render::drift(&submitted, &today, snapshot)?;
    let obstacle = match restart {
        None => Some("KubeRay ignores changes to a job that has started. Run it again instead."),
        Some(_) if stored.has_quota() && !is_replaced => Some(
            "Kueue has admitted it, and would undo a change to its pods. \
             Run it again instead, and then delete this one.",
        ),
        Some(_) => None,
    };
    let touches_pods = changes.iter().any(|change| change.field != Field::WorkloadLabels);
    let drift = Drift {
        forecast: (!changes.is_empty() || today.has_conflict()).then(|| today.forecast(snapshot, Detail::Counts)),
        changes,
        restart: restart.filter(|_| touches_pods).unwrap_or(Restart::Nothing),
        pods: stored.active_pods(snapshot),
        obstacle: dependence(stored).or(obstacle.map(str::to_owned)),
        manager: manager::of(object),
    };
    Ok((drift, today))
}
