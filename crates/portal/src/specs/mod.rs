//! Berth's own kinds: rules and pools. They have no namespace, and neither have their entries in the history.

mod pools;
mod rules;

use berth_cluster::Mode;
use berth_model::{
    StringMap,
    forms::Basis,
    history::Versions,
    names,
    problem::{FieldErrors, Problem},
    views::SpecPreview,
};
use berth_placement::{
    api::{self, Resource},
    snapshot::Snapshot,
};
use berth_workloads::{diff, revision, yaml};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

pub(crate) use self::{pools::card as pool_card, rules::RULES};
use crate::{
    Insistence, Precondition, Session,
    history::{Evidence, Target},
    launch::at_name_field,
    rewriting::{Field, Rewrite},
};

/// The `spec` of one of Berth's kinds.
pub trait Spec: Serialize + DeserializeOwned + Default + PartialEq + Send + Sync {
    const RESOURCE: Resource;
    const NOUN: &str;

    /// A few words for the history.
    fn detail(&self) -> String;

    fn watched<'a>(snapshot: &'a Snapshot, name: &str) -> Option<&'a Self>;

    fn check_name(name: &str) -> Result<(), Problem> {
        names::subdomain(name).map_err(|advice| Problem::at("name", advice))
    }
}

impl Session {
    pub async fn create<S: Spec>(&self, name: &str, spec: &S) -> Result<(), Problem> {
        S::check_name(name)?;
        let (api, object) = (self.api().clone(), manifest(name, spec));
        let create = async move { api.create(S::RESOURCE, &object, Mode::Write).await.map(drop) };
        self.write_spec(name, None, Some(spec), create).await
    }

    pub async fn replace<S: Spec>(&self, name: &str, spec: &S, may_replace: Precondition<'_>) -> Result<(), Problem> {
        let field = Field { resource: S::RESOURCE, namespace: "", name, path: "/spec", subject: subject::<S>(name) };
        let plan = |object: Value| {
            let old: S = spec_of(&object)?;
            Ok(Rewrite {
                revision: revision::of(&old),
                value: written_over(&object["spec"], &json!(old), &json!(spec)),
                before: version(&old),
                after: version(spec),
                detail: spec.detail(),
            })
        };
        self.rewrite_field(field, may_replace, plan).await?;
        self.await_spec(name, Some(spec)).await;
        Ok(())
    }

    /// Also one that cannot be read.
    pub async fn delete<S: Spec>(&self, name: &str) -> Result<(), Problem> {
        let object = self.api().get(S::RESOURCE, "", name).await?;
        let before = spec_of::<S>(&object).map_or_else(|_| version(&object["spec"]), |old| version(&old));
        let (api, key) = (self.api().clone(), name.to_owned());
        self.write_spec::<S>(name, Some(before), None, async move { api.delete(S::RESOURCE, "", &key).await }).await
    }

    /// What a form gave.
    pub(crate) async fn save<S: Spec>(&self, name: &str, spec: &S, basis: &Basis) -> Result<(), Problem> {
        if basis.is_edit() {
            self.replace(name, spec, &|stored| basis.may_replace(stored)).await
        } else {
            self.create(name, spec).await.map_err(at_name_field)
        }
    }

    pub(crate) async fn roll_back_spec<S: Spec>(
        &self,
        name: &str,
        versions: &Versions,
        insistence: Insistence,
    ) -> Result<(), Problem> {
        let current = match self.api().get(S::RESOURCE, "", name).await {
            Err(Problem::NotFound(_)) => None,
            object => Some(spec_of::<S>(&object?)?),
        };
        let [before, after] =
            [&versions.before, &versions.after].map(|kept| kept.as_ref().map(from_version::<S>).transpose());
        insistence.check(&current, &after?, subject::<S>(name))?;
        match (current, before?) {
            (None, None) => Ok(()),
            (None, Some(spec)) => self.create(name, &spec).await,
            (Some(_), None) => self.delete::<S>(name).await,
            (Some(found), Some(spec)) => self.replace(name, &spec, &|stored| stored == revision::of(&found)).await,
        }
    }

    async fn write_spec<S: Spec>(
        &self,
        name: &str,
        before: Option<StringMap>,
        after: Option<&S>,
        attempt: impl Future<Output = Result<(), Problem>> + Send + 'static,
    ) -> Result<(), Problem> {
        let (versions, detail) = (Versions { before, after: after.map(version) }, after.map(S::detail));
        let (action, target) = (versions.action(), Target { namespace: "", kind: S::RESOURCE.kind, name });
        self.recorded_with(Evidence::of_versions(versions)?, action, target, detail.unwrap_or_default(), attempt)
            .await?;
        self.await_spec(name, after).await;
        Ok(())
    }

    async fn await_spec<S: Spec>(&self, name: &str, written: Option<&S>) {
        self.portal.feed.catch_up(|snapshot| S::watched(snapshot, name) == written).await;
    }
}

pub(crate) fn preview<S: Spec>(
    name: &str,
    spec: &S,
    errors: FieldErrors,
    snapshot: &Snapshot,
) -> Result<SpecPreview, Problem> {
    let stored = S::watched(snapshot, name);
    Ok(SpecPreview {
        errors,
        revision: stored.map(revision::of),
        diff: stored.map(|stored| diff::between(&json!(stored), &json!(spec))).transpose()?.flatten(),
        yaml: yaml::print(&manifest(name, spec))?,
    })
}

fn manifest<S: Spec>(name: &str, spec: &S) -> Value {
    json!({ "apiVersion": S::RESOURCE.api_version, "kind": S::RESOURCE.kind, "metadata": { "name": name }, "spec": spec })
}

pub(crate) fn spec_of<S: Spec>(object: &Value) -> Result<S, Problem> {
    Ok(object.get("spec").cloned().map(api::read).transpose()?.unwrap_or_default())
}

/// `new`, with the fields of `stored` that were not `known`: a later version of the definition may have more.
fn written_over(stored: &Value, known: &Value, new: &Value) -> Value {
    let fields = |spec: &Value| spec.as_object().cloned().unwrap_or_default();
    fields(stored).into_iter().filter(|(key, _)| known.get(key).is_none()).chain(fields(new)).collect()
}

fn subject<S: Spec>(name: &str) -> String {
    format!("The {} {name}", S::NOUN)
}

/// A spec as the history keeps it.
fn version(spec: &impl Serialize) -> StringMap {
    StringMap::from([("spec".to_owned(), json!(spec).to_string())])
}

fn from_version<S: Spec>(version: &StringMap) -> Result<S, Problem> {
    serde_json::from_str(version.get("spec").map_or("", String::as_str))
        .map_err(|error| crate::internal(&format!("The recorded {} cannot be read", S::NOUN), error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_unknown_fields_and_drops_those_that_were_emptied() {
        let known = json!({ "maxNodes": 2, "zones": ["a"] });
        let stored = json!({ "maxNodes": 2, "zones": ["a"], "minNodes": 1 });
        assert_eq!(written_over(&stored, &known, &json!({ "maxNodes": 3 })), json!({ "maxNodes": 3, "minNodes": 1 }));
    }
}
