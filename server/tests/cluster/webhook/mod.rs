//! The admission webhook, as a real API server calls it.

mod callers;
mod owners;
mod people;
mod serving;
mod unreviewed;

use std::{path::PathBuf, process::Stdio};

use berth_sandbox::Contents;
use berth_workloads::policy::NODE_SELECTOR;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::support::{Cluster, Output, berth, eventually, run};

/// The sample's namespace that has opted in. Its policy is the pool `general`.
const TEAM: &str = "team-platform";

/// The sample, and a `berth serve` whose webhook is installed in it.
struct Hooked {
    cluster: Cluster,
    berth: Child,
    pages: String,
    webhook: String,
    /// The certificate and the key that Berth reads.
    files: [PathBuf; 2],
}

impl Hooked {
    async fn start() -> Self {
        Self::start_on(Cluster::start(Contents::Sample).await, &[]).await
    }

    async fn start_on(cluster: Cluster, variables: &[(&str, &str)]) -> Self {
        let files = ["tls.crt", "tls.key"].map(|name| cluster.dir.path().join(name));
        let serving = cluster.sandbox.serving_certificate().unwrap();
        std::fs::copy(serving.chain, &files[0]).unwrap();
        std::fs::copy(serving.key, &files[1]).unwrap();
        let mut command = berth();
        command.args(["serve", "--listen=127.0.0.1:0", "--webhook-listen=127.0.0.1:0"]).envs(variables.iter().copied());
        command.arg("--webhook-cert").arg(&files[0]).arg("--webhook-key").arg(&files[1]);
        command.arg("--kubeconfig").arg(cluster.sandbox.kubeconfig()).env("XDG_DATA_HOME", cluster.dir.path());
        let mut berth = command.env("BERTH_LOG", "berth=error").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(berth.stdout.as_mut().unwrap()).lines();
        let mut url = async || lines.next_line().await.unwrap().unwrap().rsplit(' ').next().unwrap().to_owned();
        let (pages, webhook) = (url().await, url().await);
        let hooked = Self { cluster, berth, pages, webhook, files };
        hooked.install("Ignore").await;
        hooked.until_pods_get(TEAM, "pool", json!("general")).await;
        hooked
    }

    /// With the certificate that is in Berth's file now.
    async fn install(&self, failure_policy: &str) {
        let mut command = berth();
        command.args(["webhook-config", "--url", &self.webhook, "--timeout=20", "--failure-policy", failure_policy]);
        command.arg("--kind=simulations.example.com");
        let printed = run(command.arg("--ca-bundle").arg(&self.files[0]), "").await;
        assert_eq!(printed.code, 0, "{}", printed.stderr);
        self.cluster.kubectl(&["apply", "-f", "-"], &printed.stdout).await;
    }

    /// Runs `kubectl` on an object, and lets it fail.
    async fn send(&self, arguments: &str, object: &Value) -> Output {
        let mut command = Command::new("kubectl");
        command.env("KUBECONFIG", self.cluster.sandbox.kubeconfig()).args(arguments.split(' '));
        run(command.args(["-f", "-", "-o", "json"]), &object.to_string()).await
    }

    async fn store(&self, arguments: &str, object: &Value) -> Value {
        let output = self.send(arguments, object).await;
        assert_eq!(output.code, 0, "kubectl {arguments}: {}", output.stderr);
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// Waits until the API server and Berth have both caught up, as a dry run shows.
    async fn until_pods_get(&self, namespace: &str, key: &str, value: Value) {
        eventually(&format!("pods in {namespace} get {key}={value}"), async || {
            let output = self.send(&format!("create --dry-run=server -n {namespace}"), &pod("probe", json!({}))).await;
            (serde_json::from_str::<Value>(&output.stdout).ok()?["spec"]["nodeSelector"][key] == value).then_some(())
        })
        .await;
    }

    async fn set_pool(&self, pool: &str) {
        let annotation = format!("{NODE_SELECTOR}={}", json!({ "pool": pool }));
        self.cluster.kubectl(&["annotate", "--overwrite", "namespace", TEAM, &annotation], "").await;
        self.until_pods_get(TEAM, "pool", json!(pool)).await;
    }

    /// The pool of the node of an app's one pod.
    async fn pool_of(&self, app: &str) -> Value {
        let pods = self.cluster.bound_pods(&format!("app={app}"), 1).await;
        let node = self.cluster.get(&format!("node {}", pods[0]["spec"]["nodeName"].as_str().unwrap())).await;
        node["metadata"]["labels"]["pool"].clone()
    }
}

/// `spec` is what it has besides a container.
fn pod(name: &str, mut spec: Value) -> Value {
    spec["containers"] = json!([{ "name": "main", "image": "simulated.invalid/app:1" }]);
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "labels": { "app": name } }, "spec": spec })
}

fn app(kind: &str, name: &str, spec: Value) -> Value {
    let template = json!({ "metadata": { "labels": { "app": name } }, "spec": pod(name, spec)["spec"] });
    let spec = json!({ "selector": { "matchLabels": { "app": name } }, "template": template });
    json!({ "apiVersion": "apps/v1", "kind": kind, "metadata": { "name": name }, "spec": spec })
}
