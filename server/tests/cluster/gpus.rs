//! Nodes and pods with GPUs, and a webhook that notes what it is sent.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, routing::post};
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::support::Cluster;

pub const POOL: &str = "tested";

/// A mock of Slack's, on loopback.
pub struct Slack {
    pub url: String,
    lines: Arc<Mutex<Vec<String>>>,
}

impl Slack {
    pub async fn start() -> Self {
        let lines = Arc::<Mutex<Vec<String>>>::default();
        let noted = lines.clone();
        let note = async move |Json(message): Json<Value>| {
            noted.lock().unwrap().extend(message["text"].as_str().unwrap().lines().map(str::to_owned));
        };
        Self { url: format!("{}/hook", listen(Router::new().route("/hook", post(note))).await), lines }
    }

    /// How many of the lines that it got hold these words.
    pub fn count(&self, words: &str) -> usize {
        self.lines.lock().unwrap().iter().filter(|line| line.contains(words)).count()
    }
}

/// Gives its URL.
pub async fn listen(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

pub async fn create(cluster: &Cluster, object: Value) {
    cluster.kubectl(&["create", "-f", "-"], &object.to_string()).await;
}

/// A node of eight H100, each of which costs 2 an hour.
pub async fn furnish(cluster: &Cluster) {
    let size = json!({ "cpu": "64", "memory": "64Gi", "pods": "110", "nvidia.com/gpu": "8" });
    let labels =
        json!({ "pool": POOL, "kubernetes.io/os": "linux", "nvidia.com/gpu.product": "NVIDIA-H100-80GB-HBM3" });
    let status =
        json!({ "capacity": size, "allocatable": size, "conditions": [{ "type": "Ready", "status": "True" }] });
    create(
        cluster,
        json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": POOL, "labels": labels }, "status": status }),
    )
    .await;
    let spec = json!({ "currency": "USD", "prices": [{ "pool": POOL, "gpu": 2 }] });
    create(
        cluster,
        json!({ "apiVersion": "berth.dev/v1alpha1", "kind": "PriceList", "metadata": { "name": "own" }, "spec": spec }),
    )
    .await;
}

pub fn pod_spec(gpus: u32) -> Value {
    let container =
        json!({ "name": "main", "image": "app", "resources": { "limits": { "cpu": "1", "nvidia.com/gpu": gpus } } });
    json!({ "restartPolicy": "Never", "nodeSelector": { "pool": POOL }, "containers": [container] })
}

/// For a cluster without a scheduler or a kubelet. Without a time it waits. Gives the moment when it was made.
pub async fn run_pod(cluster: &Cluster, name: &str, gpus: u32, since: Option<Timestamp>) -> Timestamp {
    let mut pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name }, "spec": pod_spec(gpus) });
    pod["spec"]["nodeName"] = since.map(|_| POOL).into();
    let (pods, pod) = (pods(cluster).await, serde_json::from_value(pod).unwrap());
    pods.create(&Default::default(), &pod).await.unwrap();
    let made = Timestamp::now();
    if let Some(since) = since {
        let status = json!({ "status": { "phase": "Running", "startTime": format!("{since:.0}") } });
        pods.patch_status(name, &Default::default(), &kube::api::Patch::Merge(status)).await.unwrap();
    }
    made
}

/// Gives the moment when it was gone.
pub async fn end_pod(cluster: &Cluster, name: &str) -> Timestamp {
    pods(cluster).await.delete(name, &kube::api::DeleteParams::default().grace_period(0)).await.unwrap();
    Timestamp::now()
}

/// Unlike `kubectl`, it takes no time to end after a write.
async fn pods(cluster: &Cluster) -> kube::Api<kube::api::DynamicObject> {
    let kubeconfig = kube::config::Kubeconfig::read_from(cluster.sandbox.kubeconfig()).unwrap();
    let config = kube::Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await.unwrap();
    let resource = kube::api::ApiResource::from_gvk(&kube::api::GroupVersionKind::gvk("", "v1", "Pod"));
    kube::Api::namespaced_with(config.try_into().unwrap(), "default", &resource)
}
