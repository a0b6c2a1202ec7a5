//! A made-up cluster. The same size always gives the same objects.

pub mod devices;
mod furnished;
pub mod furniture;
pub mod pools;
mod size;
pub mod tenants;
pub mod workload;

use std::fmt;

use anyhow::{Result, bail};
use berth_k8s::{Kind, Object, Pod};
use berth_placement::snapshot::{Index, Snapshot};
use serde_json::{Value, json};

pub use self::{furnished::Furnished, size::Size};
use self::{
    pools::{HOSTNAME, Node, POOLS, Pool, ZONE},
    workload::{Controller, Replica, Workload},
};
use crate::dice::Dice;

const SEED: u64 = 1;
const PODS_PER_NODE: usize = 30;
/// At every size, so that a larger fleet also has larger namespaces.
pub const NAMESPACES: usize = 300;
const DAEMONS: [(&str, Option<u16>); 3] = [("network", None), ("logs", Some(2020)), ("node-exporter", Some(9100))];
/// How many nodes a pod tries before it is left out.
const ATTEMPTS: usize = 8;
const EPOCH: &str = "2026-01-01T00:00:00Z";

pub struct Fleet {
    nodes: Vec<Node>,
    workloads: Vec<Workload>,
}

pub fn namespace(rank: usize) -> String {
    format!("team-{rank}")
}

/// The name of a namespace's workload, counted from its first.
pub fn app(rank: usize) -> String {
    format!("service-{rank}")
}

/// `fields` are those beside its metadata. One that has no `namespace` gives an empty one.
fn object(kind: Kind, namespace: &str, name: &str, mut fields: Value) -> (Kind, Value) {
    let resource = kind.resource();
    (fields["apiVersion"], fields["kind"]) = (json!(resource.api_version), json!(resource.kind));
    fields["metadata"] = json!({"name": name});
    if !namespace.is_empty() {
        fields["metadata"]["namespace"] = namespace.into();
    }
    (kind, fields)
}

impl Fleet {
    pub fn new(size: usize) -> Self {
        let dice = &mut Dice::new(SEED);
        let nodes: Vec<_> = (0..size).map(|number| Node::new(number, dice)).collect();
        let mut floor = Floor::new(&nodes);
        let mut workloads = Vec::from(DAEMONS.map(|(app, port)| Workload::daemon(app, port, dice)));
        for daemon in &mut workloads {
            (0..size).for_each(|node| floor.seat(daemon, node));
        }

        let mut apps = [0; NAMESPACES];
        let mut missing = size * (PODS_PER_NODE - DAEMONS.len());
        while missing > 0 {
            let (team, pool) = (dice.skewed_below(NAMESPACES), dice.weighted(&POOLS.each_ref().map(|p| p.workloads)));
            let mut workload = Workload::new(namespace(team), app(apps[team]), &POOLS[pool], dice);
            let replicas =
                if dice.percent(1) { 100 + dice.below(300) } else { dice.pick(&[1, 2, 2, 3, 3, 3, 5, 8, 12, 20, 40]) };
            for _ in 0..replicas.min(missing) {
                floor.seat_in_pool(&mut workload, pool, dice);
            }
            apps[team] += 1;
            missing -= workload.seats.len();
            workloads.push(workload);
        }
        Self { nodes, workloads }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn namespaces(&self) -> impl Iterator<Item = Value> {
        (0..NAMESPACES).map(namespace).map(|name| {
            let metadata = json!({"name": name, "labels": {"kubernetes.io/metadata.name": name}});
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = Value> {
        self.nodes.iter().map(Node::json)
    }

    pub fn pods(&self) -> impl Iterator<Item = Value> {
        self.workloads.iter().flat_map(|workload| workload.pods(&self.nodes))
    }

    /// One pod of each workload that has any.
    pub fn first_pods(&self) -> impl Iterator<Item = Value> {
        self.workloads.iter().filter_map(|workload| workload.pods(&self.nodes).next())
    }

    pub fn objects(&self) -> impl Iterator<Item = (Kind, Value)> {
        let of = |kind| move |object| (kind, object);
        self.namespaces()
            .map(of(Kind::Namespace))
            .chain(self.nodes().map(of(Kind::Node)))
            .chain(self.pods().map(of(Kind::Pod)))
    }

    /// Much quicker than indexing [`objects`](Self::objects), since it reads one pod's JSON for each workload.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut index = Index::default();
        for (kind, object) in self.objects().take_while(|(kind, _)| *kind != Kind::Pod) {
            index.apply(kind.read(object)?);
        }
        for workload in &self.workloads {
            let Object::Pod(template) = Kind::Pod.read(workload.template())? else { bail!("a pod is not a pod") };
            for Replica { name, node, labels, .. } in workload.replicas(&self.nodes) {
                let mut pod = Pod::clone(&template);
                (pod.metadata.name, pod.spec.node_name) = (name, node);
                pod.metadata.labels.extend(labels.into_iter().map(|(key, value)| (key.to_owned(), value)));
                index.apply(Object::Pod(pod.into()));
            }
        }
        Ok(index.snapshot())
    }

    fn pods_where(&self, test: impl Fn(&Workload) -> bool) -> usize {
        self.workloads.iter().filter(|workload| test(workload)).map(|workload| workload.seats.len()).sum()
    }
}

impl fmt::Display for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of = |controller| self.pods_where(|workload| workload.controller == controller);
        write!(
            f,
            "{} nodes and {} pods: {} of Deployments, {} of StatefulSets, {} of Jobs and {} of DaemonSets. \
             {} have a required anti-affinity and {} a host port. The largest of {NAMESPACES} namespaces has {}.",
            self.size(),
            self.pods_where(|_| true),
            of(Controller::Deployment),
            of(Controller::StatefulSet),
            of(Controller::Job),
            of(Controller::DaemonSet),
            self.pods_where(|workload| workload.keeps_apart),
            self.pods_where(|workload| workload.host_port.is_some()),
            self.pods_where(|workload| workload.namespace == namespace(0)),
        )
    }
}

/// What is taken on each node, so that no pod sits where its requests, port or anti-affinity forbid.
struct Floor<'a> {
    nodes: &'a [Node],
    /// The positions of each pool's nodes.
    pools: Vec<Vec<usize>>,
    requested: Vec<Size>,
    ports: Vec<Vec<u16>>,
}

impl<'a> Floor<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let members = |pool: &Pool| (0..nodes.len()).filter(|node| nodes[*node].pool.name == pool.name).collect();
        let pools = POOLS.iter().map(members).collect();
        Self { nodes, pools, requested: vec![Size::default(); nodes.len()], ports: vec![Vec::new(); nodes.len()] }
    }

    fn seat_in_pool(&mut self, workload: &mut Workload, pool: usize, dice: &mut Dice) {
        let members = &self.pools[pool];
        let mut tried = (0..ATTEMPTS.min(members.len())).map(|_| dice.pick(members));
        if let Some(node) = tried.find(|node| self.admits(workload, *node)) {
            self.seat(workload, node);
        }
    }

    fn admits(&self, workload: &Workload, node: usize) -> bool {
        (self.requested[node] + workload.requests()).fits_in(self.nodes[node].pool.size)
            && workload.host_port.is_none_or(|port| !self.ports[node].contains(&port))
            && !(workload.keeps_apart && workload.seats.contains(&node))
    }

    fn seat(&mut self, workload: &mut Workload, node: usize) {
        self.requested[node] = self.requested[node] + workload.requests();
        self.ports[node].extend(workload.host_port);
        workload.seats.push(node);
    }
}
