//! Stopping a workload, and resuming it.

use berth_cluster::{Address, Mode, Preconditions};
use berth_k8s::Kind;
use berth_model::{
    consent::{Consent, Existing},
    plan::{Consequence, Effect, Plan, Step},
    problem::Problem,
    workload::WorkloadName,
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    diff,
    render::{self, Options},
    stored::{Resumption, StoredWorkload},
};
use serde_json::{Value, json};

use super::write::{step, write};
use crate::{
    NamespaceHandle, compute,
    plan::{Planned, while_unchanged},
    submit::Submission,
};

struct Edit {
    address: Address,
    read: Value,
    patch: Vec<Value>,
    activation: Option<(Address, Value)>,
}

impl Edit {
    /// Kueue's Workload comes last, since Kueue answers it by writing to the object.
    async fn send(&self, mode: Mode) -> Result<Value, Problem> {
        let edited =
            while_unchanged(&self.address, &self.read, |read| self.address.patch(&self.patch, read, mode)).await?;
        if let Some((workload, operation)) = &self.activation {
            workload.patch(std::slice::from_ref(operation), Preconditions::default(), mode).await?;
        }
        Ok(edited)
    }
}

impl NamespaceHandle {
    pub async fn stop(&self, workload: &WorkloadName, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let (stored, snapshot) = self.switchable(workload).await?;
            if stored.is_stopped(&snapshot) {
                return Ok(unchanged(stored));
            }
            let (object, active) = stored.stopping(&snapshot)?;
            let step = Step { consequences: stored.after_stop(&object, &snapshot), ..step(Effect::Stop, &stored) };
            self.plan_switch(stored, step, &object, active).await
        };
        self.cluster.write(consent, plan).await
    }

    pub async fn resume(&self, workload: &WorkloadName, consent: &Consent) -> Result<Plan, Problem> {
        // Only a notebook that has ended is replaced, and nothing is lost with it.
        let (stored, _) = self.switchable(workload).await?;
        let existing = if stored.kind.ending(&stored.object).is_some() { Existing::Replace } else { consent.existing };
        let consent = &Consent { existing, ..consent.clone() };
        let plan = || async {
            let (stored, snapshot) = self.switchable(workload).await?;
            if !stored.is_stopped(&snapshot) {
                return Ok(unchanged(stored));
            }
            let (object, active) = match stored.resuming(&snapshot)? {
                Resumption::Edit { object, active } => (object, active),
                Resumption::Replace(manifest) => {
                    let (snapshot, options) = (self.member().await?.fresh_snapshot().await?, Options::new(self.name()));
                    let batch = compute(move || Batch::render(&manifest.to_string(), &options, &snapshot)).await?;
                    let submission = Submission { batch, namespace: self.name(), basis: Some(stored.object) };
                    return self.cluster.plan_submission(submission, consent).await;
                }
            };
            let (resumed, kind, namespace) =
                (stored.as_it_would_run(&object, &snapshot), stored.kind.clone(), self.name.clone());
            let forecast = move || {
                Ok(render::as_stored(&kind, resumed, &namespace, &snapshot)?.forecast(&snapshot, Detail::Counts))
            };
            let forecast = self.cluster.forecasting(forecast, |forecast| vec![forecast]).await?;
            let consequences = Consequence::of_forecast(&forecast).into_iter().collect();
            let step = Step { consequences, ..step(Effect::Resume, &stored) };
            Ok(Planned { forecasts: vec![forecast], ..self.plan_switch(stored, step, &object, active).await? })
        };
        self.cluster.write(consent, plan).await
    }

    async fn switchable(&self, workload: &WorkloadName) -> Result<(StoredWorkload, Snapshot), Problem> {
        let snapshot = self.member().await?.snapshot().await?;
        let (kind, object) = self.cluster.read_workload(workload, self.scope()).await?;
        let stored = self.cluster.with_queue(kind, object).await?;
        stored.check_switchable(&snapshot).map(|()| (stored, Snapshot::clone(&snapshot)))
    }

    async fn plan_switch(
        &self,
        stored: StoredWorkload,
        step: Step,
        wanted: &Value,
        active: Option<bool>,
    ) -> Result<Planned, Problem> {
        let (address, activation) = (self.cluster.address_of(&stored)?, self.activation(&stored, active).await?);
        let patch: Vec<_> =
            json_patch::diff(&stored.object, wanted).0.iter().map(|operation| json!(operation)).collect();
        let step = Step { diff: diff::between(&stored.object, wanted)?.unwrap_or_default(), ..step };
        let (detail, edit) = (step.effect.done().to_owned(), Edit { address, read: stored.object, patch, activation });
        edit.send(Mode::DryRun).await?;
        Ok(write(step, detail, async move { edit.send(Mode::Write).await }).into())
    }

    /// Kueue's Workload, and the operation that sets whether it is active.
    async fn activation(
        &self,
        stored: &StoredWorkload,
        active: Option<bool>,
    ) -> Result<Option<(Address, Value)>, Problem> {
        let Some((queued, active)) = stored.queued.as_ref().zip(active) else { return Ok(None) };
        let (resource, name) =
            (self.api().served(Kind::Workload.resource()).await?, queued["metadata"]["name"].as_str());
        let address = self.api().address(&resource, self.scope(), name.unwrap_or_default())?;
        Ok(Some((address, json!({ "op": "add", "path": "/spec/active", "value": active }))))
    }
}

fn unchanged(stored: StoredWorkload) -> Planned {
    write(step(Effect::Unchanged, &stored), String::new(), async { Ok(stored.object) }).into()
}
