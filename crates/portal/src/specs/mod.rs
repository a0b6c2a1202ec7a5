//! Berth's own kinds: rules and pools. They have no namespace, and neither have their entries in the history.

mod pools;
mod rules;

use berth_k8s::Resource;
use berth_model::{
    StringMap,
    consent::Consent,
    form::{Basis, SpecPreview},
    history::Versions,
    names,
    plan::{Consequence, Plan},
    problem::{FieldErrors, Problem},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{diff, revision, yaml};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

pub(crate) use self::pools::card as pool_card;
use crate::{ClusterHandle, Precondition, Scope, launch::at_name_field, plan::Setting, rollback::Undoing};

/// The `spec` of one of Berth's kinds.
pub trait Spec: Serialize + DeserializeOwned + Clone + Default + PartialEq + Send + Sync + 'static {
    const RESOURCE: &Resource;
    const NOUN: &str;

    /// A few words for the history.
    fn detail(&self) -> String;

    fn watched<'a>(snapshot: &'a Snapshot, name: &str) -> Option<&'a Self>;

    /// What follows from deleting the one of this name.
    fn after_deletion(name: &str, snapshot: &Snapshot) -> Option<Consequence>;

    fn check_name(name: &str) -> Result<(), Problem> {
        names::subdomain(name).map_err(|advice| Problem::at("name", advice))
    }
}

impl ClusterHandle {
    pub async fn create<S: Spec>(&self, name: &str, spec: &S) -> Result<(), Problem> {
        S::check_name(name)?;
        let plan = || async { self.plan_settings([self.spec_setting(name, None, Some(spec)).await?]) };
        self.write(&Consent::GIVEN, plan).await.map(drop)
    }

    pub async fn replace<S: Spec>(&self, name: &str, spec: &S, may_replace: Precondition<'_>) -> Result<(), Problem> {
        let plan = || async {
            let stored = self.api().get(S::RESOURCE, Scope::Cluster, name).await?;
            let is_stale = !may_replace(&revision::of(&spec_of::<S>(&stored)?));
            self.plan_edit(self.spec_setting(name, Some(stored), Some(spec)).await?, is_stale, subject::<S>(name)).await
        };
        self.write(&Consent::GIVEN, plan).await.map(drop)
    }

    /// Also one that cannot be read.
    pub async fn delete<S: Spec>(&self, name: &str, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let stored = self.api().get(S::RESOURCE, Scope::Cluster, name).await?;
            self.plan_settings([self.spec_setting::<S>(name, Some(stored), None).await?])
        };
        self.write(consent, plan).await
    }

    /// What a form gave.
    pub(crate) async fn save<S: Spec>(&self, name: &str, spec: &S, basis: &Basis) -> Result<(), Problem> {
        if basis.is_edit() {
            self.replace(name, spec, &|stored| basis.may_replace(stored)).await
        } else {
            self.create(name, spec).await.map_err(at_name_field)
        }
    }

    pub(crate) async fn undo_spec<S: Spec>(&self, name: &str, versions: &Versions) -> Result<Undoing, Problem> {
        let stored = self.api().address(S::RESOURCE, Scope::Cluster, name)?.get().await?;
        let [before, after] =
            [&versions.before, &versions.after].map(|kept| kept.as_ref().map(from_version::<S>).transpose());
        let is_untouched = stored.as_ref().map(spec_of::<S>).transpose()? == after?;
        let setting = self.spec_setting(name, stored, before?.as_ref()).await?;
        Ok(Undoing { setting, subject: subject::<S>(name), is_untouched })
    }

    /// The object with this `spec`, or its deletion if there is none.
    async fn spec_setting<S: Spec>(
        &self,
        name: &str,
        stored: Option<Value>,
        spec: Option<&S>,
    ) -> Result<Setting, Problem> {
        let raw = stored.as_ref().map(|object| &object["spec"]);
        let known = stored.as_ref().and_then(|object| spec_of::<S>(object).ok()).map(|old| json!(old));
        let wanted = spec.map(|spec| {
            let mut wanted = manifest(name, spec);
            wanted["spec"] =
                written_over(raw.unwrap_or(&Value::Null), known.as_ref().unwrap_or(&Value::Null), &wanted["spec"]);
            wanted
        });
        let consequences = match spec {
            Some(_) => Vec::new(),
            None => self.consequences(|snapshot| Vec::from_iter(S::after_deletion(name, snapshot))).await?,
        };
        let (own, written) = (name.to_owned(), spec.cloned());
        Ok(Setting {
            kind: &S::RESOURCE.kind,
            scope: Scope::Cluster,
            address: self.api().address(S::RESOURCE, Scope::Cluster, name)?,
            before: known.as_ref().or(raw).map(version),
            after: spec.map(version),
            stored,
            wanted,
            field: "/spec",
            detail: spec.map(S::detail).unwrap_or_default(),
            consequences,
            is_shown_by: Box::new(move |snapshot| S::watched(snapshot, &own) == written.as_ref()),
        })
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
    json!({
        "apiVersion": S::RESOURCE.api_version,
        "kind": S::RESOURCE.kind,
        "metadata": { "name": name },
        "spec": spec,
    })
}

pub(crate) fn spec_of<S: Spec>(object: &Value) -> Result<S, Problem> {
    Ok(object.get("spec").cloned().map(berth_k8s::read).transpose()?.unwrap_or_default())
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
