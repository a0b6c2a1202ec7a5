//! What clusters, jobs and services have in common.

use berth_k8s::Resource;
use berth_model::{StringMap, names, problem::FieldErrors};
use berth_workloads::json::omit_empty;
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{Events, MANAGED_BY, Subject, check_namespace, proto::lenient};

pub(crate) const USER_LABEL: &str = "ray.io/user";
pub(crate) const NAME_LABEL: &str = "ray.io/cluster-name";
pub(crate) const CREATED_ANNOTATION: &str = "ray.io/creation-timestamp";

/// A message that stands for one of KubeRay's kinds.
pub trait Workload: Serialize + DeserializeOwned + Send + Sync + 'static {
    fn resource() -> &'static Resource;

    /// The object for a request to `namespace`, before Berth's layers.
    fn manifest(&self, namespace: &str, now: Timestamp) -> Result<Value, FieldErrors>;

    /// The objects whose events the message for a stored object carries.
    fn subjects(object: &Value) -> Vec<Subject>;

    /// The message for a stored object. A part that is missing reads as its zero value.
    fn read(object: &Value, events: &Events) -> Self;
}

/// The fields that every [`Workload`] starts with.
pub(crate) struct Identity<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    pub user: &'a str,
}

impl Identity<'_> {
    pub fn check(&self, namespace: &str, longest_name: usize) -> FieldErrors {
        let mut errors = FieldErrors::default();
        errors.note("name", names::service_name(self.name, longest_name));
        errors.note("namespace", check_namespace(self.namespace, namespace));
        if self.user.is_empty() {
            errors.add("user", "This is required.");
        }
        errors.note("user", names::label_value(self.user));
        errors
    }

    pub fn object(&self, resource: &Resource, labels: &[(&str, &str)], annotations: &StringMap, spec: Value) -> Value {
        let common = [MANAGED_BY, ("app.kubernetes.io/name", "kuberay"), (USER_LABEL, self.user)];
        let labels: Value = common.iter().chain(labels).copied().collect();
        json!({
            "apiVersion": resource.api_version,
            "kind": resource.kind,
            "metadata": omit_empty(json!({ "name": self.name, "labels": labels, "annotations": annotations })),
            "spec": spec,
        })
    }
}

/// Whether a stored object is one that this API may show.
pub fn is_managed(object: &Value) -> bool {
    object["metadata"]["labels"][MANAGED_BY.0] == MANAGED_BY.1
}

/// An annotation that holds a time, as Go prints it.
pub(crate) fn stamp(key: &str, now: Timestamp) -> (String, String) {
    (key.to_owned(), now.strftime("%Y-%m-%d %H:%M:%S%.f +0000 UTC").to_string())
}

/// The annotations in some metadata, without Berth's own records.
pub(crate) fn annotations_of(metadata: &Value) -> StringMap {
    let mut annotations: StringMap = lenient(&metadata["annotations"]);
    annotations.retain(|key, _| !key.starts_with("berth.dev/"));
    annotations
}
