//! A few nodes that one namespace has to itself, and the versions of a workload that are applied there in turn.

use serde_json::{Value, json};

use super::{
    dice::{chance, maybe, pick, pruned, several},
    nodes::{HOST, ZONE},
};

const CLASSES: [(&str, i32); 3] = [("low", -5), ("middle", 10), ("high", 100)];
const LOCAL: &str = "local";

pub struct Story {
    /// Its namespace, and the value of the label `story` on its nodes and volumes.
    pub name: String,
    /// In the order in which they can be created, after the namespace.
    pub objects: Vec<Value>,
    pub quota: Option<Value>,
    pub versions: Vec<Value>,
}

/// What all stories share.
pub fn classes() -> Vec<Value> {
    let class = |(name, value)| json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}, "value": value});
    let local = json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": "kubernetes.io/no-provisioner",
        "metadata": {"name": LOCAL, "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
        "volumeBindingMode": "WaitForFirstConsumer",
    });
    CLASSES.map(class).into_iter().chain([local]).collect()
}

impl Story {
    pub fn new(seed: u64) -> Self {
        fastrand::seed(seed);
        let name = format!("story-{seed}");
        let mut story = Self { name, objects: Vec::new(), quota: None, versions: Vec::new() };
        let mut free = several(2..=4, |_| pick(&[2, 3, 4, 6, 8]));
        story.objects.extend(free.iter().enumerate().map(|(number, cpu)| story.node(number, *cpu)).collect::<Vec<_>>());
        for number in 0..fastrand::usize(..12) {
            let (node, cpu) = (fastrand::usize(..free.len()), pick(&[1, 1, 2, 3]));
            if free[node] >= cpu {
                free[node] -= cpu;
                story.objects.push(story.resident(number, node, cpu));
            }
        }
        let hard = match fastrand::u32(..10) {
            0..3 => story.rollout(),
            3..6 => story.urgent(),
            6..8 => story.job(),
            _ => story.stateful_set(free.len()),
        };
        story.quota = chance(25).then(|| story.object("v1", "ResourceQuota", "quota", json!({"hard": hard})));
        story.objects = story.objects.into_iter().map(pruned).collect();
        story.versions = story.versions.into_iter().map(pruned).collect();
        story
    }

    /// Each of these gives the lines of a quota that might stand in its way.
    fn rollout(&mut self) -> Value {
        let (replicas, cpu) = (fastrand::u32(1..=4), pick(&[1, 1, 2]));
        let strategy = pick(&[
            json!({}),
            json!({}),
            json!({"type": "Recreate"}),
            json!({"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}),
            json!({"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}),
        ]);
        let affinity =
            maybe(25, || json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term(HOST)]}}));
        let second =
            if chance(20) { (replicas + 1, "first", cpu) } else { (replicas, "second", pick(&[cpu, cpu, 2, 3])) };
        for (replicas, image, cpu) in [(replicas, "first", cpu), second] {
            let mut spec = self.replicated(replicas, image, cpu);
            (spec["strategy"], spec["template"]["spec"]["affinity"]) = (strategy.clone(), affinity.clone());
            spec["template"]["spec"]["priorityClassName"] = "low".into();
            self.versions.push(self.object("apps/v1", "Deployment", "work", spec));
        }
        json!({"requests.cpu": fastrand::u32(4..14)})
    }

    fn urgent(&mut self) -> Value {
        let mut spec = self.replicated(pick(&[1, 1, 1, 2, 3]), "first", pick(&[1, 2, 3, 3, 4, 6]));
        let zone = || json!({"matchExpressions": [{"key": ZONE, "operator": "In", "values": [pick(&["a", "b"])]}]});
        let preferred = |term: Value| json!({"preferredDuringSchedulingIgnoredDuringExecution": [term]});
        let pod = &mut spec["template"]["spec"];
        pod["priorityClassName"] = maybe(90, || pick(&["low", "middle", "high", "high"]));
        pod["affinity"] = json!({
            "nodeAffinity": maybe(25, || preferred(json!({"weight": 10, "preference": zone()}))),
            "podAntiAffinity": maybe(20, || preferred(json!({"weight": 50, "podAffinityTerm": term(ZONE)}))),
        });
        self.versions.push(self.object("apps/v1", "Deployment", "work", spec));
        json!({"pods": fastrand::u32(3..10)})
    }

