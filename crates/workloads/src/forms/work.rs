//! A notebook, a training run and a plain Job are Jobs, and an endpoint is a Deployment.
//!
//! A notebook is a Job so that Kubernetes itself ends it on time, whether or not Berth is running then.

use berth_model::{
    launch::{Ide, Mount, Purpose, Runtime, Work},
    problem::Problem,
};
use serde_json::{Value, json};

use super::{
    Context,
    pod::{self, PodTemplate, SHARED_MEMORY},
    supplies::Supplies,
};
use crate::{
    intent::{self, APP_LABEL, IDE_LABEL, INTENT_LABEL},
    json::{self, omit_empty},
};

/// The group `users`, which both images' people are given, so that they can write to a new volume.
const NOTEBOOK_GROUP: u32 = 100;

pub(super) fn objects(work: &Work, context: &Context) -> Result<Vec<Value>, Problem> {
    let (name, mut runtime) = (&work.name, work.runtime.clone());
    let mut supplies = Supplies::of(name, &work.image, &runtime, work.pods, context);
    let fitting = supplies.fit(&work.hardware)?;
    // A volume that was mounted there by hand is the home.
    if let Purpose::Notebook { ide, home_size: Some(home_size) } = work.purpose
        && runtime.mounts.iter().all(|mount| mount.path != home_of(ide))
    {
        let claim = home_claim(name);
        supplies.claim(&claim, home_size, false);
        runtime.mounts.push(Mount { claim, path: home_of(ide).to_owned() });
    }
    let topology = work.queued.topology.as_deref();
    let mut pod = PodTemplate {
        container: "main",
        image: &work.image,
        fitting: &fitting,
        runtime: &runtime,
        supplies: &supplies,
        topology,
    }
    .to_json();
    set_in_container(&mut pod, omit_empty(json!({ "command": work.command })));
    if work.purpose.intent().is_some() {
        give_shared_memory(&mut pod, &runtime);
        // A Service `vllm` would give the pod `VLLM_PORT=tcp://…`, which that program takes for its own setting.
        pod["spec"]["enableServiceLinks"] = false.into();
    }
    let mut workload = match &work.purpose {
        Purpose::Job { completions } => job(work, json!({ "completions": completions }), "Never", pod),
        Purpose::Notebook { ide, .. } => {
            let password = (context.password)(&intent::password_seed(name, context.salt));
            let secret = supplies.secret("Opaque", json!({ "password": password }));
            make_writable(&mut pod, work, &supplies);
            let mut notebook = job(work, json!({ "completions": 1 }), "OnFailure", with_ide(pod, *ide, &secret));
            notebook["metadata"]["labels"][IDE_LABEL] = ide.slug().into();
            notebook["metadata"]["annotations"][intent::SALT] = context.salt.into();
            notebook
        }
        Purpose::Train => {
            // One rank cannot start again alone, and the others would keep their GPUs while it tried.
            let spec = json!({ "completions": work.pods, "completionMode": "Indexed", "backoffLimit": 0 });
            let mut run = job(work, spec, "Never", pod);
            intent::rendezvous(&mut run, Some(fitting.gpus));
            run
        }
        Purpose::Serve { port, ready_path } => deployment(work, listening(pod, *port, ready_path.as_deref())),
    };
    if let Some(intent) = work.purpose.intent() {
        workload["metadata"]["labels"][INTENT_LABEL] = intent.slug().into();
    }
    Ok(supplies.around(workload))
}

fn job(work: &Work, mut spec: Value, restart_policy: &str, mut pod: Value) -> Value {
    pod["spec"]["restartPolicy"] = restart_policy.into();
    let common = json!({
        "parallelism": work.pods,
        "activeDeadlineSeconds": work.time_limit_seconds,
        "suspend": work.queued.queue.is_some(),
        "template": pod,
    });
    json_patch::merge(&mut spec, &omit_empty(common));
    json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": pod::metadata(&work.name, &work.queued), "spec": spec })
}

fn deployment(work: &Work, mut pod: Value) -> Value {
    let labels = json!({ APP_LABEL: work.name });
    pod["metadata"]["labels"] = labels.clone();
    // GPUs are scarce, so an update frees one pod's before it asks for more.
    let strategy = json!({ "rollingUpdate": { "maxSurge": 0, "maxUnavailable": 1 } });
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": pod::metadata(&work.name, &work.queued),
        "spec": { "replicas": work.pods, "selector": { "matchLabels": labels }, "strategy": strategy, "template": pod },
    })
}

