//! The MutatingWebhookConfiguration that has the API server call Berth.

use berth_model::webhook::{LABEL, Mode, Registration};
use berth_placement::api::Resource;
use itertools::Itertools;
use k8s_openapi::ByteString;
use serde::Deserialize;
use serde_json::{Value, json};

use super::SYSTEM_NAMESPACE;
use crate::kinds;

pub const RESOURCE: Resource = Resource {
    api_version: "admissionregistration.k8s.io/v1",
    kind: "MutatingWebhookConfiguration",
    plural: "mutatingwebhookconfigurations",
};
pub const NAME: &str = "berth";
/// Where reviews are posted.
pub const PATH: &str = "/mutate";
pub const DEFAULT_OWN_NAMESPACE: &str = "berth";
pub const DEFAULT_TIMEOUT_SECONDS: u8 = 3;

/// The API server does not even ask about other updates, so a finalizer can be removed while Berth is down.
const CONCERNS_PODS: &str =
    "request.operation == 'CREATE' || request.kind.kind == 'DaemonSet' || object.?spec != oldObject.?spec";

pub struct Configuration {
    pub address: Address,
    /// The certificates that sign the webhook's, in PEM. Without them something else has to fill them in.
    pub ca_bundle: Option<Vec<u8>>,
    /// Whether a request is denied when Berth gives no answer.
    pub fails_closed: bool,
    pub timeout_seconds: u8,
    pub own_namespace: String,
}

/// How the API server reaches the webhook.
#[derive(Clone)]
pub enum Address {
    /// Without [`PATH`].
    Url(String),
    Service {
        namespace: String,
        name: String,
        port: u16,
    },
}

impl Configuration {
    pub fn manifest(&self) -> Value {
        let (mut client, home) = match &self.address {
            Address::Url(url) => (json!({ "url": format!("{}{PATH}", url.trim_end_matches('/')) }), None),
            Address::Service { namespace, name, port } => (
                json!({ "service": { "namespace": namespace, "name": name, "port": port, "path": PATH } }),
                Some(namespace.as_str()),
            ),
        };
        if let Some(bundle) = &self.ca_bundle {
            client["caBundle"] = json!(ByteString(bundle.clone()));
        }
        let exempt = [SYSTEM_NAMESPACE, &self.own_namespace].into_iter().chain(home).unique().collect_vec();
        json!({
            "apiVersion": RESOURCE.api_version,
            "kind": RESOURCE.kind,
            "metadata": { "name": NAME },
            "webhooks": [{
                "name": "placement.berth.dev",
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "failurePolicy": if self.fails_closed { "Fail" } else { "Ignore" },
                "timeoutSeconds": self.timeout_seconds,
                "clientConfig": client,
                "namespaceSelector": { "matchExpressions": [
                    { "key": LABEL, "operator": "In", "values": Mode::ALL },
                    { "key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": exempt },
                ]},
                "matchConditions": [{ "name": "concerns-pods", "expression": CONCERNS_PODS }],
                "rules": rules(),
            }],
        })
    }
}

/// What a stored configuration says of the webhook.
pub fn registration(stored: &Value) -> Option<Registration> {
    Registration::deserialize(stored.pointer("/webhooks/0")?).ok()
}

/// One for each API group.
fn rules() -> Vec<Value> {
    let resources = kinds::ALL.map(|kind| kind.resource());
    let rule = |first: &Resource| {
        let group = resources.iter().filter(|resource| resource.api_version == first.api_version);
        json!({
            "apiGroups": [first.group()],
            "apiVersions": [first.api_version.rsplit('/').next()],
            "resources": group.map(|resource| resource.plural).collect_vec(),
            "operations": ["CREATE", "UPDATE"],
            "scope": "Namespaced",
        })
    };
    resources.iter().unique_by(|resource| resource.api_version).map(rule).collect()
}
