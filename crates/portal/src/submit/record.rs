//! A submission's entries in the history: one for each object that is written, or for the one that stopped it.

use berth_model::{
    forecast::Forecast,
    history::Action,
    problem::Problem,
    submission::{Effect, Existing, Step},
};
use serde_json::Value;

use super::plan::{self, Planned};
use crate::{
    Session,
    history::{Evidence, Target},
    specs::RULES,
};

impl Session {
    pub(super) async fn write(
        &self,
        plan: Planned,
        namespace: &str,
        forecast: Option<&Forecast>,
    ) -> Result<(Step, Value), Problem> {
        let step = plan.step.clone();
        let action = match step.effect {
            Effect::Create => Action::Create,
            Effect::Update => Action::Update,
            Effect::Replace => Action::Replace,
            Effect::Unchanged => return Ok((step, plan.object)),
        };
        let evidence = Evidence::of_manifest(&plan.object, plan.change.as_ref(), forecast)?;
        let namespace = match step.namespace.as_str() {
            "" if RULES.describes(&plan.object) => "",
            // Any other object that has no namespace is recorded in the one that it was submitted to.
            "" => namespace,
            own => own,
        };
        let target = Target { namespace, kind: &step.kind, name: &step.name };
        let stored = self.recorded_with(evidence, action, target, summary(forecast), plan.carry_out()).await?;
        Ok((step, stored))
    }

    /// Fails with `problem`, after recording what the write would have been.
    pub(super) async fn refuse<T: Send + 'static>(
        &self,
        object: &Value,
        namespace: &str,
        existing: Existing,
        forecast: Option<&Forecast>,
        problem: Problem,
    ) -> Result<T, Problem> {
        let address = self.api().address_of(object, namespace).await.ok();
        let stored = match &address {
            Some(address) if existing != Existing::Refuse => address.get().await.ok().flatten(),
            _ => None,
        };
        let action = if stored.is_some() { Action::Update } else { Action::Create };
        let change = stored.map(|stored| plan::guessed_change(stored, object));
        let evidence = Evidence::of_manifest(object, change.as_ref(), forecast)?;
        let own = address.as_ref().map(|address| address.namespace.as_str()).filter(|own| !own.is_empty());
        let target = Target {
            namespace: own.unwrap_or(namespace),
            kind: object["kind"].as_str().unwrap_or_default(),
            name: plan::name_of(object),
        };
        self.recorded_with(evidence, action, target, summary(forecast), async { Err(problem) }).await
    }
}

fn summary(forecast: Option<&Forecast>) -> String {
    forecast.map(|forecast| forecast.summary.clone()).unwrap_or_default()
}
