//! Submitting a file: forecast its workloads, dry-run everything, then write in order.

mod plan;
mod trial;

use berth_model::{
    forecast::{Code, Forecast, Verdict},
    history::Action,
    problem::Problem,
    submission::{Effect, Existing, Receipt, Step},
};
use berth_placement::{api::Kind, forecast::Detail};
use berth_workloads::batch::{Batch, Item};
use serde_json::Value;

use self::plan::Planned;
use crate::{Session, compute, history::Target};

/// How bad a forecast the caller accepts. A conflict or a rejection is never accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    IfSchedulable,
    EvenIfUnschedulable,
}

impl Consent {
    fn covers(self, verdict: Verdict) -> bool {
        !verdict.blocks() && (verdict != Verdict::Unschedulable || self == Self::EvenIfUnschedulable)
    }
}

impl Session {
    /// Also gives each object as the API server stored it.
    pub(crate) async fn submit(
        &self,
        batch: Batch,
        namespace: &str,
        consent: Consent,
        existing: Existing,
    ) -> Result<(Receipt, Vec<Value>), Problem> {
        let (batch, forecasts) = self.judge(batch).await?;
        if let Some(forecast) = forecasts.iter().find(|forecast| !consent.covers(forecast.verdict)) {
            return self.refuse(forecast.clone()).await;
        }

        let objects: Vec<_> = batch.items.iter().map(Item::object).collect();
        let mut own_forecasts = forecasts.iter();
        let mut plans = Vec::new();
        for (index, item) in batch.items.iter().enumerate() {
            let forecast = matches!(item, Item::Workload(_)).then(|| own_forecasts.next()).flatten();
            let plan = match (Planned::of(self.api(), item.object(), namespace, existing).await, forecast) {
                (Ok(plan), _) => Some(plan),
                (Err(problem), _) if plan::awaits(&problem, &objects[..index]) => None,
                (Err(Problem::Rejected(message)), Some(forecast)) => {
                    let mut forecast = forecast.clone();
                    forecast.reject(Code::DryRunFailed.says(message));
                    return self.refuse(forecast).await;
                }
                (Err(problem), _) => return Err(problem),
            };
            plans.push((
                plan,
                item.object().clone(),
                forecast.map(|forecast| forecast.summary.clone()).unwrap_or_default(),
            ));
        }
        let steps = || plans.iter().filter_map(|(plan, ..)| Some(&plan.as_ref()?.step));
        if steps().any(|step| !existing.allows(step.effect)) {
            return Err(Problem::NeedsConsent(steps().cloned().collect()));
        }

        // A caller who hangs up does not leave the file half written.
        let (session, namespace) = (self.clone(), namespace.to_owned());
        let writing = tokio::spawn(async move { session.write_all(plans, &namespace, existing).await });
        let (items, stored) =
            writing.await.map_err(|error| crate::internal("The submission was cut short", error))??;
        Ok((Receipt { items, forecasts }, stored))
    }

    /// The forecast of each workload, after a dry run of its pods.
    async fn judge(&self, mut batch: Batch) -> Result<(Batch, Vec<Forecast>), Problem> {
        // A pod would be refused for a class that the file has yet to make.
        let brings_classes = batch.items.iter().any(|item| {
            [Kind::PriorityClass, Kind::RuntimeClass].iter().any(|kind| kind.resource().describes(item.object()))
        });
        for item in batch.items.iter_mut().filter(|_| !brings_classes) {
            if let Item::Workload(rendered) = item {
                trial::try_pods(self.api(), rendered).await?;
            }
        }
        compute(move || {
            let forecasts = batch.forecasts(Detail::Counts);
            Ok((batch, forecasts))
        })
        .await
    }

    async fn refuse<T: Send + 'static>(&self, forecast: Forecast) -> Result<T, Problem> {
        let refusal = Problem::Refused(Box::new(forecast.clone()));
        let target = Target { namespace: &forecast.namespace, kind: &forecast.kind, name: &forecast.name };
        self.recorded(Action::Create, target, forecast.summary.clone(), async { Err(refusal) }).await
    }

    /// An object without a plan had to wait for an earlier one, and gets its dry run just before its write.
    async fn write_all(
        &self,
        plans: Vec<(Option<Planned>, Value, String)>,
        namespace: &str,
        existing: Existing,
    ) -> Result<(Vec<Step>, Vec<Value>), Problem> {
        let (mut steps, mut stored) = (Vec::<Step>::new(), Vec::new());
        for (plan, object, detail) in plans {
            let written = async {
                let plan = match plan {
                    Some(plan) => plan,
                    None => Planned::once_possible(self.api(), &object, namespace, existing).await?,
                };
                self.write(plan, namespace, detail).await
            };
            let (step, object) = written.await.map_err(|problem| {
                let written = steps
                    .iter()
                    .filter(|step| step.effect != Effect::Unchanged)
                    .map(Step::to_string)
                    .collect::<Vec<_>>();
                problem.after(written)
            })?;
            steps.push(step);
            stored.push(object);
        }
        Ok((steps, stored))
    }

    /// An object that has no namespace is recorded in the one that it was submitted to.
    async fn write(&self, plan: Planned, namespace: &str, detail: String) -> Result<(Step, Value), Problem> {
        let mut step = plan.step.clone();
        let action = match step.effect {
            Effect::Create => Action::Create,
            Effect::Update => Action::Update,
            Effect::Replace => Action::Replace,
            Effect::Unchanged => return Ok((step, plan.object)),
        };
        let namespace = if step.namespace.is_empty() { namespace } else { &step.namespace };
        let stored = self
            .recorded(action, Target { namespace, kind: &step.kind, name: &step.name }, detail, plan.carry_out())
            .await?;
        stored["metadata"]["name"].as_str().unwrap_or_default().clone_into(&mut step.name);
        Ok((step, stored))
    }
}
