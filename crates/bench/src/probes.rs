//! The workloads that are forecast. They are the same for every size of fleet.

use anyhow::Result;
use berth_k8s::{Kind, Object};
use berth_placement::pod_set::PodSet;
use serde_json::{Value, json};

use crate::{
    dice::Dice,
    fleet::{
        self, NAMESPACES, Size,
        pools::{COMPUTE, GENERAL, HOSTNAME, MEMORY, POOL, POOLS, Pool, RACK, SPOT, ZONE, ZONES},
        workload::{APP, COMPONENT, anti_affinity, away_from, node_affinity, spread},
    },
};

const SEED: u64 = 2;
const URGENT: &str = "urgent";
const GROWN: &str = "example.com/grown";

/// A workload: pods, each with how many there are of it.
pub struct Probe(pub Vec<(u32, Value)>);

/// One kind of workload, and a row of the report.
pub struct Family {
    pub name: &'static str,
    /// The limit for the 99th percentile, in milliseconds.
    pub target: u32,
    samples: usize,
    draw: fn(&mut Dice) -> Probe,
}

pub const SINGLE_PODS: [Family; 2] = [
    Family { name: "One pod: selector, tolerations, resources", target: 1, samples: 1000, draw: plain_pod },
    Family { name: "One pod: anti-affinity and spread", target: 3, samples: 1000, draw: choosy_pod },
];

pub const WORKLOADS: [Family; 3] = [
    Family { name: "1,000 pods in four sets", target: 50, samples: 200, draw: plain_workload },
    Family { name: "1,000 pods: anti-affinity and spread", target: 50, samples: 200, draw: choosy_workload },
    Family { name: "1,000 pods, too large to fit", target: 50, samples: 200, draw: oversized_workload },
];

/// Each needs more than the plain fleet: see [`crowding`].
pub const CROWDED: [Family; 2] = [
    Family { name: "One pod that preempts", target: 20, samples: 200, draw: urgent_pod },
    Family {
        name: "1,000 pods: two spread terms, 30 pools that grow",
        target: 100,
        samples: 20,
        draw: growing_workload,
    },
];

/// A high priority, and 30 empty pools.
pub fn crowding() -> Result<Vec<Object>> {
    let pools = (0..30).map(|number| {
        let (labels, size) =
            (json!({POOL: format!("grown-{number}"), GROWN: "true"}), json!({"cpu": 32, "memory": "128Gi"}));
        let spec = json!({"labels": labels, "allocatable": size, "maxNodes": 40, "zones": ZONES});
        Kind::DeclaredPool.read(json!({"metadata": {"name": format!("grown-{number}")}, "spec": spec}))
    });
    let class = Kind::PriorityClass.read(json!({"metadata": {"name": URGENT}, "value": 1_000_000}));
    Ok(pools.chain([class]).collect::<Result<_, _>>()?)
}

impl Family {
    pub fn probes(&self) -> impl Iterator<Item = Probe> {
        let mut dice = Dice::new(SEED);
        (0..self.samples).map(move |_| (self.draw)(&mut dice))
    }
}

impl Probe {
    pub fn pod_sets(&self) -> Result<Vec<PodSet>> {
        let sets = self.0.iter().enumerate();
        sets.map(|(set, (count, pod))| Ok(PodSet::new(format!("set-{set}"), *count, berth_k8s::read(pod.clone())?)))
            .collect()
    }
}

fn plain_pod(dice: &mut Dice) -> Probe {
    Probe(vec![(1, any_pod(dice).1)])
}

fn choosy_pod(dice: &mut Dice) -> Probe {
    let (app, mut pod) = any_pod(dice);
    let mut terms = vec![away_from(&app)];
    if dice.percent(10) {
        // The costliest kind of term: it is about the pods of every namespace.
        let caches = json!({"matchExpressions": [{"key": COMPONENT, "operator": "In", "values": ["cache"]}]});
        terms.push(json!({"topologyKey": HOSTNAME, "namespaceSelector": {}, "labelSelector": caches}));
    }
    let mut constraints = vec![spread(&app, ZONE, dice.pick(&[1, 2, 5]))];
    if dice.percent(50) {
        constraints.push(spread(&app, dice.pick(&[HOSTNAME, RACK]), 1));
    }
    pod["spec"]["affinity"]["podAntiAffinity"] = anti_affinity(&terms)["podAntiAffinity"].take();
    pod["spec"]["topologySpreadConstraints"] = constraints.into();
    Probe(vec![(1, pod)])
}

