//! Carrying out the change to one object of a file.

use std::time::Duration;

use berth_cluster::{Address, Applied, Dependents, Mode, Preconditions};
use berth_k8s::Kind;
use berth_model::{plan::Effect, problem::Problem};
use berth_placement::snapshot::Snapshot;
use berth_workloads::kinds;
use futures::FutureExt;
use serde_json::Value;

use super::{change::Change, prerequisites::may_pass, trial};
use crate::{
    ClusterHandle, Scope,
    plan::{Write, while_unchanged},
    resources::RULES,
    trusted::Evidence,
};

/// A new definition is served within moments, admission learns of a new object as soon, and a quota of a deleted one.
const TRIES: usize = 40;
const PAUSE: Duration = Duration::from_millis(250);

impl ClusterHandle {
    pub(super) fn write_of(&self, change: Change, snapshot: &Snapshot) -> Result<Write, Problem> {
        let Change { step, sent, forecast, .. } = &change;
        let versions = change.stored.clone().zip(change.result.clone()).map(<[_; 2]>::from);
        let history = match Scope::of_field(&step.namespace) {
            Scope::Cluster if RULES.describes(sent) => Scope::Cluster,
            // Any other object that has no namespace is recorded in the one that it was submitted to.
            Scope::Cluster => Scope::Namespace(change.namespace.as_str()),
            own => own,
        };
        let (cluster, snapshot) = (self.clone(), snapshot.clone());
        Ok(Write {
            step: step.clone(),
            asked: change.asked.clone(),
            history: history.into_owned(),
            detail: forecast.as_ref().map(|forecast| forecast.summary.clone()).unwrap_or_default(),
            evidence: Evidence::of_manifest(sent, versions.as_ref(), forecast.as_ref())?,
            attempt: async move {
                for pod in &change.deferred_pods {
                    patiently(may_pass, || trial::retry(cluster.api(), pod)).await.map_err(|it| change.scrub(it))?;
                }
                let change =
                    if change.awaits_earlier { cluster.once_possible(change, &snapshot).await? } else { change };
                cluster.carry_out(&change).await.map_err(|problem| change.scrub(problem))
            }
            .boxed(),
        })
    }

    /// The dry run that had to wait for an earlier object. It may not turn out to do more than was planned.
    async fn once_possible(&self, planned: Change, snapshot: &Snapshot) -> Result<Change, Problem> {
        let try_again = || async {
            let mut change = planned.anew();
            self.try_change(&mut change, snapshot).await?;
            change.refusal.clone().map_or(Ok(change), Err)
        };
        let change = patiently(may_pass, try_again).await?;
        if change.step.read != planned.step.read {
            return Err(Problem::Changed(change.step.to_string()));
        }
        let is_planned = [planned.step.effect, Effect::Unchanged].contains(&change.step.effect);
        if is_planned { Ok(change) } else { Err(Problem::Inapplicable(change.step.warning().unwrap_or_default())) }
    }

    async fn carry_out(&self, change: &Change) -> Result<Value, Problem> {
        let address = change.address.as_ref().ok_or_else(|| Problem::NotInstalled(change.step.kind.clone()))?;
        match (&change.stored, change.step.effect) {
            (None, Effect::Unchanged) => Ok(Value::Null),
            (None, _) => match address.create_by_applying(&change.sent).await {
                // The caller's next try would get another name, and so make a second one.
                Err(doubt @ Problem::Unconfirmed { .. }) if change.is_name_generated => {
                    address.get().await.ok().flatten().ok_or(doubt)
                }
                created => created,
            },
            (Some(stored), Effect::Unchanged) => Ok(stored.clone()),
            (Some(stored), Effect::Replace) => self.replace_object(address, stored, change).await,
            (Some(stored), _) => {
                match while_unchanged(address, stored, |read| address.apply(&change.applied, read, Mode::Write)).await?
                {
                    Applied::Stored(stored) => Ok(stored),
                    Applied::Immutable(_) => Err(Problem::Changed(address.to_string())),
                }
            }
        }
    }

    async fn replace_object(&self, address: &Address, stored: &Value, change: &Change) -> Result<Value, Problem> {
        let dependents = if change.orphans { Dependents::Orphan } else { Dependents::Delete };
        while_unchanged(address, stored, |read| address.delete(read, dependents)).await?;
        let made = async {
            address.vacated_by(stored).await?;
            // Pods that could not be deleted are no reason to leave them without a controller.
            let stopped = if change.orphans { self.delete_orphans(address, stored).await } else { Ok(()) };
            let is_full = |it: &Problem| matches!(it, Problem::Rejected(message) if message.contains("exceeded quota"));
            let made = patiently(is_full, || address.create_by_applying(&change.sent)).await?;
            stopped.map(|()| made).map_err(|problem| problem.after(vec![address.to_string()]))
        };
        made.await.map_err(|problem| match problem {
            Problem::Unconfirmed { .. } => problem,
            _ => change.scrub(problem).after(vec![format!("the deletion of {address}")]),
        })
    }

    /// The pods that a StatefulSet has left behind, which have its name and an ordinal.
    async fn delete_orphans(&self, Address { namespace, name, .. }: &Address, set: &Value) -> Result<(), Problem> {
        let mut labels = set["spec"]["selector"]["matchLabels"].as_object().into_iter().flatten();
        let label = labels.find_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
        for pod in self.api().list(Kind::Pod.resource(), Scope::Namespace(namespace), label).await? {
            let pod_name = pod["metadata"]["name"].as_str().unwrap_or_default();
            let is_member = pod_name.rsplit_once('-').is_some_and(|(set, at)| set == name && at.parse::<u32>().is_ok());
            if is_member && kinds::owner(&pod).is_none() {
                let address = self.api().address(Kind::Pod.resource(), Scope::Namespace(namespace), pod_name)?;
                match address.delete(Preconditions::of(&pod).in_any_version(), Dependents::Delete).await {
                    Ok(()) | Err(Problem::NotFound(_) | Problem::Changed(_)) => {}
                    Err(problem) => return Err(problem),
                }
            }
        }
        Ok(())
    }
}

/// Tries again for a while, as long as the failure may pass.
async fn patiently<T, F>(may_pass: impl Fn(&Problem) -> bool, attempt: impl Fn() -> F) -> Result<T, Problem>
where
    F: Future<Output = Result<T, Problem>>,
{
    for _ in 1..TRIES {
        match attempt().await {
            Err(problem) if may_pass(&problem) => {}
            settled => return settled,
        }
        tokio::time::sleep(PAUSE).await;
    }
    attempt().await
}
