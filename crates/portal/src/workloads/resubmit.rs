//! Submitting a stored workload once more with today's layers: in its own place, or as a copy.

use berth_model::{
    layers::Field,
    names,
    plan::{Consent, Existing, Plan},
    problem::Problem,
    views::{Drift, Restart, WorkloadName, WorkloadPreview},
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::{Batch, Item},
    manager,
    render::{self, Rendered, Treatment},
    running,
    stored::StoredWorkload,
};

use super::kind_of;
use crate::{Session, compute, launch::at_name_field, previews, submit::Submission};

const MOST_NAMES_TRIED: usize = 20;

impl Session {
    pub async fn drift(&self, namespace: &str, workload: &WorkloadName) -> Result<Drift, Problem> {
        let (stored, snapshot) = (self.stored(namespace, workload).await?, self.snapshot_of(namespace).await?);
        let namespace = namespace.to_owned();
        compute(move || drift(&stored, &namespace, &snapshot).map(|(drift, _)| drift)).await
    }

    /// Gives a workload what [`drift`](Self::drift) lists. If that is nothing, nothing is written.
    pub async fn reapply(&self, namespace: &str, workload: &WorkloadName, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let snapshot = self.fresh_snapshot_of(namespace).await?;
            let (stored, own) = (self.stored(namespace, workload).await?, namespace.to_owned());
            let basis = Some(stored.object.clone());
            let batch = compute(move || match drift(&stored, &own, &snapshot)? {
                (Drift { obstacle: Some(obstacle), .. }, _) => Err(Problem::Rejected(obstacle)),
                (Drift { forecast, .. }, today) => Ok(batch(forecast.map(|_| today), snapshot)),
            });
            self.plan_submission(Submission { batch: batch.await?, namespace, basis }, consent).await
        };
        self.write(consent, plan).await
    }

    /// A name for a copy, which is free unless very many are taken.
    pub async fn name_for_copy(&self, namespace: &str, workload: &WorkloadName) -> Result<String, Problem> {
        let (resource, mut name) = (kind_of(workload)?.resource(), workload.name.clone());
        for _ in 0..MOST_NAMES_TRIED {
            name = running::next_name(&name);
            if self.api().get(resource, namespace, &name).await.is_err() {
                break;
            }
        }
        Ok(name)
    }

    pub async fn preview_copy(
        &self,
        namespace: &str,
        workload: &WorkloadName,
        name: &str,
    ) -> Result<WorkloadPreview, Problem> {
        let (stored, snapshot) = (self.stored(namespace, workload).await?, self.snapshot_of(namespace).await?);
        let (namespace, name) = (namespace.to_owned(), name.to_owned());
        let preview = move || Ok(previews::of_workload(&copy(&stored, &namespace, &name, &snapshot)?, &snapshot));
        self.forecasting(preview, |preview| vec![&preview.forecast]).await
    }

    pub async fn run_again(
        &self,
        namespace: &str,
        workload: &WorkloadName,
        name: &str,
        force: bool,
    ) -> Result<Plan, Problem> {
        let consent = Consent::up_to(Existing::Refuse, force);
        let plan = || async {
            let snapshot = self.fresh_snapshot_of(namespace).await?;
            let (stored, own, name) = (self.stored(namespace, workload).await?, namespace.to_owned(), name.to_owned());
            let batch = compute(move || Ok(batch(Some(copy(&stored, &own, &name, &snapshot)?), snapshot))).await?;
            self.plan_submission(Submission { batch, namespace, basis: None }, &consent).await
        };
        self.write(&consent, plan).await.map_err(at_name_field)
    }
}

/// Why its owner is the one to submit.
fn dependence(stored: &StoredWorkload) -> Option<String> {
    running::owner(&stored.object).map(|owner| format!("{owner} made it and controls it. Do this to {owner} instead."))
}

fn copy(stored: &StoredWorkload, namespace: &str, name: &str, snapshot: &Snapshot) -> Result<Rendered, Problem> {
    if let Some(why) = dependence(stored) {
        return Err(Problem::Rejected(why));
    }
    names::subdomain(name).map_err(|advice| Problem::at("name", advice))?;
    if stored.object["metadata"]["name"] == name {
        return Err(Problem::at("name", "A copy needs a name of its own."));
    }
    Ok(render::render(
        stored.kind,
        running::copy(stored.as_submitted(), name),
        namespace,
        Treatment::Layered,
        snapshot,
    )?)
}

/// With the workload as it would be written.
fn drift(stored: &StoredWorkload, namespace: &str, snapshot: &Snapshot) -> Result<(Drift, Rendered), Problem> {
    let StoredWorkload { kind, object, .. } = stored;
    let (restart, submitted) = (running::restart(object), stored.as_submitted());
    let is_replaced = restart == Some(Restart::Anew);
    // One that keeps its version takes the stored one's place whole, so that values go whoever wrote them.
    let manifest = if is_replaced { running::recreatable(submitted.clone()) } else { submitted.clone() };
    let today = render::render(*kind, manifest, namespace, Treatment::Layered, &stored.without_its_quota(snapshot))?;
    let changes = render::drift(&submitted, &today)?;
    let obstacle = match restart {
        None => Some("KubeRay ignores changes to a job that has started. Run it again instead."),
        Some(_) if stored.has_quota() && !is_replaced => Some(
            "Kueue has admitted it, and would undo a change to its pods. Run it again instead, and then delete this one.",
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

fn batch(workload: Option<Rendered>, snapshot: Snapshot) -> Batch {
    let items = workload.into_iter().map(|rendered| Item::Workload(rendered.into())).collect();
    Batch { items, warnings: Vec::new(), snapshot, namespaces: Vec::new() }
}
