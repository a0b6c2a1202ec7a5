//! The plan of a file: dry-run each object, then forecast each workload as it would be stored.

mod attempt;
mod change;
mod naming;
mod prerequisites;
mod trial;

use berth_model::{
    forecast::{Code, Forecast},
    plan::{Consent, Consequence, Effect},
    problem::Problem,
};
use berth_placement::forecast::Detail;
use berth_workloads::batch::{Batch, Item};
use serde_json::Value;

use self::{change::Change, prerequisites::Prerequisites};
use crate::{Session, compute, plan::Planned};

/// Workloads and other objects to write.
pub(crate) struct Submission<'a> {
    pub batch: Batch,
    /// For objects that name none.
    pub namespace: &'a str,
    /// The stored object from which the batch's one workload was made. The plan is then about no other.
    pub basis: Option<Value>,
}

impl Session {
    /// What stops a plan from being made is recorded as a write that failed, unless this is a dry run.
    pub(crate) async fn plan_submission(
        &self,
        Submission { batch, namespace, basis }: Submission<'_>,
        consent: &Consent,
    ) -> Result<Planned, Problem> {
        batch.require_distinct(namespace)?;
        let (mut changes, mut pending) = (Vec::new(), Prerequisites::default());
        for item in &batch.items {
            let mut change = Change::new(item.object(), namespace, consent.existing, basis.clone());
            self.try_change(&mut change, &batch.snapshot).await?;
            change.awaits_earlier =
                change.refusal.as_ref().is_some_and(|it| pending.explain(it, &change.sent).is_some());
            if change.step.effect != Effect::Unchanged {
                pending.add(&change.sent, &change.step);
            }
            changes.push(change);
        }
        let (batch, mut changes) = compute(move || as_written(batch, changes)).await?;
        let (batch, forecasts) = self.judge(batch, &pending).await?;

        let workloads = changes.iter_mut().zip(&batch.items).filter(|(_, item)| matches!(item, Item::Workload(_)));
        for ((change, _), forecast) in workloads.zip(&forecasts) {
            if change.step.effect != Effect::Unchanged {
                change.step.consequences.extend(Consequence::of_forecast(forecast));
            }
            change.forecast = Some(forecast.clone());
        }
        if let Some((index, problem)) = first_obstacle(&mut changes, consent) {
            let write = self.write_of(changes.swap_remove(index), &batch.snapshot)?;
            return if consent.is_dry_run { Err(problem) } else { self.refuse(write, problem).await };
        }
        let writes = changes.into_iter().map(|change| self.write_of(change, &batch.snapshot));
        Ok(Planned { writes: writes.collect::<Result<_, _>>()?, forecasts })
    }

    /// The forecast of each workload, after a dry run of its pods.
    async fn judge(&self, mut batch: Batch, pending: &Prerequisites) -> Result<(Batch, Vec<Forecast>), Problem> {
        for item in &mut batch.items {
            if let Item::Workload(rendered) = item {
                trial::try_pods(self.api(), rendered, pending).await?;
            }
        }
        let work = move || {
            let forecasts = batch.forecasts(Detail::Counts);
            Ok((batch, forecasts))
        };
        self.forecasting(work, |(_, forecasts)| forecasts.iter().collect()).await
    }
}

/// From here on, a workload that exists is judged by what would be stored, and not by its manifest.
fn as_written(mut batch: Batch, changes: Vec<Change>) -> Result<(Batch, Vec<Change>), Problem> {
    for (item, change) in batch.items.iter_mut().zip(&changes) {
        let (Item::Workload(rendered), Some(workload)) = (item, &change.workload) else { continue };
        let written = match (&change.result, change.step.effect) {
            _ if rendered.has_conflict() || change.refusal.is_some() => continue,
            (Some(result), Effect::Update | Effect::Unchanged) => workload.as_it_would_run(result, &batch.snapshot),
            _ if workload.has_quota() => change.sent.clone(),
            _ => continue,
        };
        **rendered = rendered.as_written(&change.applied, written, &workload.without_its_quota(&batch.snapshot))?;
    }
    Ok((batch, changes))
}

/// A forecast comes first, since it tells more than a dry run does.
fn first_obstacle(changes: &mut [Change], consent: &Consent) -> Option<(usize, Problem)> {
    let bad_forecast = changes.iter().enumerate().find_map(|(index, change)| {
        let bad = change.forecast.as_ref().filter(|forecast| !consent.accepts(forecast.verdict))?;
        Some((index, Problem::Refused(bad.clone().into())))
    });
    bad_forecast.or_else(|| {
        changes.iter_mut().enumerate().filter(|(_, change)| !change.awaits_earlier).find_map(|(index, change)| {
            match (change.refusal.clone()?, &mut change.forecast) {
                (Problem::Rejected(message), Some(forecast)) => {
                    forecast.reject(Code::DryRunFailed.says(message));
                    Some((index, Problem::Refused(forecast.clone().into())))
                }
                (problem, _) => Some((index, problem)),
            }
        })
    })
}
