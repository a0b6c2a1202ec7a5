//! The answers of the real API server and scheduler.

mod binding;
mod controlled;
mod daemons;
mod devices;
mod extender;

use std::time::{Duration, Instant};

use berth_sandbox::{Contents, Sandbox, Tuning};
pub use controlled::Observed;
pub use extender::OFFERED;
use futures::future::join_all;
use itertools::Itertools;
use kube::{
    Api,
    api::{ApiResource, DeleteParams, DynamicObject, ListParams, Patch, PatchParams, PostParams, TypeMeta},
};
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

use crate::generate::Scenario;

pub struct Truth {
    sandbox: Sandbox,
    /// The 34 of Kubernetes 1.34.
    minor: u32,
    _dir: TempDir,
}

impl Truth {
    /// The configuration of a scheduler that evicts no one. Preemption is a postFilter plugin.
    pub fn peaceful() -> Value {
        json!({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"qps": 1000, "burst": 1000},
            "profiles": [{"plugins": {"postFilter": {"disabled": [{"name": "*"}]}}}],
        })
    }

    /// A cluster that stays as it is while pods are judged: nothing binds claims, counts quotas or evicts.
    pub async fn start() -> Self {
        Self::start_with(Self::still().await).await
    }

    async fn still() -> Tuning {
        let mut config = Self::peaceful();
        config["extenders"] = json!([extender::start().await]);
        Tuning { scheduler_config: Some(config), controller_manager: false, ..Tuning::default() }
    }

    /// A whole control plane, whose controllers are not held back.
    pub async fn with_controllers() -> Self {
        Self::start_with(Tuning {
            scheduler_config: Some(
                json!({"clientConnection": {"qps": 1000, "burst": 1000}, "podMaxBackoffSeconds": 1}),
            ),
            controller_manager_flags: [
                "--kube-api-qps=1000",
                "--kube-api-burst=1000",
                "--pvclaimbinder-sync-period=2s",
            ]
            .map(Into::into)
            .into(),
            ..Tuning::default()
        })
        .await
    }

    async fn start_with(mut tuning: Tuning) -> Self {
        // Its finalizers would keep claims and volumes from going at once.
        tuning.api_server_flags.push("--disable-admission-plugins=StorageObjectInUseProtection".into());
        let tuning = Tuning { etcd_flags: vec!["--unsafe-no-fsync".into()], autoscaler: false, kueue: false, ..tuning };
        let dir = tempfile::tempdir().unwrap();
        let sandbox = Sandbox::start_with(dir.path(), Contents::Empty, tuning).await.unwrap();
        let minor = sandbox.client().apiserver_version().await.unwrap().minor.trim_end_matches('+').parse().unwrap();
        Self { sandbox, minor, _dir: dir }
    }

    pub fn facts(&self) -> Value {
        json!({
            "apiVersion": "berth.dev/v1alpha1", "kind": "ClusterFacts", "metadata": {"name": "cluster"},
            "kubernetesVersion": format!("1.{}", self.minor),
        })
    }

    /// The scenario without what no cluster of this release would hold.
    pub fn within_reach(&self, mut scenario: Scenario) -> Scenario {
        // It stores the status of a resize, but no kubelet writes one, and the scheduler does not read it.
        let statuses = scenario.objects.iter_mut().filter_map(|object| object.get_mut("status")?.as_object_mut());
        for status in statuses.filter(|_| self.minor < 33) {
            status.remove("containerStatuses");
        }
        scenario
    }

    /// Whether the scheduler's message leaves out the nodes that the pod's `matchFields` rule out before any filter.
    pub fn hides_unnamed_nodes(&self, pod: &Value) -> bool {
        let required = &pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
        let terms = required["nodeSelectorTerms"].as_array();
        self.minor < 32 && terms.is_some_and(|terms| terms.iter().all(|term| term["matchFields"].is_array()))
    }

    /// Creates the objects, and returns them as they are stored.
    pub async fn create(&self, objects: &[Value]) -> Vec<Value> {
        let mut stored = Vec::new();
        let stage = |object: &Value| [object["kind"].clone(), object["status"]["phase"].clone()];
        for batch in objects.chunk_by(|one, next| stage(one) == stage(next)) {
            stored.extend(join_all(batch.iter().map(|object| self.create_one(object))).await);
        }
        stored
    }

    /// An object with a finalizer is left terminating.
    async fn create_one(&self, object: &Value) -> Value {
        let (api, name) = (self.api(object), name(object));
        let mut stored = self.post(object, false).await.unwrap_or_else(|error| panic!("{error}: {object}"));
        // Only a node's status is kept when it is created.
        if object["status"].is_object() && object["kind"] != "Node" {
            let status = Patch::Merge(json!({"status": object["status"]}));
            stored = json!(api.patch_status(name, &PatchParams::default(), &status).await.unwrap());
        }
        if object["metadata"]["finalizers"].is_array() {
            stored = json!(api.delete(name, &DeleteParams::default()).await.unwrap().unwrap_left());
        }
        stored
    }

    /// Deletes all that would bear on another scenario. Its namespaces stay, with no pods.
    pub async fn clear(&self, objects: &[Value]) {
        for held in objects.iter().filter(|object| object["metadata"]["finalizers"].is_array()) {
            let release = Patch::Merge(json!({"metadata": {"finalizers": null}}));
            self.api(held).patch(name(held), &PatchParams::default(), &release).await.unwrap();
        }
        let is_shared = |object: &&Value| object["kind"] != "Namespace" && object["metadata"]["namespace"].is_null();
        self.delete_kinds(objects.iter().filter(|object| object["kind"] == "Pod" || is_shared(object))).await;
    }

    /// Deletes every object that has the kind and the namespace of one of these.
    pub async fn delete_kinds(&self, objects: impl Iterator<Item = &Value>) {
        let delete = async |like| {
            let (now, all) = (DeleteParams::default().grace_period(0), ListParams::default());
            self.api(like).delete_collection(&now, &all).await.unwrap();
        };
        join_all(objects.unique_by(|&object| (&object["kind"], &object["metadata"]["namespace"])).map(delete)).await;
    }

    /// Why the API server refuses the pod, if it does.
    pub async fn refusal(&self, pod: &Value) -> Option<String> {
        self.post(pod, true).await.err()
    }

    /// The message of the `PodScheduled` condition that the pod gets as a probe.
    pub async fn probe(&self, pod: &Value) -> String {
        let mut probe = pod.clone();
        probe["metadata"]["annotations"] = json!({extender::PROBE: "true"});
        // Admission may still know a quota that was just deleted.
        poll("the probe is admitted", async || self.post(&probe, false).await).await;
        let pods = self.api(pod);
        let message = poll("the probe is judged", async || {
            let stored = json!(pods.get(name(pod)).await.unwrap());
            why_waiting(&stored).map(str::to_owned).ok_or_else(|| stored.to_string())
        })
        .await;
        pods.delete(name(pod), &DeleteParams::default()).await.unwrap();
        message
    }

    async fn post(&self, object: &Value, dry_run: bool) -> Result<Value, String> {
        let options = PostParams { dry_run, ..PostParams::default() };
        match self.api(object).create(&options, &from_value(object.clone()).unwrap()).await {
            Ok(stored) => Ok(json!(stored)),
            Err(kube::Error::Api(status)) if matches!(status.code, 403 | 409 | 422) => Err(status.message),
            Err(error) => panic!("{error}: {object}"),
        }
    }

    /// The collection that holds objects like this one.
    fn api(&self, like: &Value) -> Api<DynamicObject> {
        let types = TypeMeta { api_version: text(&like["apiVersion"]).into(), kind: text(&like["kind"]).into() };
        let resource = ApiResource::from_gvk(&types.try_into().unwrap());
        match like["metadata"]["namespace"].as_str() {
            Some(namespace) => Api::namespaced_with(self.sandbox.client(), namespace, &resource),
            None => Api::all_with(self.sandbox.client(), &resource),
        }
    }
}

pub fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn why_waiting(pod: &Value) -> Option<&str> {
    let conditions = pod["status"]["conditions"].as_array()?;
    conditions.iter().find(|it| it["type"] == "PodScheduled" && it["status"] == "False")?["message"].as_str()
}

/// Asks until there is an answer, at first in quick succession. The limit only keeps a broken test from hanging.
async fn poll<T>(what: &str, ask: impl AsyncFn() -> Result<T, String>) -> T {
    let started = Instant::now();
    loop {
        match ask().await {
            Ok(answer) => return answer,
            Err(state) => assert!(started.elapsed().as_secs() < 90, "gave up waiting until {what}: {state}"),
        }
        tokio::time::sleep(Duration::from_millis(25) + started.elapsed() / 2).await;
    }
}
