//! Objects of any kind, as a manifest names them.

use std::time::Duration;

use berth_model::problem::Problem;
use http::Method;
use kube::{
    api::{DeleteParams, DynamicObject, Patch, PatchParams, Preconditions},
    core::{GroupVersionKind, TypeMeta},
    discovery::{self, Scope},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Api, Mode,
    api::segment,
    request::{FIELD_MANAGER, send_about, write},
};

/// How the API server words its refusals to change a field.
const IMMUTABLE: [&str; 3] = ["immutable", "pod updates may not change", "updates to statefulset spec"];
/// Above the default grace period of a pod.
const DELETION_PATIENCE: Duration = Duration::from_secs(60);

/// The place in the cluster of one object, which may not exist yet.
#[derive(Clone)]
pub struct Address {
    api: Api,
    collection: kube::Api<DynamicObject>,
    pub kind: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    /// Empty if the API server is to make one up.
    pub name: String,
}

pub enum Applied {
    Stored(Value),
    /// Nothing was changed, because these fields cannot be.
    Immutable(Vec<String>),
}

impl Api {
    /// `namespace` is for an object that needs one and names none.
    pub async fn address_of(&self, object: &Value, namespace: &str) -> Result<Address, Problem> {
        let kind = object["kind"].as_str().unwrap_or_default();
        let gvk = TypeMeta::deserialize(object).ok().and_then(|types| GroupVersionKind::try_from(types).ok());
        let gvk = gvk.filter(|gvk| {
            segment(kind, &gvk.version).is_ok() && (gvk.group.is_empty() || segment(kind, &gvk.group).is_ok())
        });
        let gvk = gvk.ok_or_else(|| Problem::at("manifest", format!("A {kind} needs an apiVersion, like apps/v1.")))?;
        let found = async {
            match discovery::pinned_kind(&self.client, &gvk).await {
                Err(kube::Error::Discovery(_)) => Ok(None),
                other => other.map(Some),
            }
        };
        let (resource, capabilities) = match send_about(kind, "", found).await {
            Ok(Some(found)) => found,
            // A definition's group has a dot, so here nothing could be installed.
            Ok(None) | Err(Problem::NotInstalled(_)) if !gvk.group.contains('.') => {
                let message =
                    format!("This cluster has no {kind} in {}. Check the kind and the apiVersion.", gvk.api_version());
                return Err(Problem::at("manifest", message));
            }
            Ok(None) => return Err(Problem::NotInstalled(kind.to_owned())),
            Err(problem) => return Err(problem),
        };

        let text = |field: &str| object["metadata"][field].as_str().filter(|text| !text.is_empty());
        let (namespace, collection) = match capabilities.scope {
            Scope::Cluster => ("", kube::Api::all_with(self.client.clone(), &resource)),
            Scope::Namespaced => {
                let namespace = segment("Namespace", text("namespace").unwrap_or(namespace))?;
                (namespace, kube::Api::namespaced_with(self.client.clone(), namespace, &resource))
            }
        };
        let name = text("name").map(|name| {
            segment(kind, name).map_err(|_| Problem::at("name", format!("{name:?} is no name for a {kind}.")))
        });
        let name = name.transpose()?.unwrap_or_default().to_owned();
        Ok(Address { api: self.clone(), collection, kind: kind.to_owned(), namespace: namespace.to_owned(), name })
    }
}

impl Address {
    pub async fn get(&self) -> Result<Option<Value>, Problem> {
        if self.name.is_empty() {
            return Ok(None);
        }
        Ok(send_about(&self.kind, &self.name, self.collection.get_opt(&self.name)).await?.map(|object| json!(object)))
    }

    pub async fn create(&self, object: &Value, mode: Mode) -> Result<Value, Problem> {
        self.api.post(&self.collection, &self.kind, object, mode).await
    }

    /// As [`create`](Self::create), but a later [`apply`](Self::apply) removes the fields that it leaves out.
    pub async fn create_by_applying(&self, object: &Value) -> Result<Value, Problem> {
        // The API server compares the version only with an object that exists, and no object has this one.
        let mut guarded = object.clone();
        guarded["metadata"]["resourceVersion"] = "1".into();
        let (params, patch) = (apply_params(Mode::Write), Patch::Apply(guarded));
        match write(Mode::Write, &self.kind, &self.name, self.collection.patch(&self.name, &params, &patch)).await {
            Ok(stored) => Ok(json!(stored)),
            Err(Problem::Changed(subject)) => Err(Problem::AlreadyExists(subject)),
            // An apply also takes the right to patch, and refuses what a create only warns of, such as a repeated `env`.
            Err(Problem::Forbidden(_) | Problem::Rejected(_)) => self.create(object, Mode::Write).await,
            Err(problem) => Err(problem),
        }
    }

    /// Server-side apply, which also removes the fields that Berth set before and `object` no longer has.
    ///
    /// An `object` that names a `resourceVersion` takes the place of that version whole, whoever set its fields.
    pub async fn apply(&self, object: &Value, mode: Mode) -> Result<Applied, Problem> {
        if object["metadata"]["resourceVersion"].is_string() {
            return self.replace(object, mode).await.map(Applied::Stored);
        }
        let params = apply_params(mode);
        let applied = async {
            match self.collection.patch(&self.name, &params, &Patch::Apply(object)).await {
                Err(kube::Error::Api(status)) if IMMUTABLE.iter().any(|words| status.message.contains(words)) => {
                    let causes = status.details.iter().flat_map(|details| &details.causes);
                    Ok(Applied::Immutable(causes.map(|cause| cause.field.clone()).collect()))
                }
                other => other.map(|object| Applied::Stored(json!(object))),
            }
        };
        write(mode, &self.kind, &self.name, applied).await
    }

    pub(crate) async fn put(&self, manager: &str, object: &Value, mode: Mode) -> Result<Value, Problem> {
        let path = format!("{}/{}", self.collection.resource_url(), self.name);
        self.api.store(manager, Method::PUT, &path, &self.kind, object, mode).await
    }

    /// Deletes the object that was read as `stored`, and no later one of its name. Returns once it is gone.
    pub async fn delete(&self, stored: &Value) -> Result<(), Problem> {
        let uid = &stored["metadata"]["uid"];
        let params = DeleteParams::background()
            .preconditions(Preconditions { uid: uid.as_str().map(str::to_owned), resource_version: None });
        write(Mode::Write, &self.kind, &self.name, self.collection.delete(&self.name, &params)).await?;
        let gone = async {
            while self.get().await?.is_some_and(|found| found["metadata"]["uid"] == *uid) {
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
            Ok(())
        };
        let slow = || {
            Err(Problem::Rejected(format!(
                "{} {} is still being deleted. Submit again once it is gone.",
                self.kind, self.name
            )))
        };
        tokio::time::timeout(DELETION_PATIENCE, gone).await.unwrap_or_else(|_| slow())
    }
}

fn apply_params(mode: Mode) -> PatchParams {
    PatchParams { dry_run: mode == Mode::DryRun, ..PatchParams::apply(FIELD_MANAGER).force().validation_strict() }
}
