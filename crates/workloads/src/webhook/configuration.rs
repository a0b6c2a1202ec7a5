//! The MutatingWebhookConfiguration that has the API server call Berth.

use berth_k8s::Resource;
use berth_model::webhook::{LABEL, Mode, Registration};
use itertools::Itertools;
use k8s_openapi::ByteString;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{SYSTEM_NAMESPACE, proof::Secret};
use crate::{json, kinds};

pub const RESOURCE: &Resource =
    &Resource::new("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
pub const NAME: &str = "berth";
/// Where reviews are posted: with the secret after it, or else with a stamp on the object.
pub const REVIEW_PATH: &str = "/mutate";
/// Where objects get their stamp, with the secret after it.
pub const STAMP_PATH: &str = "/stamp";
pub const DEFAULT_OWN_NAMESPACE: &str = "berth";
pub const DEFAULT_TIMEOUT_SECONDS: u8 = 3;

const REVIEWER: &str = "placement.berth.dev";
const STAMPER: &str = "stamp.berth.dev";
/// The API server does not even ask about other updates, so a finalizer can be removed while Berth is down.
const CONCERNS_PODS: &str =
    "request.operation == 'CREATE' || request.kind.kind == 'DaemonSet' || object.?spec != oldObject.?spec";

pub struct Configuration {
    pub address: Address,
    pub secret: Secret,
    /// The certificates that sign the webhook's, in PEM. Without them something else has to fill them in.
    pub ca_bundle: Option<Vec<u8>>,
    /// Whether a request is denied when Berth gives no answer.
    pub fails_closed: bool,
    pub timeout_seconds: u8,
    pub own_namespace: String,
    /// The kinds that admins have declared, each as `PLURAL.GROUP`.
    pub declared: Vec<String>,
}

/// How the API server reaches the webhook.
#[derive(Clone)]
pub enum Address {
    /// Without a path.
    Url(String),
    Service {
        namespace: String,
        name: String,
        port: u16,
    },
}

impl Configuration {
    pub fn manifest(&self) -> Value {
        let with_secret = |path| format!("{path}/{}", self.secret.text());
        let webhooks = if self.fails_closed {
            vec![self.webhook(STAMPER, &with_secret(STAMP_PATH), "Ignore"), self.webhook(REVIEWER, REVIEW_PATH, "Fail")]
        } else {
            vec![self.webhook(REVIEWER, &with_secret(REVIEW_PATH), "Ignore")]
        };
        json!({
            "apiVersion": RESOURCE.api_version,
            "kind": RESOURCE.kind,
            "metadata": { "name": NAME },
            "webhooks": webhooks,
        })
    }

    fn webhook(&self, name: &str, path: &str, failure_policy: &str) -> Value {
        let (mut client, home) = match &self.address {
            Address::Url(url) => (json!({ "url": format!("{}{path}", url.trim_end_matches('/')) }), None),
            Address::Service { namespace, name, port } => (
                json!({ "service": { "namespace": namespace, "name": name, "port": port, "path": path } }),
                Some(namespace.as_str()),
            ),
        };
        if let Some(bundle) = &self.ca_bundle {
            client["caBundle"] = json!(ByteString(bundle.clone()));
        }
        let exempt = [SYSTEM_NAMESPACE, &self.own_namespace].into_iter().chain(home).unique().collect_vec();
        json!({
            "name": name,
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "failurePolicy": failure_policy,
            "timeoutSeconds": self.timeout_seconds,
            "clientConfig": client,
            "namespaceSelector": { "matchExpressions": [
                { "key": LABEL, "operator": "In", "values": Mode::ALL },
                { "key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": exempt },
            ]},
            "matchConditions": [{ "name": "concerns-pods", "expression": CONCERNS_PODS }],
            "rules": rules().into_iter().chain(self.declared.iter().map(|name| declared_rule(name))).collect_vec(),
        })
    }
}

/// What a stored configuration says of the webhook. One without a secret gets no answers, and so counts as none.
pub fn registration(stored: &Value) -> Option<Registration> {
    secret(stored)?;
    Registration::deserialize(json::items(&stored["webhooks"]).iter().find(|webhook| webhook["name"] == REVIEWER)?).ok()
}

pub fn secret(stored: &Value) -> Option<Secret> {
    json::items(&stored["webhooks"]).iter().find_map(secret_in)
}

/// Whether the API server would quote the secret to someone whose request fails.
pub fn shows_secret(stored: &Value) -> bool {
    let shows = |webhook: &Value| webhook["failurePolicy"] != "Ignore" && secret_in(webhook).is_some();
    json::items(&stored["webhooks"]).iter().any(shows)
}

fn secret_in(webhook: &Value) -> Option<Secret> {
    let client = &webhook["clientConfig"];
    let (path, last) = client["url"].as_str().or(client["service"]["path"].as_str())?.rsplit_once('/')?;
    Secret::parse(last).filter(|_| path.ends_with(REVIEW_PATH) || path.ends_with(STAMP_PATH))
}

/// Whether a stored configuration has the API server send this kind.
pub fn covers(stored: &Value, resource: &Resource) -> bool {
    let mut rules = json::items(&stored["webhooks"]).iter().flat_map(|webhook| json::items(&webhook["rules"]));
    let has = |list: &Value, wanted: &str| json::items(list).iter().any(|one| one == wanted || one == "*");
    rules.any(|rule| has(&rule["apiGroups"], resource.group()) && has(&rule["resources"], &resource.plural))
}

/// For Berth's own kinds: one for each version of an API group.
pub fn rules() -> Vec<Value> {
    let resources = kinds::built_in().iter().flat_map(|kind| [Some(kind.resource().clone()), kind.resource().older()]);
    let resources = resources.flatten().collect_vec();
    let of_version = |first: &Resource| {
        let alike = resources.iter().filter(|resource| resource.api_version == first.api_version);
        let version = first.api_version.rsplit('/').next().unwrap_or_default();
        rule(first.group(), version, &alike.map(|resource| &*resource.plural).collect_vec())
    };
    resources.iter().unique_by(|resource| &resource.api_version).map(of_version).collect()
}

fn declared_rule(name: &str) -> Value {
    let (plural, group) = name.split_once('.').unwrap_or((name, ""));
    rule(group, "*", &[plural])
}

fn rule(group: &str, version: &str, resources: &[&str]) -> Value {
    json!({
        "apiGroups": [group],
        "apiVersions": [version],
        "resources": resources,
        "operations": ["CREATE", "UPDATE"],
        "scope": "Namespaced",
    })
}
