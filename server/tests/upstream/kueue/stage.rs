//! A control plane with Kueue's schemas, on which the test plays Kueue's part.

use serde_json::{Value, json};

use crate::{
    cluster_with, shared,
    support::{Cluster, eventually},
};

const KUEUE: &str = "kueue.x-k8s.io";
const LONG_AGO: &str = "2020-01-01T00:00:00Z";

pub struct Stage {
    pub cluster: Cluster,
    version: &'static str,
}

/// A Workload that gets its quota as soon as it is made.
pub struct Queued {
    pub count: u32,
    /// Merged into a template whose pod asks for one CPU.
    pub template: Value,
    pub flavor: &'static str,
    pub checks: Vec<Value>,
}

impl Queued {
    pub fn behind(checks: &[&str]) -> Self {
        let checks = checks.iter().map(|check| entry(check, "Pending")).collect();
        Self { count: 1, template: json!({}), flavor: "plain", checks }
    }
}

pub fn entry(check: &str, state: &str) -> Value {
    json!({ "name": check, "state": state, "message": "", "lastTransitionTime": LONG_AGO })
}

pub fn condition(kind: &str, status: &str) -> Value {
    json!({ "type": kind, "status": status, "reason": kind, "message": "", "lastTransitionTime": LONG_AGO })
}

impl Stage {
    /// With Berth's CRD, and without Kueue's so far.
    pub async fn start(version: &'static str) -> Self {
        let cluster = cluster_with(&[]).await;
        Self { cluster, version }
    }

    /// For `v1beta1` the same schemas are served under that name.
    pub async fn install_kueue(&self) {
        for file in std::fs::read_dir(shared("crds/kueue")).unwrap() {
            let definition = std::fs::read_to_string(file.unwrap().path()).unwrap().replace("v1beta2", self.version);
            self.cluster.kubectl(&["apply", "--server-side", "-f", "-"], &definition).await;
        }
        self.cluster.kubectl(&["wait", "--for", "condition=Established", "crd", "--all"], "").await;
        self.kueue("ResourceFlavor", "plain", json!({})).await;
    }

    pub async fn apply(&self, object: Value) {
        self.cluster.kubectl(&["apply", "-f", "-"], &object.to_string()).await;
    }

    pub async fn kueue(&self, kind: &str, name: &str, spec: Value) {
        let version = format!("{KUEUE}/{}", self.version);
        self.apply(json!({ "apiVersion": version, "kind": kind, "metadata": { "name": name }, "spec": spec })).await;
    }

    pub async fn rule(&self, name: &str, mut spec: Value) {
        spec["when"] = "Admission".into();
        let version = "berth.dev/v1alpha1";
        self.apply(
            json!({ "apiVersion": version, "kind": "PlacementRule", "metadata": { "name": name }, "spec": spec }),
        )
        .await;
    }

    /// A check that uses the rule of its own name.
    pub async fn check(&self, name: &str) {
        let parameters = json!({ "apiGroup": "berth.dev", "kind": "PlacementRule", "name": name });
        self.kueue(
            "AdmissionCheck",
            name,
            json!({ "controllerName": "berth.dev/placement", "parameters": parameters }),
        )
        .await;
    }

    /// Waits until a check's condition `Active` has this reason, and returns the condition.
    pub async fn activity(&self, check: &str, reason: &str) -> Value {
        eventually(&format!("check {check} says {reason}"), async || {
            let active = self.cluster.get(&format!("admissioncheck {check}")).await["status"]["conditions"][0].clone();
            (active["type"] == "Active" && active["reason"] == reason).then_some(active)
        })
        .await
    }

    pub async fn queue(&self, name: &str, Queued { count, template: own, flavor, checks }: Queued) {
        let container = json!({ "name": "main", "image": "none", "resources": { "requests": { "cpu": "1" } } });
        let mut template = own;
        template["spec"]["containers"] = json!([container]);
        // The garbage collector leaves alone what is owned by a kind that it does not know.
        let owner =
            json!({ "apiVersion": "example.com/v1", "kind": "Job", "name": name, "uid": name, "controller": true });
        self.apply(json!({
            "apiVersion": format!("{KUEUE}/{}", self.version),
            "kind": "Workload",
            "metadata": { "name": name, "ownerReferences": [owner] },
            "spec": { "queueName": "queue", "podSets": [{ "name": "main", "count": count, "template": template }] },
        }))
        .await;
        self.reserve(name, count, flavor, checks).await;
    }

    pub async fn reserve(&self, name: &str, count: u32, flavor: &str, checks: Vec<Value>) {
        let assignment = json!({ "name": "main", "count": count, "flavors": { "cpu": flavor } });
        let status = json!({
            "admission": { "clusterQueue": "shared", "podSetAssignments": [assignment] },
            "admissionChecks": checks,
            "conditions": [condition("QuotaReserved", "True")],
        });
        self.set_status(name, status).await;
    }

    pub async fn set_status(&self, name: &str, status: Value) {
        let patch = json!({ "status": status }).to_string();
        self.cluster
            .kubectl(&["patch", "workload", name, "--subresource=status", "--type=merge", "-p", &patch], "")
            .await;
    }

    /// Writes one check's entry by server-side apply, as Kueue's own check controllers do.
    pub async fn write_entry(&self, name: &str, entry: Value) {
        let object = json!({
            "apiVersion": format!("{KUEUE}/{}", self.version),
            "kind": "Workload",
            "metadata": { "name": name },
            "status": { "admissionChecks": [entry] },
        });
        let apply =
            ["apply", "--server-side", "--force-conflicts", "--field-manager=other", "--subresource=status", "-f", "-"];
        self.cluster.kubectl(&apply, &object.to_string()).await;
    }

    pub async fn entry_of(&self, name: &str, check: &str) -> Value {
        let workload = self.cluster.get(&format!("workload {name}")).await;
        let entries = workload["status"]["admissionChecks"].as_array().unwrap();
        entries.iter().find(|entry| entry["name"] == check).unwrap().clone()
    }

    /// A check's entry, once it is no longer `Pending`.
    pub async fn answer(&self, name: &str, check: &str) -> Value {
        eventually(&format!("{check} answers {name}"), async || {
            Some(self.entry_of(name, check).await).filter(|entry| entry["state"] != "Pending")
        })
        .await
    }

    /// How many writes of a status the API server has been sent by controllers, whether or not they changed anything.
    pub async fn status_writes(&self) -> u64 {
        let metrics = self.cluster.kubectl(&["get", "--raw", "/metrics"], "").await;
        let is_counted = |line: &&str| {
            ["apiserver_request_total{", "subresource=\"status\"", "verb=\"PUT\""]
                .iter()
                .all(|part| line.contains(part))
                && [KUEUE, "berth.dev"].iter().any(|group| line.contains(&format!("group=\"{group}\"")))
        };
        metrics.lines().filter(is_counted).map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
    }
}
