//! Scaling and deleting a workload. Neither needs its templates to be there still.

use berth_cluster::{Address, Dependents, Mode};
use berth_model::{
    forms::parse_replicas,
    plan::{Consent, Consequence, Effect, Plan, Step},
    problem::Problem,
    views::WorkloadName,
};
use berth_workloads::{diff, stored::StoredWorkload};
use futures::FutureExt;
use serde_json::Value;

use super::kind_of;
use crate::{
    Session, compute,
    history::Evidence,
    plan::{Planned, Write, version_of, while_unchanged},
};

impl Session {
    /// Without a `pod_set`, the workload must have only one that can be scaled.
    pub async fn scale(
        &self,
        namespace: &str,
        workload: &WorkloadName,
        pod_set: Option<&str>,
        replicas: &str,
        consent: &Consent,
    ) -> Result<Plan, Problem> {
        let replicas = parse_replicas(replicas).map_err(|advice| Problem::at("replicas", advice))?;
        self.write(consent, || self.plan_scaling(namespace, workload, pod_set, replicas, consent)).await
    }

    pub async fn delete_workload(
        &self,
        namespace: &str,
        workload: &WorkloadName,
        consent: &Consent,
    ) -> Result<Plan, Problem> {
        let kind = kind_of(workload)?;
        let plan = || async {
            let object = self.api().get(kind.resource(), namespace, &workload.name).await?;
            self.plan_deletion(StoredWorkload::new(kind, object)).await
        };
        self.write(consent, plan).await
    }

    pub(crate) async fn plan_deletion(&self, stored: StoredWorkload) -> Result<Planned, Problem> {
        let (snapshot, address) = (self.portal.feed.snapshot().await?, self.address_of(&stored)?);
        let step = Step { consequences: stored.after_deletion(&snapshot), ..step(Effect::Delete, &stored) };
        let attempt = async move {
            while_unchanged(&address, &stored.object, |read| address.delete(read, Dependents::Delete)).await?;
            Ok(stored.object)
        };
        Ok(write(step, String::new(), attempt).into())
    }

    async fn plan_scaling(
        &self,
        namespace: &str,
        workload: &WorkloadName,
        pod_set: Option<&str>,
        replicas: u32,
        consent: &Consent,
    ) -> Result<Planned, Problem> {
        let (kind, snapshot) = (kind_of(workload)?, self.snapshot_of(namespace).await?);
        let object = self.api().get(kind.resource(), namespace, &workload.name).await?;
        let stored = self.with_controllers(kind, object).await?;
        let (slot, address) = (stored.scalable_set(pod_set)?, self.address_of(&stored)?);
        let patch = stored.scaling(&slot, replicas, &snapshot)?;
        let detail = format!("{} to {replicas}", slot.name);
        let tried = while_unchanged(&address, &stored.object, |read| address.patch(&patch, read, Mode::DryRun)).await;
        let scaled = match tried {
            Ok(scaled) => scaled,
            Err(problem) if consent.is_dry_run => return Err(problem),
            Err(problem) => {
                let write = write(step(Effect::Scale, &stored), detail, std::future::pending());
                return self.refuse(write, problem).await;
            }
        };
        compute(move || {
            let forecast = stored.forecast_scaling(&slot, &scaled, &snapshot)?;
            let step = match diff::between(&stored.object, &scaled)? {
                None => step(Effect::Unchanged, &stored),
                Some(diff) => {
                    let mut consequences = stored.after_scaling(&slot, &scaled, &snapshot);
                    consequences.extend(Consequence::of_forecast(&forecast));
                    Step { diff, consequences, ..step(Effect::Scale, &stored) }
                }
            };
            let is_unchanged = step.effect == Effect::Unchanged;
            let attempt = async move {
                if is_unchanged {
                    return Ok(scaled);
                }
                while_unchanged(&address, &stored.object, |read| address.patch(&patch, read, Mode::Write)).await
            };
            Ok(Planned { writes: vec![write(step, detail, attempt)], forecasts: vec![forecast] })
        })
        .await
    }

    fn address_of(&self, stored: &StoredWorkload) -> Result<Address, Problem> {
        self.api().address(stored.kind.resource(), stored.namespace(), &stored.name().name)
    }
}

fn step(effect: Effect, stored: &StoredWorkload) -> Step {
    let WorkloadName { kind, name } = stored.name();
    Step { read: Some(version_of(&stored.object)), ..Step::new(effect, &kind, stored.namespace(), &name) }
}

fn write(step: Step, detail: String, attempt: impl Future<Output = Result<Value, Problem>> + Send + 'static) -> Write {
    let (history, evidence) = (step.namespace.clone(), Evidence::default());
    Write { step, asked: detail.clone(), history, detail, evidence, attempt: attempt.boxed() }
}
