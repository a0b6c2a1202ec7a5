//! Submitting a stored workload once more with today's layers: in its own place, or as a copy.

use berth_model::{
    layers::Field,
    names,
    problem::Problem,
    submission::{Existing, Receipt},
    views::{Drift, PodPhase, Restart, WorkloadName, WorkloadPreview},
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::{Batch, Item},
    manager,
    render::{self, Rendered, Treatment},
    running,
};
use serde_json::Value;

use super::{detail::Stored, kind_of};
use crate::{Consent, Session, compute, launch::at_name_field, previews};

const MOST_NAMES_TRIED: usize = 20;

impl Session {
    pub async fn drift(&self, namespace: &str, workload: &WorkloadName) -> Result<Drift, Problem> {
        let (stored, snapshot) = (self.stored(namespace, workload).await?, self.snapshot_of(namespace).await?);
        let namespace = namespace.to_owned();
        compute(move || drift(&stored, &namespace, &snapshot).map(|(drift, _)| drift)).await
    }

    /// Gives a workload what [`drift`](Self::drift) lists. If that is nothing, nothing is written.
    pub async fn reapply(
        &self,
        namespace: &str,
        workload: &WorkloadName,
        consent: Consent,
        existing: Existing,
    ) -> Result<Receipt, Problem> {
        let snapshot = self.fresh_snapshot_of(namespace).await?;
        let (stored, own) = (self.stored(namespace, workload).await?, namespace.to_owned());
        let batch = compute(move || match drift(&stored, &own, &snapshot)? {
            (Drift { obstacle: Some(obstacle), .. }, _) => Err(Problem::Rejected(obstacle)),
            (Drift { forecast, .. }, today) => Ok(batch(forecast.map(|_| today), snapshot)),
        });
        Ok(self.submit(batch.await?, namespace, consent, existing).await?.0)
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
        consent: Consent,
    ) -> Result<Receipt, Problem> {
        let snapshot = self.fresh_snapshot_of(namespace).await?;
        let (stored, own, name) = (self.stored(namespace, workload).await?, namespace.to_owned(), name.to_owned());
        let batch = compute(move || Ok(batch(Some(copy(&stored, &own, &name, &snapshot)?), snapshot))).await?;
        Ok(self.submit(batch, namespace, consent, Existing::Refuse).await.map_err(at_name_field)?.0)
    }
}

impl Stored {
    /// As it was before Kueue started it.
    fn as_submitted(&self) -> Value {
        let object = render::with_templates_named(self.kind, self.object.clone());
        match self.queued.as_ref().filter(|_| self.has_quota()) {
            Some(queued) => running::unqueued(self.kind, object, queued),
            None => object,
        }
    }

    fn has_quota(&self) -> bool {
        self.queued.as_ref().is_some_and(|queued| queued["status"]["admission"].is_object())
    }

    /// Why its owner is the one to submit.
    fn dependence(&self) -> Option<String> {
        running::owner(&self.object)
            .map(|owner| format!("{owner} made it and controls it. Do this to {owner} instead."))
    }
}

fn copy(stored: &Stored, namespace: &str, name: &str, snapshot: &Snapshot) -> Result<Rendered, Problem> {
    if let Some(why) = stored.dependence() {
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
fn drift(stored: &Stored, namespace: &str, snapshot: &Snapshot) -> Result<(Drift, Rendered), Problem> {
    let Stored { kind, object, .. } = stored;
    let (restart, submitted) = (running::restart(object), stored.as_submitted());
    let is_replaced = restart == Some(Restart::Anew);
    // One that keeps its version takes the stored one's place whole, so that values go whoever wrote them.
    let manifest = if is_replaced { running::recreatable(submitted.clone()) } else { submitted.clone() };
    let today = render::render(*kind, manifest, namespace, Treatment::Layered, snapshot)?;
    let changes = render::drift(&submitted, &today)?;
    let obstacle = match restart {
        None => Some("KubeRay ignores changes to a job that has started. Run it again instead."),
        Some(_) if stored.has_quota() && !is_replaced => Some(
            "Kueue has admitted it, and would undo a change to its pods. Run it again instead, and then delete this one.",
        ),
        Some(_) => None,
    };
    let slots = kind.slots(object)?;
    let pods = slots.iter().flat_map(|slot| slot.pods(object, namespace, snapshot));
    let touches_pods = changes.iter().any(|change| change.field != Field::WorkloadLabels);
    let drift = Drift {
        forecast: (!changes.is_empty() || today.has_conflict()).then(|| today.forecast(snapshot, Detail::Counts)),
        changes,
        restart: restart.filter(|_| touches_pods).unwrap_or(Restart::Nothing),
        pods: pods.filter(|(_, pod)| matches!(pod.phase, PodPhase::Pending | PodPhase::Running)).count(),
        obstacle: stored.dependence().or(obstacle.map(str::to_owned)),
        manager: manager::of(object),
    };
    Ok((drift, today))
}

fn batch(workload: Option<Rendered>, snapshot: Snapshot) -> Batch {
    let items = workload.into_iter().map(|rendered| Item::Workload(rendered.into())).collect();
    Batch { items, warnings: Vec::new(), snapshot, namespaces: Vec::new() }
}
