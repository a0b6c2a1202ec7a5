//! Clusters that are short of nodes and have pools that can grow.

use serde_json::{Value, json};

use super::{
    Names, Workload,
    dice::{chance, few, maybe, pick, pruned, several},
    neighbours::REQUIRED,
    nodes::{HOST, ZONE, ZONES},
    resources::{self, GPU},
    workloads,
};

const NODE_POOL: &str = "karpenter.sh/nodepool";
const TIERS: [&str; 2] = ["gold", "silver"];
const TAINTS: [&str; 2] = ["dedicated", "spot"];

pub struct Growing {
    pub pools: Vec<Pool>,
    /// A namespace, nodes and pods, in the order in which they can be created.
    pub objects: Vec<Value>,
    pub daemon_sets: Vec<Value>,
    pub workloads: Vec<Workload>,
}

pub struct Pool {
    pub name: String,
    is_karpenter: bool,
    pub labels: Value,
    /// For each further label, the values that a node may have.
    pub choices: Vec<(&'static str, Vec<&'static str>)>,
    pub taints: Vec<Value>,
    pub allocatable: Value,
    nodes: usize,
    /// How many more nodes it may add.
    pub room: usize,
}

impl Growing {
    pub fn new(seed: u64) -> Self {
        fastrand::seed(seed);
        let names = Names { nodes: Vec::new(), governed: String::new(), open: format!("growing-{seed}") };
        let pools = several(1..=3, Pool::new);
        let nodes: Vec<_> = pools.iter().flat_map(|pool| (0..pool.nodes).map(|index| pool.node(index))).collect();
        let pods: Vec<_> = nodes.iter().filter(|_| chance(70)).map(|node| resident(node, &names.open)).collect();
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": names.open}});
        let workloads =
            [workloads::job, workloads::job, workloads::ray_cluster].map(|make| aimed(make(&names), &pools));
        Self {
            objects: [namespace].into_iter().chain(nodes).chain(pods).collect(),
            daemon_sets: several(0..=2, |index| daemon_set(index, &names.open)),
            workloads: workloads.into(),
            pools,
        }
    }
}

impl Pool {
    fn new(index: usize) -> Self {
        let (name, is_karpenter) = (format!("pool-{index}"), chance(50));
        let mut labels = json!({"pool": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"});
        let mut choices = vec![(ZONE, if chance(40) { ZONES.into() } else { few(&ZONES) })];
        if is_karpenter && chance(50) {
            choices.push(("tier", few(&TIERS)));
        } else if chance(70) {
            labels["tier"] = pick(&TIERS).into();
        }
        let taint = |key| json!({"key": key, "value": "yes", "effect": pick(&["NoSchedule", "NoExecute"])});
        let allocatable = json!({
            "cpu": pick(&["2", "4", "8"]), "memory": pick(&["4Gi", "8Gi", "16Gi"]), "pods": pick(&["5", "110"]),
            GPU: maybe(30, || "2"),
        });
        Self {
            taints: TAINTS.into_iter().filter(|_| chance(20)).map(taint).collect(),
            allocatable: pruned(allocatable),
            // Only a node shows the size of a Karpenter pool.
            nodes: if is_karpenter { pick(&[0, 1, 1, 1, 1, 1]) } else { pick(&[0, 0, 0, 1, 2]) },
            room: pick(&[0, 1, 2, 4, 9, 9]),
            name,
            is_karpenter,
            labels,
            choices,
        }
    }

    pub fn manifest(&self) -> Value {
        let (metadata, most) = (json!({"name": self.name}), self.nodes + self.room);
        if !self.is_karpenter {
            let spec = json!({
                "labels": self.labels, "taints": self.taints, "allocatable": self.allocatable,
                "maxNodes": most, "zones": self.choices[0].1,
            });
            return json!({"apiVersion": "berth.dev/v1alpha1", "kind": "DeclaredPool", "metadata": metadata, "spec": spec});
        }
        let cpu =
            |nodes: usize| (nodes * self.allocatable["cpu"].as_str().unwrap().parse::<usize>().unwrap()).to_string();
        let requirements: Value =
            self.choices.iter().map(|(key, values)| json!({"key": key, "operator": "In", "values": values})).collect();
        let template =
            json!({"metadata": {"labels": self.labels}, "spec": {"requirements": requirements, "taints": self.taints}});
        json!({
            "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": metadata,
            "spec": {"template": template, "limits": {"cpu": cpu(most)}},
            "status": {"resources": {"cpu": cpu(self.nodes)}, "conditions": [{"type": "Ready", "status": "True"}]},
        })
    }

    fn node(&self, index: usize) -> Value {
        let mut labels = self.labels.clone();
        self.choices.iter().for_each(|(key, values)| labels[key] = pick(values).into());
        if self.is_karpenter {
            labels[NODE_POOL] = self.name.as_str().into();
        }
        self.node_with(&format!("{}-old-{index}", self.name), labels)
    }

    pub fn node_with(&self, name: &str, mut labels: Value) -> Value {
        labels[HOST] = name.into();
        json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
            "spec": {"taints": self.taints}, "status": {"capacity": self.allocatable, "allocatable": self.allocatable},
        })
    }
}

