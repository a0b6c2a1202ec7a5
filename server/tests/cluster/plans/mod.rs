//! Every write is a plan: nothing is destroyed unseen, and valid work is not refused.

mod consent;
mod controllers;
mod replacing;
mod scaling;
mod settings;
mod valid_work;

use berth_sandbox::Contents;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Cluster, Output, Reply, Server, berth, eventually, run, send};

const DEFAULT: &str = "/api/v1/namespaces/default";

/// Berth on a control plane with one node of 10 CPU, in the pool `spot`.
struct Stage {
    cluster: Cluster,
    server: Server,
}

impl Stage {
    async fn start() -> Self {
        Self::start_with(Contents::Empty).await
    }

    async fn start_with(contents: Contents) -> Self {
        let cluster = Cluster::start(contents).await;
        let labels = json!({ "kubernetes.io/os": "linux", "kubernetes.io/hostname": "only", "pool": "spot" });
        let room = json!({ "cpu": "10", "memory": "64Gi", "pods": "99" });
        let status = json!({ "allocatable": room, "capacity": room });
        let node = json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "only", "labels": labels }, "status": status });
        cluster.kubectl(&["create", "-f", "-"], &node.to_string()).await;
        let stage = Self { server: cluster.serve().await, cluster };
        eventually("Berth is ready", async || (stage.server.get("/readyz").await.status == 200).then_some(())).await;
        stage
    }

    async fn apply(&self, objects: &[Value]) {
        self.cluster.kubectl(&["apply", "-f", "-"], &list(objects).to_string()).await;
    }

    /// Writes a merge patch as another controller would.
    async fn patch_as(&self, manager: &str, object: &str, patch: Value) {
        let patch = patch.to_string();
        self.cluster.kubectl(&["patch", object, "--type=merge", "--field-manager", manager, "-p", &patch], "").await;
    }

    async fn submit(&self, query: &str, objects: &[Value]) -> Reply {
        self.server.post(&format!("{DEFAULT}/workloads?{query}"), &list(objects)).await
    }

    async fn post(&self, route: &str) -> Reply {
        self.server.post(&format!("{DEFAULT}/{route}"), &Value::Null).await
    }

    async fn command(&self, flags: &[&str], objects: &[Value]) -> Output {
        let mut command = berth();
        command.env("KUBECONFIG", self.cluster.sandbox.kubeconfig()).env("XDG_DATA_HOME", self.cluster.dir.path());
        run(command.args(["submit", "-f", "-"]).args(flags), &list(objects).to_string()).await
    }

    /// Presses a button on a page of the namespace, and gives the page that comes of it.
    async fn press(&self, page: &str, inputs: &[(&str, &str)]) -> String {
        let reply = send(self.server.request(Method::POST, &format!("/ns/default/{page}")).form(inputs)).await;
        reply.body.as_str().unwrap().replace("<!>", "")
    }

    /// The same for a button that calls a server function, with the digest of a plan if it confirms one.
    async fn call(&self, page: &str, call: &str, review: Option<&str>) -> String {
        let plan = review.map(|review| format!("&plan={}", digest_on(review))).unwrap_or_default();
        self.press(page, &[("call", &format!("{call}&namespace=default{plan}"))]).await
    }

    async fn uid(&self, object: &str) -> Value {
        self.cluster.get(object).await["metadata"]["uid"].take()
    }

    /// Ends a Job's one pod well, as a kubelet would.
    async fn finish(&self, job: &str) {
        self.runs(&format!("Job/{job}"), 1).await;
        let pod = self.cluster.run(&format!("get pods -l job-name={job} -o name")).await;
        let status = r#"{"status":{"phase":"Succeeded"}}"#;
        self.cluster.run(&format!("patch {} --subresource=status --type=merge -p {status}", pod.trim())).await;
        self.cluster.run(&format!("wait job/{job} --for=condition=Complete --timeout=60s")).await;
    }

    /// Waits until Berth has seen this many of a workload's pods run.
    async fn runs(&self, workload: &str, count: u64) {
        eventually(&format!("{workload} runs {count} pods"), async || {
            let sets = self.server.get(&format!("{DEFAULT}/workloads/{workload}")).await.body["podSets"].take();
            let running = sets.as_array()?.iter().filter_map(|set| set["running"].as_u64());
            (running.sum::<u64>() == count).then_some(())
        })
        .await;
    }
}

