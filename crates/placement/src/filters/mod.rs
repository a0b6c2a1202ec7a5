//! The default filter plugins of kube-scheduler 1.34, one file each under its upstream name.
//!
//! Upstream, a plugin stops at a node's first fault. Here each gives one check for each way in which a node can
//! fail, so that every reason is kept. A check is either a [`Barrier`], which no pod's coming or going changes, or
//! a [`Gate`], which opens and shuts as pods are placed.

mod case;
mod claims;
mod inter_pod_affinity;
mod node_affinity;
mod node_name;
mod node_ports;
mod node_resources_fit;
mod node_unschedulable;
mod node_volume_limits;
mod pod_topology_spread;
mod taint_toleration;
mod volume_binding;
mod volume_restrictions;
mod volume_zone;

use berth_model::{
    forecast::{Cause, Filter},
    taints::Effect,
};

pub(crate) use self::{
    case::{Case, IncomingPod, When},
    claims::Claimed,
};
use crate::{gates::Gate, snapshot::NodeSet};

/// A reason, and the nodes that it rules out.
#[derive(Clone, Debug)]
pub(crate) struct Barrier {
    pub cause: Cause,
    pub nodes: NodeSet,
}

impl Case<'_> {
    pub fn barriers(&self) -> Vec<Barrier> {
        let filters = [
            node_unschedulable::barriers,
            node_name::barriers,
            taint_toleration::barriers,
            node_affinity::barriers,
            volume_binding::barriers,
            volume_zone::barriers,
            pod_topology_spread::barriers,
        ];
        let barriers = filters.into_iter().flat_map(|filter| filter(self));
        barriers.filter(|barrier| !barrier.nodes.is_empty() && self.is_enforced(&barrier.cause)).collect()
    }

    pub fn gates(&self) -> Vec<(Cause, Gate)> {
        let filters = [
            node_ports::gates,
            node_resources_fit::gates,
            volume_restrictions::gates,
            node_volume_limits::gates,
            pod_topology_spread::gates,
            inter_pod_affinity::gates,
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
}

impl Case<'_> {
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
