//! Scaling and deleting a workload. Neither needs its templates to be there still.

use berth_cluster::{Address, Dependents, Mode, Preconditions};
use berth_k8s::Resource;
use berth_model::{
    consent::Consent,
    form::parse_replicas,
    plan::{Consequence, Effect, Plan, Step},
    problem::Problem,
    workload::WorkloadName,
};
use berth_workloads::{companions, diff, kinds, stored::StoredWorkload};
use futures::FutureExt;
use serde_json::Value;

use crate::{
    ClusterHandle, NamespaceHandle, Scope, compute,
    plan::{Planned, Write, version_of, while_unchanged},
    trusted::Evidence,
};

impl NamespaceHandle {
    /// Without a `pod_set`, the workload must have only one that can be scaled.
    pub async fn scale(
        &self,
        workload: &WorkloadName,
        pod_set: Option<&str>,
        replicas: &str,
        consent: &Consent,
    ) -> Result<Plan, Problem> {
        let replicas = parse_replicas(replicas).map_err(|advice| Problem::at("replicas", advice))?;
        self.cluster.write(consent, || self.plan_scaling(workload, pod_set, replicas, consent)).await
    }

    pub async fn delete_workload(&self, workload: &WorkloadName, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let (kind, object) = self.cluster.read_workload(workload, self.scope()).await?;
            self.cluster.plan_deletion(StoredWorkload::new(kind, object)).await
        };
        self.cluster.write(consent, plan).await
    }

    async fn plan_scaling(
        &self,
        workload: &WorkloadName,
        pod_set: Option<&str>,
        replicas: u32,
        consent: &Consent,
    ) -> Result<Planned, Problem> {
        let snapshot = self.member().await?.snapshot().await?;
        let (kind, object) = self.cluster.read_workload(workload, self.scope()).await?;
        let stored = self.cluster.with_controllers(kind, object).await?;
        let (slot, address) = (stored.scalable_set(pod_set, &snapshot)?, self.cluster.address_of(&stored)?);
        let patch = stored.scaling(&slot, replicas, &snapshot)?;
        let detail = format!("{} to {replicas}", slot.name);
        let tried = while_unchanged(&address, &stored.object, |read| address.patch(&patch, read, Mode::DryRun)).await;
        let scaled = match tried {
            Ok(scaled) => scaled,
            Err(problem) if consent.is_dry_run => return Err(problem),
            Err(problem) => {
                let write = write(step(Effect::Scale, &stored), detail, std::future::pending());
                return self.cluster.refuse(write, problem).await;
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
}

impl ClusterHandle {
    pub(crate) async fn plan_deletion(&self, stored: StoredWorkload) -> Result<Planned, Problem> {
        let consequences = self.consequences(|snapshot| stored.after_deletion(snapshot)).await?;
        let (address, step) = (self.address_of(&stored)?, Step { consequences, ..step(Effect::Delete, &stored) });
        let companions = self.deletions_beside(&stored).await?;
        let attempt = async move {
            while_unchanged(&address, &stored.object, |read| address.delete(read, Dependents::Delete)).await?;
            Ok(stored.object)
        };
        let writes = std::iter::once(write(step, String::new(), attempt)).chain(companions).collect();
        Ok(Planned { writes, forecasts: Vec::new() })
    }

    /// Of the companions that no copy of the workload has too.
    async fn deletions_beside(&self, stored: &StoredWorkload) -> Result<Vec<Write>, Problem> {
        let (mut own, scope) = (companions::of(&stored.object), Scope::Namespace(stored.namespace()));
        // A Deployment's ReplicaSets repeat its annotations.
        if own.is_empty() || kinds::owner(&stored.object).is_some() {
            return Ok(Vec::new());
        }
        for other in self.api().list(&stored.resource(), scope, None).await? {
            let theirs = companions::of(&other);
            own.retain(|one| other["metadata"]["uid"] == stored.object["metadata"]["uid"] || !theirs.contains(one));
        }
        let mut writes = Vec::new();
        for (resource, name) in own {
            let address = self.api().address(resource, scope, &name)?;
            // An annotation may name anything, so the object has to say that it is a companion.
            if !self.is_companion(&address, resource, &stored.name().kind).await? {
                continue;
            }
            let step = Step::new(Effect::Delete, &resource.kind, stored.namespace(), &name);
            let attempt = async move {
                match address.delete(Preconditions::default(), Dependents::Delete).await {
                    Ok(()) | Err(Problem::NotFound(_)) => Ok(Value::Null),
                    Err(problem) => Err(problem),
                }
            };
            writes.push(Write { asked: name, ..write(step, format!("with {}", stored.name()), attempt) });
        }
        Ok(writes)
    }

    /// Someone who may not read Secrets has the admission policy to keep them from deleting any other.
    async fn is_companion(&self, address: &Address, resource: &Resource, kind: &str) -> Result<bool, Problem> {
        match address.get().await {
            Err(Problem::Forbidden(_)) => Ok(resource == companions::SECRETS),
            found => Ok(found?.is_some_and(|object| companions::made_for(&object) == Some(kind))),
        }
    }

    pub(super) fn address_of(&self, stored: &StoredWorkload) -> Result<Address, Problem> {
        self.api().address(&stored.resource(), Scope::Namespace(stored.namespace()), &stored.name().name)
    }
}

pub(super) fn step(effect: Effect, stored: &StoredWorkload) -> Step {
    let WorkloadName { kind, name } = stored.name();
    Step { read: Some(version_of(&stored.object)), ..Step::new(effect, &kind, stored.namespace(), &name) }
}

pub(super) fn write(
    step: Step,
    detail: String,
    attempt: impl Future<Output = Result<Value, Problem>> + Send + 'static,
) -> Write {
    let (history, evidence) = (Scope::Namespace(step.namespace.clone()), Evidence::default());
    Write { step, asked: detail.clone(), history, detail, evidence, attempt: attempt.boxed() }
}
