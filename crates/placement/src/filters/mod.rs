//! The default filter plugins of kube-scheduler, one file each under its upstream name.
//!
//! Upstream, a plugin stops at a node's first fault. Here each gives one check for each way in which a node can
//! fail, so that every reason is kept. A check is either a [`Barrier`], which no pod's coming or going changes, or
//! a [`Gate`], which opens and shuts as pods are placed.

mod case;
mod claims;
mod dynamic_resources;
mod inter_pod_affinity;
mod node_affinity;
mod node_declared_features;
mod node_name;
mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
mod node_volume_limits;
mod pod_topology_spread;
mod taint_toleration;
mod volume_binding;
mod volume_restrictions;
mod volume_supply;
mod volume_zone;

use berth_model::{
    forecast::{Cause, Filter},
    taints::Effect,
};

pub(crate) use self::{
    case::{Case, IncomingPod, When},
    claims::Claimed,
    inter_pod_affinity::{nodes_of_matches, selects},
    node_affinity::{preferring, reached_by},
    pod_topology_spread::eligible,
};
use crate::{
    gates::{Budget, Gate, Scope},
    snapshot::{NodeSet, PodInfo},
};

/// A reason, and the nodes that it rules out.
#[derive(Clone, Debug)]
pub(crate) struct Barrier {
    pub cause: Cause,
    pub nodes: NodeSet,
}

/// A gate, and what each pod that exists means to it.
pub(crate) struct Check<'a> {
    pub gate: Gate,
    /// How much of the gate a pod of a namespace takes up.
    pub weigh: Weigh<'a>,
}

type Weigh<'a> = Box<dyn Fn(&str, &PodInfo) -> i64 + 'a>;

impl<'a> Check<'a> {
    pub fn new(gate: Gate, weigh: impl Fn(&str, &PodInfo) -> i64 + 'a) -> Self {
        Self { gate, weigh: Box::new(weigh) }
    }
}

impl<'a> Case<'a> {
    pub fn barriers(&self) -> Vec<Barrier> {
        let filters = [
            node_unschedulable::barriers,
            node_name::barriers,
            taint_toleration::barriers,
            node_affinity::barriers,
            node_volume_limits::barriers,
            volume_binding::barriers,
            volume_zone::barriers,
            pod_topology_spread::barriers,
            node_declared_features::barriers,
        ];
        let mut barriers: Vec<_> = filters.into_iter().flat_map(|filter| filter(self)).collect();
        let reached = || self.among.without(barriers.iter().map(|barrier| &barrier.nodes));
        barriers.extend(dynamic_resources::barriers(self, reached));
        barriers.into_iter().filter(|barrier| !barrier.nodes.is_empty() && self.is_enforced(&barrier.cause)).collect()
    }

    pub fn checks(&self) -> Vec<(Cause, Check<'a>)> {
        let filters = [
            node_ports::checks,
            node_resources_fit::checks,
            volume_restrictions::checks,
            node_volume_limits::checks,
            volume_supply::checks,
            pod_topology_spread::checks,
            inter_pod_affinity::checks,
            dynamic_resources::checks,
        ];
        filters.into_iter().flat_map(|filter| filter(self)).filter(|(cause, _)| self.is_enforced(cause)).collect()
    }

    /// A pod that names its node never meets the scheduler, and the kubelet checks less.
    fn is_enforced(&self, cause: &Cause) -> bool {
        self.pod().spec.node_name.is_empty()
            || match cause {
                Cause::Taint { taint } => taint.effect == Effect::NoExecute,
                _ => !matches!(
                    cause.filter(),
                    Filter::NodeUnschedulable | Filter::PodTopologySpread | Filter::InterPodAffinity
                ),
            }
    }

    /// Lets one pod of the set onto each node.
    pub fn one_per_node(&self) -> Gate {
        let own = (0..self.workload.len()).map(|set| set == self.set).collect();
        Gate::Budget(Budget::exclusion(Scope::Node, self.nodes(), std::iter::empty(), own, self.set))
    }

    /// The nodes that the DaemonSet controller makes a pod for. It looks at labels and taints, and not at room.
    pub fn daemon_targets(&self) -> NodeSet {
        self.past(&self.barriers(), &[Filter::NodeName, Filter::TaintToleration, Filter::NodeAffinity])
    }

    /// The nodes that pass some of the filters.
    pub fn past(&self, barriers: &[Barrier], filters: &[Filter]) -> NodeSet {
        let barriers = barriers.iter().filter(|barrier| filters.contains(&barrier.cause.filter()));
        self.among.without(barriers.map(|barrier| &barrier.nodes))
    }
}
