//! What runs on the fleet, and the pods that it consists of.

use berth_k8s::Kind;
use serde_json::{Value, json};

use super::{EPOCH, HOSTNAME, Node, Pool, Size, ZONE, object};
use crate::dice::Dice;

pub const APP: &str = "app.kubernetes.io/name";
pub const COMPONENT: &str = "app.kubernetes.io/component";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Controller {
    Deployment,
    StatefulSet,
    Job,
    DaemonSet,
}

pub struct Workload {
    pub namespace: String,
    pub app: String,
    pub controller: Controller,
    /// `None` for a DaemonSet.
    pub pool: Option<&'static Pool>,
    pub size: Size,
    pub host_port: Option<u16>,
    /// Whether it has a required anti-affinity to itself, by node.
    pub keeps_apart: bool,
    pub spreads: bool,
    has_volumes: bool,
    has_sidecar: bool,
    component: &'static str,
    revision: String,
    /// The position of each pod's node.
    pub seats: Vec<usize>,
}

/// What tells a pod from the others of its workload.
pub struct Replica {
    pub name: String,
    pub node: String,
    pub labels: Vec<(&'static str, String)>,
    claim: Option<String>,
}

const SIDECAR: Size = Size { millicpus: 50, mebibytes: 64, gpus: 0 };

impl Workload {
    pub fn new(namespace: String, app: String, pool: &'static Pool, dice: &mut Dice) -> Self {
        use Controller::{Deployment, Job, StatefulSet};
        let controller = [Deployment, StatefulSet, Job][dice.weighted(&[70, 15, 15])];
        let size = Size {
            millicpus: dice.pick(&[50, 100, 100, 200, 250, 250, 500, 500, 750, 1000, 1500]),
            mebibytes: 64 * (1 + dice.skewed_below(96) as u32),
            gpus: pool.size.gpus.min(dice.pick(&[1, 1, 1, 2, 4])),
        };
        let (keep_apart, component) = match controller {
            StatefulSet => (40, dice.pick(&["database", "database", "queue", "queue", "cache"])),
            Deployment => (8, dice.pick(&["api", "web", "worker"])),
            _ => (0, "batch"),
        };
        Self {
            namespace,
            app,
            controller,
            pool: Some(pool),
            size,
            host_port: dice.percent(2).then(|| 8000 + dice.below(100) as u16),
            keeps_apart: dice.percent(keep_apart),
            spreads: controller == Deployment && dice.percent(20),
            has_volumes: false,
            has_sidecar: dice.percent(30),
            component,
            revision: dice.hex(),
            seats: Vec::new(),
        }
    }

    pub fn daemon(app: &str, host_port: Option<u16>, dice: &mut Dice) -> Self {
        Self {
            namespace: "kube-system".to_owned(),
            app: app.to_owned(),
            controller: Controller::DaemonSet,
            pool: None,
            size: Size { millicpus: 100, mebibytes: 128, gpus: 0 },
            host_port,
            keeps_apart: false,
            spreads: false,
            has_volumes: false,
            has_sidecar: false,
            component: "agent",
            revision: dice.hex(),
            seats: Vec::new(),
        }
    }

    /// A database's pods get one each.
    pub fn give_volumes(&mut self) {
        self.has_volumes = self.component == "database";
    }

    pub fn claim(&self, ordinal: usize) -> Option<String> {
        self.has_volumes.then(|| format!("data-{}-{ordinal}", self.app))
    }

    /// Its own object, and a Deployment's ReplicaSet.
    pub fn objects(&self) -> impl Iterator<Item = (Kind, Value)> + use<> {
        let mut pod = self.template();
        let (owner, pods) = (pod["metadata"]["ownerReferences"][0].take(), self.seats.len());
        let template = json!({"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod["spec"]});
        let count = if self.controller == Controller::Job { "parallelism" } else { "replicas" };
        let spec = json!({count: pods, "selector": {"matchLabels": {APP: self.app}}, "template": template});
        let stored = |kind, name: &str, uid: &Value| {
            let (kind, mut stored) = object(kind, &self.namespace, name, json!({"spec": spec}));
            (stored["metadata"]["uid"], stored["metadata"]["creationTimestamp"]) = (uid.clone(), json!(EPOCH));
            (kind, stored)
        };
        let objects = match self.controller {
            Controller::StatefulSet => vec![stored(Kind::StatefulSet, &self.app, &owner["uid"])],
            Controller::DaemonSet => vec![stored(Kind::DaemonSet, &self.app, &owner["uid"])],
            Controller::Job => vec![stored(Kind::Job, &self.app, &owner["uid"])],
            Controller::Deployment => {
                let uid = json!(format!("00000000-0000-4000-8000-01{}", self.revision));
                let (kind, mut set) =
                    stored(Kind::ReplicaSet, owner["name"].as_str().unwrap_or_default(), &owner["uid"]);
                set["metadata"]["ownerReferences"] = json!([{"apiVersion": "apps/v1", "kind": "Deployment", "name": self.app, "uid": uid, "controller": true}]);
                vec![stored(Kind::Deployment, &self.app, &uid), (kind, set)]
            }
        };
        objects.into_iter()
    }

    /// What all the containers of one pod request.
    pub fn requests(&self) -> Size {
        if self.has_sidecar { self.size + SIDECAR } else { self.size }
    }

    pub fn replicas<'a>(&'a self, nodes: &'a [Node]) -> impl Iterator<Item = Replica> + 'a {
        self.seats.iter().enumerate().map(|(ordinal, seat)| {
            let (name, labels) = if self.controller == Controller::StatefulSet {
                let name = format!("{}-{ordinal}", self.app);
                let index = ("apps.kubernetes.io/pod-index", ordinal.to_string());
                (name.clone(), vec![("statefulset.kubernetes.io/pod-name", name), index])
            } else {
                (format!("{}-{}-{ordinal:05x}", self.app, self.revision), Vec::new())
            };
            Replica { name, node: nodes[*seat].name.clone(), labels, claim: self.claim(ordinal) }
        })
    }

    pub fn pods<'a>(&'a self, nodes: &'a [Node]) -> impl Iterator<Item = Value> + 'a {
        let template = self.template();
        self.replicas(nodes).map(move |Replica { name, node, labels, claim }| {
            let mut pod = template.clone();
            pod["metadata"]["name"] = name.into();
            for (key, value) in labels {
                pod["metadata"]["labels"][key] = value.into();
            }
            if let Some(claim) = claim {
                pod["spec"]["volumes"][0] = json!({"name": "config", "persistentVolumeClaim": {"claimName": claim}});
            }
            if self.controller == Controller::DaemonSet {
                let term = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]});
                pod["spec"]["affinity"] = node_affinity(term);
            }
            pod["spec"]["nodeName"] = node.into();
            pod
        })
    }

