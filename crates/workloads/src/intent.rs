//! What marks a workload as a notebook, a training run or an endpoint, and what follows from its name and size.

use berth_model::{
    launch::{Ide, Intent},
    quantity::Quantity,
    resources,
};
use serde_json::{Value, json};

use crate::json::{self, omit_empty, text};

pub(crate) const INTENT_LABEL: &str = "berth.dev/intent";
pub(crate) const IDE_LABEL: &str = "berth.dev/ide";
/// An endpoint's selector.
pub(crate) const APP_LABEL: &str = "berth.dev/app";
const RENDEZVOUS_PORT: u16 = 29_500;
/// A pod waits a week for its peers to get nodes and images. By itself `torchrun` gives up after 15 minutes.
const PATIENCE: &str = "timeout=604800";
/// The names of torchrun's variables that a run's author has set.
const OWN_VARIABLES: &str = "berth.dev/own-variables";
/// It makes a notebook's password differ from that of an earlier one of its name.
pub(crate) const SALT: &str = "berth.dev/salt";
const CONTAINER: &str = "/spec/template/spec/containers/0";

pub fn of(workload: &Value) -> Option<Intent> {
    Intent::named(workload["metadata"]["labels"][INTENT_LABEL].as_str()?)
}

pub fn ide_of(workload: &Value) -> Option<Ide> {
    Ide::named(workload["metadata"]["labels"][IDE_LABEL].as_str()?)
}

/// What a notebook's password derives from.
pub fn password_seed(name: &str, salt: &str) -> String {
    format!("{name}/{salt}")
}

pub fn salt_of(notebook: &Value) -> &str {
    notebook["metadata"]["annotations"][SALT].as_str().unwrap_or_default()
}

/// A training run's pods find each other by it. For the others it is the way in.
pub(crate) fn service(workload: &Value) -> Option<Value> {
    let (intent, name) = (of(workload)?, &workload["metadata"]["name"]);
    let selector = if intent == Intent::Serve { APP_LABEL } else { "batch.kubernetes.io/job-name" };
    let spec = if intent == Intent::Train {
        let ports = json!([{ "name": "rendezvous", "port": RENDEZVOUS_PORT }]);
        json!({ "clusterIP": "None", "publishNotReadyAddresses": true, "selector": { selector: name }, "ports": ports })
    } else {
        let port = workload.pointer(CONTAINER)?.pointer("/ports/0/containerPort")?;
        json!({ "selector": { selector: name }, "ports": [{ "name": "http", "port": port }] })
    };
    let metadata = omit_empty(json!({ "name": name, "namespace": workload["metadata"]["namespace"] }));
    Some(json!({ "apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec }))
}

/// Tells `torchrun`, which reads each of its flags from `PET_FLAG`, where its peers are.
///
/// A new run gives its `gpus` for each pod. What its author has set stays, and a copy has the rest set anew.
pub(crate) fn rendezvous(job: &mut Value, gpus: Option<u32>) {
    let name = text(&job["metadata"]["name"]);
    let limits = job.pointer(CONTAINER).and_then(|container| container["resources"]["limits"].as_object());
    let limit = limits.into_iter().flatten().find(|(resource, _)| resources::is_accelerator(resource));
    let limit = limit.and_then(|(_, amount)| berth_k8s::read::<Quantity>(amount.clone()).ok()).map(Quantity::to_units);
    let set = |name: &str, value: &dyn ToString| json!({ "name": name, "value": value.to_string() });
    let index = "metadata.annotations['batch.kubernetes.io/job-completion-index']";
    let variables = [
        Some(set("PET_NNODES", &job["spec"]["completions"])),
        gpus.map(i64::from).or(limit).map(|processes| set("PET_NPROC_PER_NODE", &processes.max(1))),
        Some(json!({ "name": "PET_NODE_RANK", "valueFrom": { "fieldRef": { "fieldPath": index } } })),
        Some(set("PET_MASTER_ADDR", &format!("{name}-0.{name}"))),
        Some(set("PET_MASTER_PORT", &RENDEZVOUS_PORT)),
        Some(set("PET_RDZV_CONF", &PATIENCE)),
    ];
    let noted = job["metadata"]["annotations"][OWN_VARIABLES].as_str().unwrap_or_default();
    let mut own: Vec<_> = noted.split_whitespace().map(str::to_owned).collect();
    json::object_at(job, "/spec/template/spec").map(|spec| spec.insert("subdomain".to_owned(), name.into()));
    let Some(env) = json::list_at(job, &format!("{CONTAINER}/env")) else { return };
    for variable in variables.into_iter().flatten() {
        match env.iter_mut().find(|given| given["name"] == variable["name"]) {
            Some(given) if own.contains(&text(&given["name"])) => {}
            Some(given) if gpus.is_some() => own.push(text(&given["name"])),
            Some(stale) => *stale = variable,
            None => env.push(variable),
        }
    }
    if !own.is_empty() {
        json::object_at(job, "/metadata/annotations").map(|it| it.insert(OWN_VARIABLES.into(), own.join(" ").into()));
    }
}
