//! Writes to a template, a policy, a rule or a pool. The history keeps these whole, so that they can be rolled back.

use berth_cluster::{Address, Dependents, Mode};
use berth_model::{
    history::Versions,
    plan::{Effect, Step},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{diff, revision};
use futures::{FutureExt, TryFutureExt};
use serde_json::{Value, json};

use super::{Planned, Write, version_of, while_unchanged};
use crate::{Session, history::Evidence};

/// Says of the stored revision whether it may be replaced.
pub type Precondition<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// A setting as it is, and as it is to be.
pub(crate) struct Setting<'a> {
    /// As the history names it.
    pub kind: &'a str,
    pub namespace: &'a str,
    pub address: Address,
    /// The object that holds it, if there is one.
    pub stored: Option<Value>,
    /// That object as it is to be, or `None` to delete it.
    pub wanted: Option<Value>,
    /// A JSON pointer to the setting within the object. An edit leaves the rest alone, such as labels and owners.
    pub field: &'static str,
    pub versions: Versions,
    pub detail: String,
}

impl Session {
    /// The write ends once the snapshot `shows` it, so that the caller's next page does too.
    pub(crate) fn plan_setting(
        &self,
        Setting { kind, namespace, address, stored, wanted, field, versions, detail }: Setting<'_>,
        shows: impl Fn(&Snapshot) -> bool + Send + Sync + 'static,
    ) -> Result<Write, Problem> {
        let effect = match (&versions.before, &versions.after) {
            (before, after) if before == after => Effect::Unchanged,
            (None, _) => Effect::Create,
            (_, None) => Effect::Delete,
            _ => Effect::Update,
        };
        let [before, after] = [&versions.before, &versions.after].map(|data| data.clone().unwrap_or_default());
        let step = Step {
            read: stored.as_ref().map(version_of),
            diff: diff::of_data(&before, &after)?.unwrap_or_default(),
            ..Step::new(effect, kind, namespace, &address.name)
        };
        let feed = self.portal.feed.clone();
        let attempt = match effect {
            Effect::Unchanged => std::future::ready(Ok(stored.unwrap_or_default())).boxed(),
            _ => store(address, stored, wanted, field)
                .and_then(async move |stored| {
                    feed.catch_up(shows).await;
                    Ok(stored)
                })
                .boxed(),
        };
        let asked = revision::of(&(&step.name, &after));
        let (history, evidence) = (namespace.to_owned(), Evidence::of_versions(versions)?);
        Ok(Write { step, asked, history, detail, evidence, attempt })
    }

    /// An edit that rests on an older revision is recorded as a write that failed. `subject` is what a sentence calls it.
    pub(crate) async fn unless_stale(&self, write: Write, is_stale: bool, subject: String) -> Result<Planned, Problem> {
        if is_stale && write.step.effect != Effect::Unchanged {
            return self.refuse(write, Problem::Changed(subject)).await;
        }
        Ok(write.into())
    }
}

async fn store(address: Address, stored: Option<Value>, wanted: Option<Value>, field: &str) -> Result<Value, Problem> {
    match (stored, wanted) {
        (None, wanted) => address.create(&wanted.unwrap_or_default(), Mode::Write).await,
        (Some(stored), None) => {
            while_unchanged(&address, &stored, |read| address.delete(read, Dependents::Delete)).await?;
            Ok(stored)
        }
        (Some(stored), Some(wanted)) => {
            let patch = [json!({ "op": "add", "path": field, "value": wanted.pointer(field) })];
            while_unchanged(&address, &stored, |read| address.patch(&patch, read, Mode::Write)).await
        }
    }
}