    fn job(&mut self) -> Value {
        let (pods, mut template) = (fastrand::u32(1..=6), self.template("first", pick(&[1, 2, 3, 4])));
        (template["spec"]["restartPolicy"], template["spec"]["priorityClassName"]) = ("Never".into(), "low".into());
        let spec = json!({"parallelism": pods, "completions": pods, "template": template});
        self.versions.push(self.object("batch/v1", "Job", "work", spec));
        json!({"requests.cpu": fastrand::u32(4..14)})
    }

    fn stateful_set(&mut self, nodes: usize) -> Value {
        for number in 0..fastrand::usize(1..=5) {
            let host = json!({"key": HOST, "operator": "In", "values": [self.node_name(fastrand::usize(..nodes))]});
            let spec = json!({
                "storageClassName": LOCAL, "accessModes": ["ReadWriteOnce"], "capacity": {"storage": pick(&["1Gi", "2Gi", "2Gi"])},
                "local": {"path": "/data"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [host]}]}},
            });
            let metadata = json!({"name": format!("{}-{number}", self.name), "labels": {"story": self.name}});
            self.objects
                .push(json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": metadata, "spec": spec}));
        }
        let size = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": pick(&["1Gi", "1Gi", "2Gi"])}}});
        let replicas = fastrand::u32(1..=3);
        let second = if chance(40) { (replicas + 1, "first", 1) } else { (replicas, "second", pick(&[1, 2, 3])) };
        for (replicas, image, cpu) in [(replicas, "first", 1), second] {
            let mut spec = self.replicated(replicas, image, cpu);
            spec["template"]["spec"]["priorityClassName"] = "low".into();
            spec["volumeClaimTemplates"] = json!([{"metadata": {"name": "data"}, "spec": size}]);
            spec["serviceName"] = "work".into();
            self.versions.push(self.object("apps/v1", "StatefulSet", "work", spec));
        }
        json!({"requests.storage": pick(&["2Gi", "3Gi", "4Gi"])})
    }

    fn node_name(&self, number: usize) -> String {
        format!("{}-{number}", self.name)
    }

    fn node(&self, number: usize, cpu: u32) -> Value {
        let name = self.node_name(number);
        let size = json!({"cpu": cpu, "memory": format!("{}Gi", fastrand::u32(8..=32)), "pods": 110});
        json!({
            "apiVersion": "v1", "kind": "Node",
            "metadata": {"name": name, "labels": {"story": self.name, HOST: name, ZONE: pick(&["a", "b"])}},
            "status": {"capacity": size, "allocatable": size},
        })
    }

    fn resident(&self, number: usize, node: usize, cpu: u32) -> Value {
        let mut spec = self.template("resident", cpu)["spec"].take();
        (spec["nodeName"], spec["priorityClassName"]) = (self.node_name(node).into(), maybe(75, || pick(&CLASSES).0));
        let mut pod = self.object("v1", "Pod", &format!("resident-{number}"), spec);
        pod["status"] = json!({"phase": "Running", "startTime": format!("2026-01-01T00:00:{number:02}Z")});
        pod
    }

    fn replicated(&self, replicas: u32, image: &str, cpu: u32) -> Value {
        json!({"replicas": replicas, "selector": {"matchLabels": {"app": "work"}}, "template": self.template(image, cpu)})
    }

    fn template(&self, image: &str, cpu: u32) -> Value {
        let container =
            json!({"name": "main", "image": image, "resources": {"requests": {"cpu": cpu, "memory": "1Gi"}}});
        json!({
            "metadata": {"labels": {"app": "work"}},
            "spec": {
                "nodeSelector": {"story": self.name}, "containers": [container], "terminationGracePeriodSeconds": 0,
                // No controller looks after the nodes, so they keep the taint that they are made with.
                "tolerations": [{"key": "node.kubernetes.io/not-ready", "operator": "Exists"}],
            },
        })
    }

    fn object(&self, version: &str, kind: &str, name: &str, spec: Value) -> Value {
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": self.name}, "spec": spec})
    }
}

fn term(topology: &str) -> Value {
    json!({"topologyKey": topology, "labelSelector": {"matchLabels": {"app": "work"}}})
}
