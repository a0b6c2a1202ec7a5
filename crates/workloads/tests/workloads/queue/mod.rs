//! What Kueue would decide.

mod configuration;
mod flavors;
mod order;
mod pages;
mod preemption;
mod quota;
mod topology;

use std::collections::BTreeMap;

use berth_model::forecast::Forecast;
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::fixtures::{cluster, job, rendered_in, yaml};

/// The flavor `a` on the node `a`, and queues that have quota of its CPUs.
#[derive(Default)]
struct Kueue {
    /// Each with its name.
    queues: Vec<(String, Value)>,
    workloads: Vec<Value>,
    others: Vec<String>,
}

impl Kueue {
    /// A ClusterQueue with a LocalQueue of the same name. `quota` is a number, and then more fields.
    fn queue(mut self, name: &str, quota: &str, spec: &str) -> Self {
        let flavors = format!("[{{name: a, resources: [{{name: cpu, nominalQuota: {quota}}}]}}]");
        let groups = format!("resourceGroups: [{{coveredResources: [cpu], flavors: {flavors}}}]");
        self.queues.push((name.to_owned(), yaml(&format!("{{namespaceSelector: {{}}, {groups}, {spec}}}"))));
        self.with(&format!(
            "{{kind: LocalQueue, metadata: {{name: {name}, namespace: team}}, spec: {{clusterQueue: {name}}}}}"
        ))
    }

    fn with(mut self, object: &str) -> Self {
        self.others.push(object.to_owned());
        self
    }

    /// Each is newer than those before it.
    fn waiting(mut self, name: &str, queue: &str, cpu: u32, priority: i32) -> Self {
        let template =
            yaml(&format!("spec: {{containers: [{{name: main, resources: {{requests: {{cpu: {cpu}}}}}}}]}}"));
        self.workloads.push(json!({
            "kind": "Workload",
            "metadata": {
                "name": format!("job-{name}"), "namespace": "team",
                "creationTimestamp": format!("2026-01-01T00:00:{:02}Z", self.workloads.len()),
                "ownerReferences": [{"apiVersion": "batch/v1", "kind": "Job", "name": name, "controller": true}],
            },
            "spec": {"queueName": queue, "priority": priority, "podSets": [{"name": "main", "count": 1, "template": template}]},
        }));
        self
    }

    fn running(self, name: &str, queue: &str, cpu: u32, priority: i32) -> Self {
        let mut kueue = self.waiting(name, queue, cpu, priority);
        let workload = kueue.workloads.last_mut().unwrap();
        let set = json!({"name": "main", "count": 1, "flavors": {"cpu": "a"}, "resourceUsage": {"cpu": cpu}});
        let since = workload["metadata"]["creationTimestamp"].clone();
        workload["status"] = json!({
            "admission": {"clusterQueue": queue, "podSetAssignments": [set]},
            "conditions": [{"type": "QuotaReserved", "status": "True", "lastTransitionTime": since}],
        });
        kueue
    }

    /// Gives the last workload its seat.
    fn on(mut self, host: &str) -> Self {
        let values = json!([{"individual": {"prefix": &host[..1], "roots": [&host[1..]]}}]);
        let slices = json!([{"domainCount": 1, "podCounts": {"universal": 1}, "valuesPerLevel": values}]);
        self.workloads.last_mut().unwrap()["status"]["admission"]["podSetAssignments"][0]["topologyAssignment"] =
            json!({"levels": ["kubernetes.io/hostname"], "slices": slices});
        self
    }

    fn snapshot(&self) -> Snapshot {
        let mut used = BTreeMap::<_, u64>::new();
        for admission in self.workloads.iter().map(|workload| &workload["status"]["admission"]) {
            let cpu = admission["podSetAssignments"][0]["resourceUsage"]["cpu"].as_u64();
            *used.entry(admission["clusterQueue"].as_str()).or_default() += cpu.unwrap_or_default();
        }
        let queues = self.queues.iter().map(|(name, spec)| {
            let resources = json!([{"name": "cpu", "total": used.get(&Some(name.as_str())).unwrap_or(&0)}]);
            let status = json!({"flavorsReservation": [{"name": "a", "resources": resources}]});
            json!({"kind": "ClusterQueue", "metadata": {"name": name}, "spec": spec, "status": status})
        });
        let objects = queues.chain(self.workloads.clone()).map(|object| object.to_string()).collect_vec();
        let given = [
            "{kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {pool: a}}}",
            "{kind: WorkloadPriorityClass, metadata: {name: high}, value: 100}",
        ];
        cluster(&given.into_iter().chain(objects.iter().chain(&self.others).map(String::as_str)).collect_vec())
    }

    fn configured(self, configuration: &str) -> Self {
        let metadata = json!({"name": "kueue-manager-config", "namespace": "kueue-system"});
        let data = json!({"controller_manager_config.yaml": configuration});
        self.with(&json!({"kind": "ConfigMap", "metadata": metadata, "data": data}).to_string())
    }

    fn forecast(&self, manifest: Value) -> Forecast {
        let snapshot = self.snapshot();
        let mut forecast = rendered_in("team", manifest, &snapshot).forecast(&snapshot, Detail::Names);
        forecast.victims.reveal(|_| true);
        forecast
    }

    /// The verdict on quota, and the victims.
    fn outcome(&self, manifest: Value) -> String {
        let forecast = json!(self.forecast(manifest));
        let victims = forecast["victims"].as_array().into_iter().flatten().map(|one| one["name"].as_str().unwrap());
        std::iter::once(forecast["queue"]["quota"]["verdict"].as_str().unwrap_or("unqueued"))
            .chain(victims.sorted())
            .join(" ")
    }
}

/// A Job of one-CPU pods in the queue `q`.
fn queued(pods: u32) -> Value {
    job("kueue.x-k8s.io/queue-name: q", pods, "")
}

fn urgent(pods: u32) -> Value {
    marked(queued(pods), "/metadata", "labels", "priority-class: high")
}

/// With more of Kueue's labels or annotations, each without its prefix.
fn marked(mut manifest: Value, at: &str, field: &str, marks: &str) -> Value {
    let (parent, last) = at.rsplit_once('/').unwrap();
    let own = &mut manifest.pointer_mut(parent).unwrap()[last][field];
    for (key, value) in yaml(&format!("{{{marks}}}")).as_object().unwrap() {
        own[format!("kueue.x-k8s.io/{key}")] = value.as_str().map_or_else(|| value.to_string(), str::to_owned).into();
    }
    manifest
}

fn causes(forecast: &Forecast) -> String {
    forecast.causes().join(" ")
}