fn list(objects: &[Value]) -> Value {
    json!({ "apiVersion": "v1", "kind": "List", "items": objects })
}

fn object(api_version: &str, kind: &str, name: &str, rest: Value) -> Value {
    with(json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name } }), rest)
}

/// After a JSON merge patch.
fn with(mut object: Value, patch: Value) -> Value {
    json_patch::merge(&mut object, &patch);
    object
}

/// A pod template of one CPU.
fn template(name: &str, image: &str) -> Value {
    let container = json!({ "name": "main", "image": image, "resources": { "requests": { "cpu": "1" } } });
    json!({ "metadata": { "labels": { "app": name } }, "spec": { "containers": [container] } })
}

fn job(name: &str, image: &str) -> Value {
    let template = with(template(name, image), json!({ "spec": { "restartPolicy": "Never" } }));
    object("batch/v1", "Job", name, json!({ "spec": { "template": template } }))
}

fn replicated(kind: &str, name: &str) -> Value {
    let spec =
        json!({ "replicas": 1, "selector": { "matchLabels": { "app": name } }, "template": template(name, "v1") });
    object("apps/v1", kind, name, json!({ "spec": spec }))
}

fn ray_cluster(name: &str, replicas: u32) -> Value {
    let group = json!({
        "groupName": "workers", "replicas": replicas, "minReplicas": 1, "maxReplicas": 4, "template": template(name, "v1"),
    });
    let spec = json!({ "headGroupSpec": { "template": template(name, "v1") }, "workerGroupSpecs": [group] });
    object("ray.io/v1", "RayCluster", name, json!({ "spec": spec }))
}

fn claim_spec(size: &str) -> Value {
    json!({ "accessModes": ["ReadWriteOnce"], "storageClassName": "local", "resources": { "requests": { "storage": size } } })
}

/// The class `local`, and volumes of it.
fn disks(count: usize, mode: &str) -> Vec<Value> {
    let class = json!({ "provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer" });
    let disks = (0..count).map(|index| {
        let spec = json!({
            "capacity": { "storage": "50Gi" }, "accessModes": ["ReadWriteOnce"], "storageClassName": "local",
            "volumeMode": mode, "hostPath": { "path": format!("/disks/{index}") },
        });
        object("v1", "PersistentVolume", &format!("disk-{index}"), json!({ "spec": spec }))
    });
    disks.chain([object("storage.k8s.io/v1", "StorageClass", "local", class)]).collect()
}

/// The queue `main`, with 4 CPU of a flavor that selects the node.
fn queue() -> [Value; 3] {
    let kueue = |kind, name, spec| object("kueue.x-k8s.io/v1beta2", kind, name, json!({ "spec": spec }));
    let quotas = json!([{ "name": "cpu", "nominalQuota": "4" }]);
    let group = json!({ "coveredResources": ["cpu"], "flavors": [{ "name": "spot", "resources": quotas }] });
    let tolerations = json!([{ "key": "spot", "operator": "Exists" }]);
    [
        kueue("ResourceFlavor", "spot", json!({ "nodeLabels": { "pool": "spot" }, "tolerations": tolerations })),
        kueue("ClusterQueue", "shared", json!({ "namespaceSelector": {}, "resourceGroups": [group] })),
        kueue("LocalQueue", "main", json!({ "clusterQueue": "shared" })),
    ]
}

fn queued(workload: Value) -> Value {
    let metadata = json!({ "labels": { "kueue.x-k8s.io/queue-name": "main" } });
    with(workload, json!({ "metadata": metadata, "spec": { "suspend": true } }))
}

/// The codes of what follows from a step.
fn follows(step: &Value) -> Vec<&str> {
    step["consequences"].as_array().unwrap().iter().map(|one| one["code"].as_str().unwrap()).collect()
}

/// The digest that a page's review would send.
#[track_caller]
fn digest_on(page: &str) -> &str {
    let (_, rest) = page.split_once(r#"value="confirm:"#).or(page.split_once("&amp;plan=")).unwrap();
    rest.split('"').next().unwrap()
}

#[track_caller]
fn says(output: &Output, code: i32, words: &[&str]) {
    let text = format!("{}{}", output.stdout, output.stderr);
    assert!(output.code == code && words.iter().all(|word| text.contains(word)), "{}: {text}", output.code);
}