    /// A running pod, without what a [`Replica`] adds.
    pub fn template(&self) -> Value {
        let Self { namespace, app, revision, .. } = self;
        let (api_version, kind, owner, revision_key) = match self.controller {
            Controller::Deployment => ("apps/v1", "ReplicaSet", format!("{app}-{revision}"), "pod-template-hash"),
            Controller::StatefulSet => ("apps/v1", "StatefulSet", app.clone(), "controller-revision-hash"),
            Controller::DaemonSet => ("apps/v1", "DaemonSet", app.clone(), "controller-revision-hash"),
            Controller::Job => ("batch/v1", "Job", app.clone(), "batch.kubernetes.io/controller-uid"),
        };
        let image = format!("example.com/{namespace}/{app}:{revision}");
        let conditions = ["Initialized", "Ready", "ContainersReady", "PodScheduled"]
            .map(|condition| json!({"type": condition, "status": "True", "lastTransitionTime": EPOCH}));
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "namespace": namespace,
                "labels": {APP: app, COMPONENT: self.component, "team": namespace, revision_key: revision},
                "annotations": {"prometheus.io/scrape": "true", "checksum/config": revision.repeat(6)},
                "ownerReferences": [{
                    "apiVersion": api_version,
                    "kind": kind,
                    "name": owner,
                    "uid": format!("00000000-0000-4000-8000-00{revision}"),
                    "controller": true,
                }],
            },
            "spec": self.spec(&image),
            "status": {
                "phase": "Running",
                "startTime": EPOCH,
                "conditions": conditions,
                "containerStatuses": [{
                    "name": "main",
                    "image": image,
                    "ready": true,
                    "restartCount": 0,
                    "state": {"running": {"startedAt": EPOCH}},
                }],
            },
        })
    }

    fn spec(&self, image: &str) -> Value {
        let main = json!({
            "name": "main",
            "image": image,
            "args": ["--config=/etc/app/config.yaml"],
            "env": [
                {"name": "LOG_LEVEL", "value": "info"},
                {"name": "POD_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            ],
            "ports": [{"name": "http", "containerPort": 8080, "hostPort": self.host_port.unwrap_or(0)}],
            "resources": self.size.requirements(),
            "readinessProbe": {"httpGet": {"path": "/ready", "port": "http"}},
            "volumeMounts": [{"name": "config", "mountPath": "/etc/app"}],
        });
        let mut spec = json!({"containers": [main], "volumes": [{"name": "config", "configMap": {"name": self.app}}]});
        match self.pool {
            Some(pool) => pool.attract(&mut spec),
            None => spec["tolerations"] = json!([{"operator": "Exists"}]),
        }
        if self.has_sidecar {
            spec["initContainers"] = json!([{
                "name": "proxy",
                "image": "example.com/proxy:1",
                "restartPolicy": "Always",
                "resources": SIDECAR.requirements(),
            }]);
        }
        if self.keeps_apart {
            spec["affinity"] = anti_affinity(&[away_from(&self.app)]);
        }
        if self.spreads {
            spec["topologySpreadConstraints"] = json!([spread(&self.app, ZONE, 2)]);
        }
        spec
    }
}

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

pub fn node_affinity(term: Value) -> Value {
    json!({"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [term]}}})
}

pub fn anti_affinity(terms: &[Value]) -> Value {
    json!({"podAntiAffinity": {REQUIRED: terms}})
}

/// The term for not sharing a node with an app of the same namespace.
pub fn away_from(app: &str) -> Value {
    json!({"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {APP: app}}})
}

pub fn spread(app: &str, topology: &str, max_skew: u32) -> Value {
    json!({
        "topologyKey": topology,
        "maxSkew": max_skew,
        "whenUnsatisfiable": "DoNotSchedule",
        "labelSelector": {"matchLabels": {APP: app}},
    })
}