fn listening(mut pod: Value, port: u16, ready_path: Option<&str>) -> Value {
    let probe = match ready_path {
        Some(path) => json!({ "httpGet": { "path": path, "port": port }, "periodSeconds": 5 }),
        None => json!({ "tcpSocket": { "port": port }, "periodSeconds": 5 }),
    };
    set_in_container(
        &mut pod,
        json!({ "ports": [{ "name": "http", "containerPort": port }], "readinessProbe": probe }),
    );
    pod
}

fn home_of(ide: Ide) -> &'static str {
    match ide {
        Ide::JupyterLab => "/home/jovyan",
        Ide::VsCode => "/home/coder",
    }
}

/// It asks for the password in `secret`, so that it is closed to other pods whatever the network lets through.
fn with_ide(mut pod: Value, ide: Ide, secret: &str) -> Value {
    let (port, variable, command) = match ide {
        Ide::JupyterLab => (8888, "JUPYTER_TOKEN", "jupyter lab --ip 0.0.0.0 --port 8888 --no-browser --allow-root"),
        Ide::VsCode => (8080, "HASHED_PASSWORD", "code-server --bind-addr 0.0.0.0:8080 --auth password ."),
    };
    let own = [json!({ "name": "HOME", "value": home_of(ide) }), pod::from_secret(variable, secret, "password")];
    if let Some(env) = json::list_at(&mut pod, "/spec/containers/0/env") {
        env.retain(|given| own.iter().all(|own| own["name"] != given["name"]));
        env.extend(own);
    }
    let command = pod["spec"]["containers"][0].get("command").cloned().unwrap_or_else(|| command.split(' ').collect());
    set_in_container(&mut pod, json!({ "command": command, "workingDir": home_of(ide) }));
    listening(pod, port, None)
}

/// A new volume is root's. `fsGroup` mends that, but it also regroups every file of every other volume of the pod. So beside
/// someone's data, an init container opens just the new ones.
fn make_writable(pod: &mut Value, work: &Work, supplies: &Supplies) {
    let spec = &mut pod["spec"];
    let claim_of = |mount: &Value| {
        let volume = json::items(&spec["volumes"]).iter().find(|volume| volume["name"] == mount["name"])?;
        volume["persistentVolumeClaim"]["claimName"].as_str()
    };
    let mounts = json::items(&spec["containers"][0]["volumeMounts"]).iter();
    let mounts = mounts.filter_map(|mount| Some((claim_of(mount)?, mount)));
    let (new, old): (Vec<_>, Vec<_>) = mounts.partition(|(claim, _)| supplies.makes(claim));
    if old.iter().all(|(claim, _)| *claim == home_claim(&work.name)) {
        spec["securityContext"] = json!({ "fsGroup": NOTEBOOK_GROUP, "fsGroupChangePolicy": "OnRootMismatch" });
        return;
    }
    let new: Vec<_> = new.into_iter().map(|(_, mount)| mount.clone()).collect();
    spec["securityContext"] = json!({ "supplementalGroups": [NOTEBOOK_GROUP] });
    if !new.is_empty() {
        let script = format!(r#"chgrp {NOTEBOOK_GROUP} "$@" && chmod g+rwxs "$@""#);
        let words = ["/bin/sh", "-c", &script, "sh"].map(Value::from);
        let command: Value = words.into_iter().chain(new.iter().map(|mount| mount["mountPath"].clone())).collect();
        let size = json!({ "cpu": "100m", "memory": "64Mi" });
        spec["initContainers"] = json!([{
            "name": "open-volumes",
            "image": work.image,
            "command": command,
            "volumeMounts": new,
            "resources": { "requests": size, "limits": size },
            "securityContext": { "runAsUser": 0 },
        }]);
    }
}

fn home_claim(notebook: &str) -> String {
    format!("{notebook}-home")
}

/// A container has 64 MB there, which no data loader gets by on. Without a size, the pod's memory is the limit.
fn give_shared_memory(pod: &mut Value, runtime: &Runtime) {
    let path = Runtime::SHARED_MEMORY_PATH;
    if runtime.shared_memory.is_none() && runtime.mounts.iter().all(|mount| mount.path != path) {
        let volume = json!({ "name": SHARED_MEMORY, "emptyDir": { "medium": "Memory" } });
        let mount = json!({ "name": SHARED_MEMORY, "mountPath": path });
        for (list, item) in [("/spec/volumes", volume), ("/spec/containers/0/volumeMounts", mount)] {
            json::list_at(pod, list).into_iter().for_each(|items| items.push(item.clone()));
        }
    }
}

fn set_in_container(pod: &mut Value, fields: Value) {
    json_patch::merge(&mut pod["spec"]["containers"][0], &fields);
}
