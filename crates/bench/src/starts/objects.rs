//! Jobs with times, and what Kueue keeps of them. Each time is in seconds from the same moment.

use berth_k8s::Kind;
use jiff::Timestamp;
use serde_json::{Value, json};

const GPU: &str = "nvidia.com/gpu";
const ORIGIN: i64 = 1_800_000_000;

pub struct Job {
    pub name: String,
    pub team: String,
    pub queue: Option<usize>,
    pub pods: usize,
    /// Of each pod.
    pub gpus: usize,
    pub limit: i64,
    /// When it was submitted.
    pub since: i64,
}

pub fn time_at(seconds: i64) -> Timestamp {
    Timestamp::from_second(ORIGIN + seconds).unwrap_or_default()
}

impl Job {
    pub fn waiting(&self) -> Vec<(Kind, Value)> {
        match self.queue {
            Some(_) => vec![self.stored(None), self.workload(Value::Null)],
            None => (0..self.pods).map(|index| self.pod(index, None)).chain([self.stored(Some(self.since))]).collect(),
        }
    }

    pub fn running(&self, start: i64, nodes: &[String]) -> Vec<(Kind, Value)> {
        let admitted = self.queue.map(|queue| {
            let flavors = json!({"cpu": "gpu", "memory": "gpu", GPU: "gpu"});
            let set = json!({"name": "main", "flavors": flavors, "resourceUsage": amounts(self.pods * self.gpus)});
            self.workload(json!({"admission": {"clusterQueue": format!("queue-{queue}"), "podSetAssignments": [set]}}))
        });
        let pods = nodes.iter().enumerate().map(|(index, node)| self.pod(index, Some((node, start))));
        pods.chain([self.stored(Some(start))]).chain(admitted).collect()
    }

    fn stored(&self, start: Option<i64>) -> (Kind, Value) {
        let metadata = json!({"name": self.name, "namespace": self.team, "creationTimestamp": time_at(self.since)});
        let spec = json!({"activeDeadlineSeconds": self.limit, "suspend": start.is_none()});
        (Kind::Job, json!({"metadata": metadata, "spec": spec, "status": {"startTime": start.map(time_at)}}))
    }

    fn owned(&self, name: &str) -> Value {
        let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": self.name, "controller": true});
        json!({"name": name, "namespace": self.team, "creationTimestamp": time_at(self.since), "ownerReferences": [owner]})
    }

    fn spec(&self) -> Value {
        json!({"containers": [{"name": "main", "image": "none", "resources": {"limits": amounts(self.gpus)}}]})
    }

    fn pod(&self, index: usize, seat: Option<(&String, i64)>) -> (Kind, Value) {
        let mut pod = json!({"metadata": self.owned(&format!("{}-{index}", self.name)), "spec": self.spec()});
        if let Some((node, start)) = seat {
            (pod["spec"]["nodeName"], pod["status"]) =
                (json!(node), json!({"phase": "Running", "startTime": time_at(start)}));
        }
        (Kind::Pod, pod)
    }

    fn workload(&self, status: Value) -> (Kind, Value) {
        let set = json!({"name": "main", "count": self.pods, "template": {"spec": self.spec()}});
        let spec = json!({"queueName": "main", "podSets": [set]});
        (Kind::Workload, json!({"metadata": self.owned(&self.name), "spec": spec, "status": status}))
    }
}

fn amounts(gpus: usize) -> Value {
    json!({"cpu": (gpus * 8).to_string(), "memory": format!("{}Gi", gpus * 64), GPU: gpus.to_string()})
}

pub fn node(name: &str) -> (Kind, Value) {
    let size = json!({"cpu": "96", "memory": "1Ti", "pods": "110", GPU: "8"});
    (Kind::Node, json!({"metadata": {"name": name, "labels": {"pool": "gpu"}}, "status": {"allocatable": size}}))
}

pub fn flavor() -> (Kind, Value) {
    (Kind::ResourceFlavor, json!({"metadata": {"name": "gpu"}, "spec": {"nodeLabels": {"pool": "gpu"}}}))
}

/// Both are numbers of GPUs.
pub fn queue(number: usize, strategy: &str, quota: usize, used: usize) -> (Kind, Value) {
    let listed = |gpus, field: &str| {
        let all = amounts(gpus);
        let lines = all.as_object().into_iter().flatten().map(|(name, amount)| json!({"name": name, field: amount}));
        json!([{"name": "gpu", "resources": lines.collect::<Value>()}])
    };
    let groups = json!([{"coveredResources": ["cpu", "memory", GPU], "flavors": listed(quota, "nominalQuota")}]);
    let spec =
        json!({"cohortName": "all", "namespaceSelector": {}, "queueingStrategy": strategy, "resourceGroups": groups});
    let status = json!({"flavorsReservation": listed(used, "total")});
    (Kind::ClusterQueue, json!({"metadata": {"name": format!("queue-{number}")}, "spec": spec, "status": status}))
}

pub fn local_queue(team: &str, queue: usize) -> (Kind, Value) {
    let spec = json!({"clusterQueue": format!("queue-{queue}")});
    (Kind::LocalQueue, json!({"metadata": {"name": "main", "namespace": team}, "spec": spec}))
}
