use std::sync::Arc;

use berth_k8s::{HostPort, LabelSelector, PodTerm};
use berth_model::workload::PodPhase;
use imbl::HashMap;

use super::{
    NodeId, Nodes, PodInfo, Pull,
    amounts::Amounts,
    census::{Census, Seat},
    counter::{Counter, Move, revise},
};

/// 4 PiB. Any node is full with such a request, and a node's sum of them cannot overflow.
const LARGEST_REQUEST: i64 = 1 << 52;

/// What bound pods hold, summed so that a forecast need not visit them.
#[derive(Clone, Default)]
pub(crate) struct Load {
    pub requested: Amounts,
    /// CPU and memory, as scores count them.
    pub non_zero_requested: Amounts,
    /// The part of `requested` that Kueue counts by its Workloads.
    pub seated: Amounts,
    /// By namespace.
    censuses: HashMap<Arc<str>, Census>,
    /// For each anti-affinity term, where its pods are. A term that reaches one namespace is filed under it, and any
    /// other under `""`.
    repulsions: HashMap<Arc<str>, HashMap<Arc<PodTerm>, Counter<NodeId>>>,
    /// Filed as `repulsions` are.
    pulls: HashMap<Arc<str>, HashMap<Arc<Pull>, Counter<NodeId>>>,
    ports: HashMap<HostPort, Counter<NodeId>>,
    priorities: Counter<i32>,
    device_tolerations: Counter<bool>,
}

impl Load {
    /// Where the pods of a namespace that a selector matches are, and how many.
    pub fn matching<'a>(
        &'a self,
        namespace: &str,
        selector: &'a LabelSelector,
    ) -> impl Iterator<Item = (Seat, u32)> + use<'a> {
        self.censuses.get(namespace).into_iter().flat_map(|census| census.matching(selector))
    }

    /// Those that have a bound pod, in no order.
    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.censuses.keys().map(|namespace| &**namespace)
    }

    /// The anti-affinity terms that may reach a namespace, each with the nodes of the pods that have it.
    pub fn repulsions(&self, namespace: &str) -> impl Iterator<Item = (&PodTerm, impl Iterator<Item = (NodeId, u32)>)> {
        let terms = [namespace, ""].map(|key| self.repulsions.get(key)).into_iter().flatten().flatten();
        terms.map(|(term, nodes)| (&**term, nodes.iter()))
    }

    /// The same for the terms that count in scores.
    pub fn pulls(&self, namespace: &str) -> impl Iterator<Item = (&Pull, impl Iterator<Item = (NodeId, u32)>)> {
        let pulls = [namespace, ""].map(|key| self.pulls.get(key)).into_iter().flatten().flatten();
        pulls.map(|(pull, nodes)| (&**pull, nodes.iter()))
    }

    /// `None` if no pod requests a device.
    pub(super) fn all_tolerate_devices(&self) -> Option<bool> {
        self.device_tolerations.keys().next()
    }

    /// Each port that is held, with the nodes where it is.
    pub fn ports(&self) -> impl Iterator<Item = (&HostPort, impl Iterator<Item = (NodeId, u32)>)> {
        self.ports.iter().map(|(port, nodes)| (port, nodes.iter()))
    }

    pub fn free(&self, nodes: &Nodes, resource: &str, node: NodeId) -> i64 {
        let on_node = |amounts: &Amounts| amounts.of(resource).get(node.index()).copied().unwrap_or_default();
        on_node(&nodes.allocatable).saturating_sub(on_node(&self.requested))
    }

    pub fn lowest_priority(&self) -> Option<i32> {
        self.priorities.keys().next()
    }

    pub(super) fn record(&mut self, direction: Move, namespace: &str, pod: &PodInfo, node: NodeId) {
        let footprint = &pod.footprint;
        for (resource, amount) in &footprint.requests {
            let change = amount.min(&LARGEST_REQUEST) * direction as i64;
            self.requested.add(resource, node, change);
            if footprint.is_seated {
                self.seated.add(resource, node, change);
            }
        }
        for (resource, amount) in &footprint.non_zero_requests {
            self.non_zero_requested.add(resource, node, amount.min(&LARGEST_REQUEST) * direction as i64);
        }
        for pull in &footprint.pulls {
            revise(&mut self.pulls, pull.term.only_namespace().unwrap_or_default().into(), |pulls| {
                revise(pulls, pull.clone().into(), |nodes| nodes.count(node, direction));
            });
        }
        footprint.tolerates_devices.into_iter().for_each(|does| self.device_tolerations.count(does, direction));
        let seat = Seat { node, is_terminating: pod.phase == PodPhase::Terminating };
        revise(&mut self.censuses, namespace.into(), |census| census.count(&pod.labels, seat, direction));
        for term in &footprint.anti_affinity {
            revise(&mut self.repulsions, term.only_namespace().unwrap_or_default().into(), |terms| {
                revise(terms, term.clone().into(), |nodes| nodes.count(node, direction));
            });
        }
        for port in &footprint.ports {
            revise(&mut self.ports, port.clone(), |nodes| nodes.count(node, direction));
        }
        self.priorities.count(footprint.priority, direction);
    }
}
