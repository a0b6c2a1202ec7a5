//! Submitting a file: forecast its workloads, dry-run everything, then write in order.

mod naming;
mod plan;
mod record;
mod trial;

use berth_model::{
    forecast::{Code, Forecast, Verdict},
    problem::Problem,
    submission::{Effect, Existing, Receipt, Step},
};
use berth_placement::{api::Kind, forecast::Detail};
use berth_workloads::batch::{Batch, Item};
use serde_json::Value;

use self::plan::Planned;
use crate::Session;

/// How bad a forecast the caller accepts. A conflict or a rejection is never accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    IfSchedulable,
    EvenIfUnschedulable,
}

impl Consent {
    pub fn covers(self, verdict: Verdict) -> bool {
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
        batch.require_distinct(namespace)?;
        let (batch, forecasts) = self.judge(batch).await?;
        let objects: Vec<_> = batch.items.iter().map(Item::object).collect();
        let mut remaining = forecasts.iter();
        let own_forecasts: Vec<_> = batch
            .items
            .iter()
            .map(|item| matches!(item, Item::Workload(_)).then(|| remaining.next()).flatten())
            .collect();
        for (object, &forecast) in objects.iter().zip(&own_forecasts) {
            if let Some(bad) = forecast.filter(|forecast| !consent.covers(forecast.verdict)) {
                return self.refuse(object, namespace, existing, forecast, Problem::Refused(bad.clone().into())).await;
            }
        }

        let mut plans = Vec::new();
        for (index, (&object, &forecast)) in objects.iter().zip(&own_forecasts).enumerate() {
            let plan = match (Planned::of(self.api(), object, namespace, existing).await, forecast) {
                (Ok(plan), _) => Some(plan),
                (Err(problem), _) if plan::awaits(&problem, &objects[..index]) => None,
                (Err(Problem::Rejected(message)), Some(forecast)) => {
                    let mut forecast = forecast.clone();
                    forecast.reject(Code::DryRunFailed.says(message));
                    let refusal = Problem::Refused(forecast.clone().into());
                    return self.refuse(object, namespace, existing, Some(&forecast), refusal).await;
                }
                (Err(problem), _) => return self.refuse(object, namespace, existing, forecast, problem).await,
            };
            plans.push((plan, object.clone(), forecast.cloned()));
        }
        let steps = || plans.iter().filter_map(|(plan, ..)| Some(&plan.as_ref()?.step));
        if steps().any(|step| !existing.allows(step.effect)) {
            return Err(Problem::NeedsConsent(steps().cloned().collect()));
        }

        // A caller who hangs up does not leave the file half written.
        let (session, namespace) = (self.clone(), namespace.to_owned());
        let writing = async move { session.write_all(plans, &namespace, existing).await };
        let (items, stored) = self.portal.see_through(writing).await?;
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
        let work = move || {
            let forecasts = batch.forecasts(Detail::Counts);
            Ok((batch, forecasts))
        };
        self.forecasting(work, |(_, forecasts)| forecasts.iter().collect()).await
    }

    /// An object without a plan had to wait for an earlier one, and gets its dry run just before its write.
    async fn write_all(
        &self,
        plans: Vec<(Option<Planned>, Value, Option<Forecast>)>,
        namespace: &str,
        existing: Existing,
    ) -> Result<(Vec<Step>, Vec<Value>), Problem> {
        let (mut steps, mut stored) = (Vec::<Step>::new(), Vec::new());
        for (plan, object, forecast) in plans {
            let written = async {
                let plan = match plan {
                    Some(plan) => plan,
                    None => match Planned::once_possible(self.api(), &object, namespace, existing).await {
                        Ok(plan) => plan,
                        Err(problem) => {
                            return self.refuse(&object, namespace, existing, forecast.as_ref(), problem).await;
                        }
                    },
                };
                self.write(plan, namespace, forecast.as_ref()).await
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
}