/// A head, and workers in three pools.
fn plain_workload(dice: &mut Dice) -> Probe {
    let namespace = fleet::namespace(dice.skewed_below(NAMESPACES));
    let sets = [(COMPUTE, 1), (GENERAL, 600), (SPOT, 349), (MEMORY, 50)];
    let sets = sets
        .into_iter()
        .enumerate()
        .map(|(set, (pool, count))| (count, pod(&namespace, &set_app(set), &pool, size(dice))));
    Probe(sets.collect())
}

fn choosy_workload(dice: &mut Dice) -> Probe {
    let mut probe = plain_workload(dice);
    for (set, (_, pod)) in probe.0.iter_mut().enumerate().skip(1) {
        let app = set_app(set);
        let mut constraints = vec![spread(&app, ZONE, dice.pick(&[1, 2, 5]))];
        if set == 1 {
            pod["spec"]["affinity"] = anti_affinity(&[away_from(&app), away_from(&set_app(0))]);
        } else {
            constraints.push(spread(&app, HOSTNAME, 2));
        }
        pod["spec"]["topologySpreadConstraints"] = constraints.into();
    }
    probe
}

/// Only some of its workers find a node with that many free CPUs.
fn oversized_workload(dice: &mut Dice) -> Probe {
    let mut probe = choosy_workload(dice);
    for (_, pod) in probe.0.iter_mut().skip(1) {
        let size = Size { millicpus: dice.pick(&[8000, 10_000, 12_000]), ..size(dice) };
        pod["spec"]["containers"][0]["resources"] = size.requirements();
    }
    probe
}

/// It takes nearly all of a node, so none has room.
fn urgent_pod(dice: &mut Dice) -> Probe {
    let size = Size { millicpus: GENERAL.size.millicpus - 100, ..size(dice) };
    let mut pod = pod(&fleet::namespace(0), "newcomer", &GENERAL, size);
    pod["spec"]["priorityClassName"] = URGENT.into();
    Probe(vec![(1, pod)])
}

/// Only new nodes suit it.
fn growing_workload(dice: &mut Dice) -> Probe {
    let mut pod = pod(&fleet::namespace(0), "newcomer", &GENERAL, size(dice));
    pod["spec"]["nodeSelector"] = json!({GROWN: "true"});
    pod["spec"]["topologySpreadConstraints"] = json!([spread("newcomer", ZONE, 1), spread("newcomer", HOSTNAME, 1)]);
    Probe(vec![(1000, pod)])
}

fn set_app(set: usize) -> String {
    format!("training-{set}")
}

/// A pod for any pool, with its app's name. Most are one more replica of an app that runs.
fn any_pod(dice: &mut Dice) -> (String, Value) {
    let namespace = fleet::namespace(dice.skewed_below(NAMESPACES));
    let app = if dice.percent(70) { fleet::app(dice.below(10)) } else { "newcomer".to_owned() };
    let pool = &POOLS[dice.below(POOLS.len())];
    let size = Size { gpus: pool.size.gpus.min(dice.pick(&[1, 1, 2, 4])), ..size(dice) };
    let mut pod = pod(&namespace, &app, pool, size);
    if dice.percent(30) {
        pod["spec"]["nodeSelector"] = json!({"kubernetes.io/arch": "amd64"});
        pod["spec"]["affinity"] = node_affinity(json!({"matchExpressions": [
            {"key": POOL, "operator": "In", "values": [pool.name, GENERAL.name, COMPUTE.name]},
            {"key": ZONE, "operator": "NotIn", "values": [dice.pick(&ZONES)]},
        ]}));
    }
    if dice.percent(5) {
        let port = 8000 + dice.below(100);
        pod["spec"]["containers"][0]["ports"] = json!([{"containerPort": port, "hostPort": port}]);
    }
    (app, pod)
}

fn size(dice: &mut Dice) -> Size {
    Size { millicpus: dice.pick(&[250, 500, 1000, 2000]), mebibytes: dice.pick(&[512, 1024, 4096, 8192]), gpus: 0 }
}

fn pod(namespace: &str, app: &str, pool: &Pool, size: Size) -> Value {
    let container = json!({"name": "main", "image": "example.com/probe:1", "resources": size.requirements()});
    let mut spec = json!({"containers": [container]});
    pool.attract(&mut spec);
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": namespace, "labels": {APP: app}}, "spec": spec})
}
