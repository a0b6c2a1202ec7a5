//! The plan of a file: dry-run each object, then forecast each workload as it would be stored.

mod attempt;
mod change;
mod dry_run;
mod naming;
mod prerequisites;
mod references;
mod trial;

use std::collections::HashMap;

use berth_k8s::Kind;
use berth_model::{
    consent::{Consent, Existing},
    plan::{Consequence, Effect},
    problem::Problem,
};
use berth_placement::forecast::Detail;
use berth_workloads::{
    batch::{Batch, Item},
    render::Revision,
};
use serde_json::Value;

use self::{change::Change, prerequisites::Prerequisite, trial::Trial};
use crate::{ClusterHandle, compute, plan::Planned};

/// Workloads and other objects to write.
pub(crate) struct Submission<'a> {
    pub batch: Batch,
    /// For objects that name none.
    pub namespace: &'a str,
    /// The stored object from which the batch's one workload was made. The plan is then about no other.
    pub basis: Option<Value>,
}

impl ClusterHandle {
    /// What stops a plan from being made is recorded as a write that failed, unless this is a dry run.
    pub(crate) async fn plan_submission(
        &self,
        submission: Submission<'_>,
        consent: &Consent,
    ) -> Result<Planned, Problem> {
        submission.batch.require_distinct(submission.namespace)?;
        let (batch, mut changes) = self.rehearse(submission, consent.existing).await?;
        let forecast = move || Ok((batch.forecasts(Detail::Counts), batch));
        let (forecasts, batch) = self.forecasting(forecast, |(forecasts, _)| forecasts.iter_mut().collect()).await?;

        let workloads = changes.iter_mut().zip(&batch.items).filter(|(_, item)| matches!(item, Item::Workload(_)));
        for ((change, _), forecast) in workloads.zip(&forecasts) {
            if change.step.effect != Effect::Unchanged {
                change.step.consequences.extend(Consequence::of_forecast(forecast));
            }
            change.forecast = Some(forecast.clone());
        }
        if let Some((index, problem)) = first_obstacle(&changes, consent) {
            let write = self.write_of(changes.swap_remove(index), &batch.snapshot)?;
            return if consent.is_dry_run { Err(problem) } else { self.refuse(write, problem).await };
        }
        let writes = changes.into_iter().map(|change| self.write_of(change, &batch.snapshot));
        Ok(Planned { writes: writes.collect::<Result<_, _>>()?, forecasts })
    }

    /// The file as a submission would judge it, with the answers of its dry runs. Nothing is written or recorded.
    pub async fn rehearsed(&self, batch: Batch, namespace: &str) -> Result<Batch, Problem> {
        Ok(self.rehearse(Submission { batch, namespace, basis: None }, Existing::Replace).await?.0)
    }

    async fn rehearse(
        &self,
        Submission { batch, namespace, basis }: Submission<'_>,
        existing: Existing,
    ) -> Result<(Batch, Vec<Change>), Problem> {
        let (mut changes, mut pending) = (Vec::new(), Vec::new());
        for (index, item) in batch.items.iter().enumerate() {
            let mut change = Change::new(item.object(), namespace, existing, basis.clone());
            self.try_change(&mut change, &batch.snapshot).await?;
            change.awaits_earlier = change
                .refusal
                .as_ref()
                .is_some_and(|it| prerequisites::explaining(&pending, it, &change.sent).is_some());
            if change.step.effect != Effect::Unchanged {
                pending.push(Prerequisite::of(index, &change));
            }
            changes.push(change);
        }
        keep_dependents(&mut changes);
        let (mut batch, mut changes) = compute(move || as_written(batch, changes)).await?;
        for (index, (item, change)) in batch.items.iter_mut().zip(&mut changes).enumerate() {
            if let Item::Workload(rendered) = item {
                change.deferred_pods = Trial { api: self.api(), pending: &pending, index }.run(rendered).await?;
                if change.refusal.is_none() || change.awaits_earlier || change.rejection().is_some() {
                    rendered.defer_to_dry_run(None);
                }
                rendered.rejections.extend(change.rejection().filter(|_| !rendered.has_conflict()));
            }
        }
        self.note_missing_references(&mut batch).await;
        Ok((batch, changes))
    }
}

/// Refuses to replace an object that owns another of the file, which the garbage collector would then delete.
fn keep_dependents(changes: &mut [Change]) {
    let mut owned = HashMap::new();
    for change in changes.iter() {
        let owners = change.stored.iter().filter_map(|stored| stored["metadata"]["ownerReferences"].as_array());
        owned.extend(
            owners.flatten().filter_map(|owner| Some((owner["uid"].as_str()?.to_owned(), change.step.clone()))),
        );
    }
    for change in changes.iter_mut().filter(|change| change.step.effect == Effect::Replace && !change.orphans) {
        if let Some(dependent) = change.step.read.as_ref().and_then(|read| owned.get(&read.uid)) {
            let why =
                format!("{} cannot be replaced, because it owns {dependent}, which would go with it.", change.step);
            (change.refusal, change.awaits_earlier) = (Some(Problem::Inapplicable(why)), false);
        }
    }
}

/// From here on, what exists is judged as it would be stored, and not by its manifest.
fn as_written(mut batch: Batch, changes: Vec<Change>) -> Result<(Batch, Vec<Change>), Problem> {
    // Its dry run has shown that the caller may change it.
    let limits = changes.iter().filter(|change| change.step.effect == Effect::Update && change.refusal.is_none());
    let limits = limits.filter_map(|change| {
        let mut result = change.result.clone()?;
        let kind = Kind::of(&result).filter(|kind| matches!(kind, Kind::ResourceQuota | Kind::LimitRange))?;
        // A quota's status repeats its old limits until its controller has caught up.
        result.get_mut("status").and_then(Value::as_object_mut).map(|status| status.remove("hard"));
        kind.read(result).ok()
    });
    batch.snapshot = batch.snapshot.with(limits);
    for (item, change) in batch.items.iter_mut().zip(&changes) {
        let (Item::Workload(rendered), Some(workload)) = (item, &change.workload) else { continue };
        let written = match (&change.result, change.step.effect) {
            _ if rendered.has_conflict() || change.refusal.is_some() => continue,
            (Some(result), Effect::Update | Effect::Unchanged) => {
                Some(workload.as_it_would_run(result, &batch.snapshot))
            }
            _ if workload.has_quota() => Some(change.sent.clone()),
            _ => None,
        };
        if let Some(written) = written {
            **rendered = rendered.as_written(&change.applied, written, &workload.without_its_quota(&batch.snapshot))?;
        }
        let before = workload.as_it_would_run(&workload.object, &batch.snapshot);
        let revision =
            if change.step.effect == Effect::Replace { Revision::Replacement } else { Revision::Of(&before) };
        rendered.meet_present_pods(revision, &batch.snapshot);
    }
    Ok((batch, changes))
}

/// A forecast comes first, since it tells more than a dry run does.
fn first_obstacle(changes: &[Change], consent: &Consent) -> Option<(usize, Problem)> {
    let bad_forecast = changes.iter().enumerate().find_map(|(index, change)| {
        let bad = change.forecast.as_ref().filter(|forecast| !consent.accepts(forecast))?;
        Some((index, Problem::Refused(bad.clone().into())))
    });
    let due = || changes.iter().enumerate().filter(|(_, change)| !change.awaits_earlier);
    bad_forecast.or_else(|| due().find_map(|(index, change)| Some((index, change.refusal.clone()?))))
}