/// Takes all of a node's CPU, or some of it.
fn resident(node: &Value, namespace: &str) -> Value {
    let (name, cpu) =
        (&node["metadata"]["name"], pick(&[&node["status"]["allocatable"]["cpu"], &json!("1500m")]).clone());
    json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": namespace},
        "spec": {"nodeName": name, "containers": [{"name": "main", "image": "none", "resources": {"requests": {"cpu": cpu}}}]},
    })
}

fn daemon_set(index: usize, namespace: &str) -> Value {
    let labels = json!({"daemon": index.to_string()});
    let requests = json!({"cpu": pick(&["100m", "400m", "900m"]), "memory": pick(&["128Mi", "1500Mi"])});
    let ports = maybe(20, || resources::host_port(index, false));
    let spec = json!({
        "nodeSelector": maybe(35, || pick(&[json!({"tier": pick(&TIERS)}), json!({ZONE: pick(&ZONES)})])),
        "tolerations": maybe(60, || json!([{"operator": "Exists"}])),
        "containers": [{"name": "main", "image": "none", "resources": {"requests": requests}, "ports": ports}],
    });
    pruned(json!({
        "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"name": format!("daemon-{index}"), "namespace": namespace},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}},
    }))
}

/// Makes each pod set speak of the pools' labels and taints.
fn aimed(mut workload: Workload, pools: &[Pool]) -> Workload {
    let groups = (0..3).map(|index| format!("/spec/workerGroupSpecs/{index}"));
    for set in ["/spec".to_owned(), "/spec/headGroupSpec".to_owned()].into_iter().chain(groups) {
        let Some(spec) = workload.manifest.pointer_mut(&format!("{set}/template/spec")) else { continue };
        let pool = &pools[fastrand::usize(..pools.len())].name;
        let expression = pick(&[
            json!({"key": ZONE, "operator": pick(&["In", "NotIn"]), "values": few(&ZONES)}),
            json!({"key": "tier", "operator": pick(&["In", "NotIn"]), "values": [pick(&TIERS)]}),
            json!({"key": "tier", "operator": pick(&["Exists", "DoesNotExist"])}),
        ]);
        spec["nodeSelector"] =
            maybe(30, || pick(&[json!({"pool": pool}), json!({"tier": pick(&TIERS)}), json!({ZONE: pick(&ZONES)})]));
        spec["affinity"]["nodeAffinity"] =
            maybe(25, || json!({REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [expression]}]}}));
        spec["tolerations"] =
            TAINTS.iter().filter(|_| chance(75)).map(|key| json!({"key": key, "operator": "Exists"})).collect();
    }
    Workload { manifest: pruned(workload.manifest), ..workload }
}
