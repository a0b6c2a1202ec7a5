//! Writes to a template, a policy, a rule or a pool. The history keeps these whole, so that they can be rolled back.

use berth_cluster::{Address, Dependents, Mode};
use berth_model::{
    StringMap,
    history::Versions,
    plan::{Consequence, Effect, Step},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{diff, revision};
use futures::FutureExt;
use serde_json::{Value, json};

use super::{Planned, Write, version_of, while_unchanged};
use crate::{ClusterHandle, Scope, trusted::Evidence};

/// Says of the stored revision whether it may be replaced.
pub type Precondition<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// A setting as it is, and as it is to be.
pub(crate) struct Setting {
    /// As the history names it.
    pub kind: &'static str,
    pub scope: Scope<String>,
    pub address: Address,
    /// The object that holds it, if there is one.
    pub stored: Option<Value>,
    /// That object as it is to be, or `None` to delete it.
    pub wanted: Option<Value>,
    /// A JSON pointer to the setting within the object. An edit leaves the rest alone, such as labels and owners.
    pub field: &'static str,
    /// As the history keeps it.
    pub before: Option<StringMap>,
    pub after: Option<StringMap>,
    pub detail: String,
    pub consequences: Vec<Consequence>,
    /// The write ends once a snapshot shows it, so that the caller's next page does too.
    pub is_shown_by: Box<dyn Fn(&Snapshot) -> bool + Send + Sync>,
}

impl Setting {
    pub fn effect(&self) -> Effect {
        match (&self.before, &self.after) {
            (before, after) if before == after => Effect::Unchanged,
            (None, _) => Effect::Create,
            (_, None) => Effect::Delete,
            _ => Effect::Update,
        }
    }
}

impl ClusterHandle {
    pub(crate) fn plan_settings(&self, settings: impl IntoIterator<Item = Setting>) -> Result<Planned, Problem> {
        let writes = settings.into_iter().map(|setting| self.write_of_setting(setting));
        Ok(Planned { writes: writes.collect::<Result<_, _>>()?, forecasts: Vec::new() })
    }

    /// An edit that rests on an older revision is recorded as a write that failed, under this `subject`.
    pub(crate) async fn plan_edit(&self, edit: Setting, is_stale: bool, subject: String) -> Result<Planned, Problem> {
        if is_stale && edit.effect() != Effect::Unchanged {
            return self.refuse(self.write_of_setting(edit)?, Problem::Changed(subject)).await;
        }
        self.plan_settings([edit])
    }

    fn write_of_setting(&self, setting: Setting) -> Result<Write, Problem> {
        let effect = setting.effect();
        let Setting { kind, scope, address, stored, wanted, before, after, detail, consequences, .. } = setting;
        let [old, new] = [&before, &after].map(|data| data.clone().unwrap_or_default());
        let step = Step {
            read: stored.as_ref().map(version_of),
            diff: diff::of_data(&old, &new)?.unwrap_or_default(),
            consequences,
            ..Step::new(effect, kind, scope.as_deref().as_field(), &address.name)
        };
        let deleted = stored.as_ref().filter(|_| effect == Effect::Delete);
        let metadata =
            deleted.map(|object| berth_k8s::read(diff::comparable(object)["metadata"].take())).transpose()?;
        let cluster = self.clone();
        let attempt = async move {
            if effect == Effect::Unchanged {
                return Ok(stored.unwrap_or_default());
            }
            let stored = store(address, stored, wanted, setting.field).await?;
            cluster.catch_up(setting.is_shown_by).await;
            Ok(stored)
        };
        Ok(Write {
            asked: revision::of(&(&step.name, &new)),
            step,
            history: scope,
            detail,
            evidence: Evidence::of_versions(Versions { before, after, metadata })?,
            attempt: attempt.boxed(),
        })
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
