//! What Kueue is asked to admit.

use berth_k8s::{
    Meta, Pod,
    kueue::{GATES_ANNOTATION, TopologyRequest, Workload, WorkloadPodSet},
};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub queue: String,
    pub namespace: String,
    /// The kind and name of each job whose Workload it takes the place of.
    pub replaces: Vec<(String, String)>,
    pub priority: Priority,
    /// The controllers that have to let go of it first.
    pub gates: Option<String>,
    pub lots: Vec<Lot>,
}

#[derive(Clone, Debug, Default)]
pub enum Priority {
    /// That of its pods, unless there is a WorkloadPriorityClass named `default`.
    #[default]
    Unstated,
    Class(String),
    Settled(i32),
}

/// Workloads that are alike. A job is one, and a Deployment has one for each pod.
#[derive(Clone, Debug)]
pub struct Lot {
    pub copies: u32,
    /// How many have to run at one time.
    pub fewest: u32,
    pub asks: Vec<Ask>,
}

/// One pod set of a Workload.
#[derive(Clone, Debug)]
pub struct Ask {
    pub name: String,
    pub count: u32,
    /// Below `count` if Kueue may admit it in part.
    pub fewest: u32,
    pub pod: Pod,
    pub topology: TopologyRequest,
}

impl Request {
    pub fn of(workload: &Workload) -> Self {
        let Workload { metadata: Meta { namespace, annotations, .. }, spec, .. } = workload;
        let ask = |set: &WorkloadPodSet| {
            let (mut pod, count) = (set.template.clone(), workload.remaining_pods(set));
            pod.metadata.namespace.clone_from(namespace);
            let fewest = set.min_count.unwrap_or(count).min(count);
            Ask { name: set.name.clone(), count, fewest, pod, topology: set.topology_request.clone() }
        };
        let (kind, name) = workload.job();
        Self {
            queue: spec.queue_name.clone(),
            namespace: namespace.clone(),
            replaces: vec![(kind.to_owned(), name.to_owned())],
            priority: Priority::Settled(spec.priority),
            gates: annotations.get(GATES_ANNOTATION).filter(|gates| !gates.is_empty()).cloned(),
            lots: vec![Lot::whole(spec.pod_sets.iter().map(ask).collect())],
        }
    }

    pub fn asks(&self) -> impl Iterator<Item = &Ask> {
        self.lots.iter().flat_map(|lot| &lot.asks)
    }
}

impl Lot {
    pub fn whole(asks: Vec<Ask>) -> Self {
        Self { copies: 1, fewest: 1, asks }
    }
}
