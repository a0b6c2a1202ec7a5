//! Objects of any kind, as a manifest names them.

use std::{fmt, time::Duration};

use berth_k8s::Resource;
use berth_model::problem::Problem;
use http::Method;
use kube::{
    api::{DeleteParams, DynamicObject, Patch, PatchParams},
    core::{GroupVersionKind, TypeMeta},
    discovery,
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Api, Mode, Scope,
    api::{plain, segment},
    ownership::REPLACER,
    request::{FIELD_MANAGER, send_about, strict, write},
};

/// How the API server words its refusals to change a field.
const IMMUTABLE: [&str; 4] =
    ["immutable", "updates may not change", "may not add or remove", "updates to statefulset spec"];
/// Beyond the grace period of a pod.
const DELETION_PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_GRACE_SECONDS: u64 = 3_600;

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

/// The object that was read. A write with these fails with [`Problem::Changed`] if it is now another, or has changed.
#[derive(Clone, Default)]
pub struct Preconditions {
    uid: Option<String>,
    resource_version: Option<String>,
}

/// What becomes of the objects that a deleted one owns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dependents {
    Delete,
    Orphan,
}

impl Preconditions {
    pub fn of(stored: &Value) -> Self {
        let text = |field: &str| stored["metadata"][field].as_str().map(str::to_owned);
        Self { uid: text("uid"), resource_version: text("resourceVersion") }
    }

    /// That object, whatever has become of it.
    pub fn in_any_version(self) -> Self {
        Self { resource_version: None, ..self }
    }
}

impl Api {
    pub fn address(&self, resource: &Resource, scope: Scope<&str>, name: &str) -> Result<Address, Problem> {
        Ok(Address {
            api: self.clone(),
            collection: self.of(resource, scope)?,
            kind: resource.kind.to_string(),
            namespace: scope.as_field().to_owned(),
            name: segment(&resource.kind, name)?.to_owned(),
        })
    }

    /// `namespace` is for an object that needs one and names none.
    pub async fn address_of(&self, object: &Value, namespace: &str) -> Result<Address, Problem> {
        let kind = object["kind"].as_str().unwrap_or_default();
        let gvk = TypeMeta::deserialize(object).ok().and_then(|types| GroupVersionKind::try_from(types).ok());
        let gvk = gvk.filter(|gvk| {
            plain(kind, &gvk.version).is_ok() && (gvk.group.is_empty() || plain(kind, &gvk.group).is_ok())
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
            discovery::Scope::Cluster => ("", kube::Api::all_with(self.client.clone(), &resource)),
            discovery::Scope::Namespaced => {
                let namespace = plain("Namespace", text("namespace").unwrap_or(namespace))?;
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
            // An apply also takes the right to patch.
            Err(Problem::Forbidden(_)) => self.create(object, Mode::Write).await,
            // It refuses what a create only warns of, such as a repeated `env`.
            Err(Problem::Rejected(_)) => {
                let path = self.collection.resource_url();
                let stored = self.api.store(REPLACER, Method::POST, path, &self.kind, object, Mode::Write).await?;
                self.hand_over().await;
                Ok(stored)
            }
            Err(problem) => Err(problem),
        }
    }

    /// Server-side apply, which also removes the fields that Berth set before and `object` no longer has.
    ///
    /// An `object` that names a `resourceVersion` takes the stored one's place whole, whoever set its fields.
    pub async fn apply(&self, object: &Value, read: Preconditions, mode: Mode) -> Result<Applied, Problem> {
        let (is_whole, mut object) = (object["metadata"]["resourceVersion"].is_string(), object.clone());
        // Without the uid, an apply would make anew what has been deleted since.
        let guard = json!({ "uid": read.uid, "resourceVersion": read.resource_version, "managedFields": null });
        json_patch::merge(&mut object, &json!({ "metadata": guard }));
        let put = is_whole.then(|| strict(REPLACER, Method::PUT, &self.path(), &object, mode)).transpose()?;
        let applied = async {
            let reply = if let Some(put) = put {
                self.api.client.request(put).await
            } else {
                self.collection.patch(&self.name, &apply_params(mode), &Patch::Apply(&object)).await.map(|it| json!(it))
            };
            match reply {
                Err(kube::Error::Api(status)) if IMMUTABLE.iter().any(|words| status.message.contains(words)) => {
                    let causes = status.details.iter().flat_map(|details| &details.causes);
                    Ok(Applied::Immutable(causes.map(|cause| cause.field.clone()).collect()))
                }
                other => other.map(Applied::Stored),
            }
        };
        let applied = write(mode, &self.kind, &self.name, applied).await?;
        if is_whole && mode == Mode::Write {
            self.hand_over().await;
        }
        Ok(applied)
    }

    /// Applies the operations of a JSON patch.
    pub async fn patch(&self, operations: &[Value], read: Preconditions, mode: Mode) -> Result<Value, Problem> {
        let guard = read
            .resource_version
            .map(|it| json!({ "op": "replace", "path": "/metadata/resourceVersion", "value": it }));
        let patch = serde_json::from_value([guard.as_slice(), operations].concat().into())
            .map_err(|error| Problem::Internal(format!("Not a patch: {error}")))?;
        let params = PatchParams {
            dry_run: mode == Mode::DryRun,
            field_manager: Some(FIELD_MANAGER.to_owned()),
            ..PatchParams::default()
        };
        let patch = Patch::<()>::Json(patch);
        write(mode, &self.kind, &self.name, self.collection.patch(&self.name, &params, &patch))
            .await
            .map(|it| json!(it))
    }

    pub(crate) async fn put(&self, object: &Value) -> Result<Value, Problem> {
        self.api.store(FIELD_MANAGER, Method::PUT, &self.path(), &self.kind, object, Mode::Write).await
    }

    fn path(&self) -> String {
        format!("{}/{}", self.collection.resource_url(), utf8_percent_encode(&self.name, NON_ALPHANUMERIC))
    }

    pub async fn delete(&self, read: Preconditions, dependents: Dependents) -> Result<(), Problem> {
        // Left to itself, the API server would orphan a Job's pods.
        let params = match dependents {
            Dependents::Delete => DeleteParams::background(),
            Dependents::Orphan => DeleteParams::orphan(),
        };
        let Preconditions { uid, resource_version } = read;
        let params = params.preconditions(kube::api::Preconditions { uid, resource_version });
        write(Mode::Write, &self.kind, &self.name, self.collection.delete(&self.name, &params)).await.map(drop)
    }

    /// Waits until the name no longer belongs to `deleted`.
    pub async fn vacated_by(&self, deleted: &Value) -> Result<(), Problem> {
        let gone = async {
            while self.get().await?.is_some_and(|found| found["metadata"]["uid"] == deleted["metadata"]["uid"]) {
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
            Ok(())
        };
        let grace = deleted["spec"]["terminationGracePeriodSeconds"].as_u64().unwrap_or(0).min(LONGEST_GRACE_SECONDS);
        tokio::time::timeout(DELETION_PATIENCE + Duration::from_secs(grace), gone)
            .await
            .unwrap_or_else(|_| Err(self.being_deleted()))
    }

    /// Why nothing can be written here yet.
    pub fn being_deleted(&self) -> Problem {
        Problem::Inapplicable(format!("{self} is still being deleted. Submit again once it is gone."))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

fn apply_params(mode: Mode) -> PatchParams {
    PatchParams { dry_run: mode == Mode::DryRun, ..PatchParams::apply(FIELD_MANAGER).force().validation_strict() }
}
