//! Changing one field of an object that others may be writing too.

use berth_model::{StringMap, history::Versions, problem::Problem};
use berth_placement::api::Resource;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Session,
    history::{Evidence, Target},
};

/// How often a write is tried while its object keeps changing under it.
pub(crate) const ATTEMPTS: usize = 8;

/// Says of the stored revision whether it may be replaced.
pub type Precondition<'a> = &'a (dyn Fn(&str) -> bool + Sync);

pub(crate) struct Field<'a> {
    pub resource: Resource,
    pub namespace: &'a str,
    pub name: &'a str,
    /// A JSON pointer.
    pub path: &'a str,
    /// What a sentence calls the object.
    pub subject: String,
}

/// What to make of the object as it was just read.
pub(crate) struct Rewrite {
    /// Of what was read.
    pub revision: String,
    pub value: Value,
    /// As the history keeps the object.
    pub before: StringMap,
    pub after: StringMap,
    pub detail: String,
}

impl Session {
    /// Gives the object as the history now has it. A stale edit is recorded as a write that failed.
    pub(crate) async fn rewrite_field(
        &self,
        Field { resource, namespace, name, path, subject }: Field<'_>,
        may_replace: Precondition<'_>,
        plan: impl Fn(Value) -> Result<Rewrite, Problem>,
    ) -> Result<StringMap, Problem> {
        for _ in 0..ATTEMPTS {
            let object = self.api().get(resource, namespace, name).await?;
            let resource_version = object["metadata"]["resourceVersion"].clone();
            let Rewrite { revision, value, before, after, detail } = plan(object)?;
            if before == after {
                return Ok(after);
            }
            let is_stale = !may_replace(&revision);
            let patch = if is_stale {
                Err(Problem::Changed(subject.clone()))
            } else {
                Ok(overwriting(&resource_version, path, &value))
            };
            let (api, key) = (self.api().clone(), (namespace.to_owned(), name.to_owned()));
            let attempt = async move { api.patch(resource, &key.0, &key.1, patch?).await };
            let versions = Versions { before: Some(before), after: Some(after.clone()) };
            let (action, target) = (versions.action(), Target { namespace, kind: resource.kind, name });
            match self.recorded_with(Evidence::of_versions(versions)?, action, target, detail, attempt).await {
                // Something was written in between, which may be no more than its status.
                Err(Problem::Changed(_)) if !is_stale => {}
                outcome => return outcome.map(|()| after),
            }
        }
        Err(Problem::Changed(subject))
    }
}

/// A JSON patch that sets one field. The API server refuses it if the object has changed since it had this version.
pub(crate) fn overwriting(resource_version: &Value, path: &str, value: &impl Serialize) -> Value {
    json!([
        { "op": "replace", "path": "/metadata/resourceVersion", "value": resource_version },
        { "op": "add", "path": path, "value": value },
    ])
}
