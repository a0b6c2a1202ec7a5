//! What has to exist before a form's pods can start: claims, Secrets and claims for devices.

use berth_k8s::PersistentVolumeClaim;
use berth_model::{
    StringMap,
    launch::{Hardware, Runtime},
    problem::Problem,
    quantity::Quantity,
};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Context, hardware::Fitting};
use crate::{companions, json::omit_empty, revision};

/// Docker Hub's name in a file of logins.
const DEFAULT_REGISTRY: &str = "https://index.docker.io/v1/";

pub(super) struct Supplies<'a> {
    context: &'a Context<'a>,
    /// The workload's.
    name: &'a str,
    storage_class: Option<String>,
    claims: Vec<Value>,
    companions: Vec<Value>,
    /// The Secret with the secret variables.
    pub variables: Option<String>,
    pub registry_login: Option<String>,
}

impl<'a> Supplies<'a> {
    /// New volumes can be mounted on several nodes if there are several `pods`.
    pub fn of(name: &'a str, image: &str, runtime: &Runtime, pods: u32, context: &'a Context<'a>) -> Self {
        let ((claims, companions), storage_class) = (Default::default(), runtime.storage_class.clone());
        let mut supplies =
            Self { context, name, storage_class, claims, companions, variables: None, registry_login: None };
        for claim in runtime.mounts.iter().map(|mount| &mount.claim).unique() {
            runtime.volume_size.into_iter().for_each(|size| supplies.claim(claim, size, pods > 1));
        }
        let variables: StringMap = runtime.secrets().map(|(name, value)| (name.into(), value.into())).collect();
        supplies.variables = (!variables.is_empty()).then(|| supplies.secret("Opaque", json!(variables)));
        supplies.registry_login = runtime.registry_login.as_ref().map(|(user, password)| {
            let logins = json!({ "auths": { registry_of(image): { "username": user, "password": password } } });
            supplies.secret("kubernetes.io/dockerconfigjson", json!({ ".dockerconfigjson": logins.to_string() }))
        });
        supplies
    }

    pub fn fit(&mut self, hardware: &Hardware) -> Result<Fitting, Problem> {
        // A claim template cannot be changed, so each content has a name of its own.
        let digest = revision::of(&(&hardware.model, hardware.gpus));
        let fitting = self.context.fit(hardware, &format!("{}-{}", self.name, digest.get(..8).unwrap_or_default()))?;
        self.companions.extend(fitting.claim.clone().filter(|claim| !self.companions.contains(claim)));
        Ok(fitting)
    }

    /// One that exists is left as it is.
    pub fn claim(&mut self, name: &str, size: Quantity, is_shared: bool) {
        let exists = self.context.snapshot.get::<PersistentVolumeClaim>(self.context.namespace, name).is_some();
        if !exists && !self.makes(name) {
            let mode = if is_shared { "ReadWriteMany" } else { "ReadWriteOnce" };
            self.claims.push(json!({
                "apiVersion": "v1",
                "kind": "PersistentVolumeClaim",
                "metadata": { "name": name },
                "spec": omit_empty(json!({
                    "accessModes": [mode],
                    "storageClassName": self.storage_class,
                    "resources": { "requests": { "storage": size } },
                })),
            }));
        }
    }

    pub fn makes(&self, claim: &str) -> bool {
        self.claims.iter().any(|made| made["metadata"]["name"] == claim)
    }

    /// Gives its name, which changes with its content. So nobody needs the right to read or change a Secret.
    pub fn secret(&mut self, sort: &str, data: Value) -> String {
        let name = format!("{}-{}", self.name, (self.context.fingerprint)(&data.to_string()));
        let metadata = json!({ "name": name });
        self.companions.push(json!({
            "apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": sort, "immutable": true, "stringData": data,
        }));
        name
    }

    /// Every object of the launch, in the order in which to write them.
    pub fn around(self, workload: Value) -> Vec<Value> {
        [self.claims, companions::accompany(workload, self.companions)].concat()
    }
}

fn registry_of(image: &str) -> &str {
    let host = image.split_once('/').map(|(host, _)| host);
    host.filter(|host| (host.contains(['.', ':']) || *host == "localhost") && *host != "docker.io")
        .unwrap_or(DEFAULT_REGISTRY)
}
