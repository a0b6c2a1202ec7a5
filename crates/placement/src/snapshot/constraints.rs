//! What it takes to judge an existing pod for another node.

use std::sync::Arc;

use berth_k8s::{Affinity, Container, Meta, NodeSelector, Pod, PodSpec, SpreadConstraint, Volume};
use berth_model::{StringMap, resources::PODS, taints::Toleration, workload::WorkloadName};

use super::{Footprint, NodeSet, Nodes, PodInfo, Snapshot, from_amount};

/// Where a pod may run. Its [`Footprint`] has the rest of what filters read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Constraints {
    pub node_selector: StringMap,
    affinity: Affinity,
    tolerations: Vec<Toleration>,
    spread: Vec<SpreadConstraint>,
    volumes: Vec<Volume>,
    /// Empty for the default one.
    pub scheduler: String,
    pub gates: Vec<String>,
    pub is_anchored: bool,
}

/// Equal for pods that ask for the same. It holds addresses, which stand for values because those are interned.
pub(crate) type Likeness = (*const Constraints, *const Footprint);

/// What pods ask of a node's labels and taints.
pub(crate) type Wishes<'a> = (&'a StringMap, Option<&'a NodeSelector>, &'a [Toleration]);

impl Constraints {
    pub fn of(pod: &Pod) -> Self {
        let spec = &pod.spec;
        // These never move. A DaemonSet's pod also names its node in its affinity, so no two could share.
        if pod.is_finished() || (pod.is_daemon() && !spec.node_name.is_empty()) {
            return Self::default();
        }
        let is_read = |volume: &&Volume| volume.claim_name("").is_some() || volume.disk().is_some();
        Self {
            node_selector: spec.node_selector.clone(),
            affinity: spec.affinity.clone(),
            tolerations: spec.tolerations.clone(),
            spread: spec.hard_spread().cloned().collect(),
            volumes: spec.volumes.iter().filter(is_read).cloned().collect(),
            scheduler: if spec.uses_default_scheduler() { String::new() } else { spec.scheduler_name.clone() },
            gates: spec.scheduling_gates.iter().map(|gate| gate.name.clone()).collect(),
            is_anchored: pod.is_anchored(),
        }
    }

    pub fn wishes(&self) -> Wishes<'_> {
        (&self.node_selector, self.affinity.node_affinity.required.as_ref(), &self.tolerations)
    }

    /// Whether a pod asks for no other nodes than these allow, once it has their whole selector.
    pub fn covers(&self, spec: &PodSpec) -> bool {
        spec.node_selector.iter().all(|(key, value)| self.node_selector.get(key) == Some(value))
            && spec.tolerations.iter().all(|toleration| self.tolerations.contains(toleration))
            && spec.affinity.node_affinity.required == self.affinity.node_affinity.required
    }
}

impl PodInfo {
    pub(crate) fn likeness(&self) -> Likeness {
        (Arc::as_ptr(&self.constraints), Arc::as_ptr(&self.footprint))
    }

    /// Whether a pod of its likeness might fare otherwise in another namespace.
    pub(crate) fn is_tied_to_namespace(&self) -> bool {
        let Constraints { affinity, spread, volumes, .. } = &*self.constraints;
        let has_terms = !(affinity.pod_affinity.required.is_empty() && self.footprint.anti_affinity.is_empty());
        has_terms || !(spread.is_empty() && volumes.is_empty() && self.footprint.device_claims.is_empty())
    }

    /// Whether any pod of its likeness fares as it does, whatever its namespace and its labels.
    pub(crate) fn is_interchangeable(&self, namespace: &str, snapshot: &Snapshot) -> bool {
        let mut repulsions = snapshot.load.repulsions(namespace).filter_map(|(term, _)| term.label_selector.as_ref());
        !self.is_tied_to_namespace() && !repulsions.any(|selector| selector.matches(|key| self.labels.get(key)))
    }

    /// The nodes that its selector and tolerations allow.
    pub(crate) fn allowed_nodes(&self, nodes: &Nodes) -> NodeSet {
        nodes.allowed(&self.constraints.node_selector, &self.constraints.tolerations)
    }

    pub(crate) fn controller_name(&self) -> Option<WorkloadName> {
        self.controller.as_ref().map(|owner| WorkloadName { kind: owner.kind.clone(), name: owner.name.clone() })
    }

    /// The pod that would replace it, as filters see one. It has no name and no node.
    pub(crate) fn successor(&self, namespace: &str) -> Pod {
        let Constraints { node_selector, affinity, tolerations, spread, volumes, .. } = (*self.constraints).clone();
        let requests = self.footprint.requests.iter().filter(|(resource, _)| **resource != *PODS);
        let requests = requests.map(|(resource, amount)| (resource.to_string(), from_amount(resource, *amount)));
        let ports = self.footprint.ports.iter().map(Into::into).collect();
        Pod {
            metadata: Meta {
                namespace: namespace.to_owned(),
                labels: self.labels.to_map(),
                owner_references: self.controller.as_deref().cloned().into_iter().collect(),
                ..Meta::default()
            },
            spec: PodSpec {
                node_selector,
                affinity,
                tolerations,
                topology_spread_constraints: spread,
                volumes,
                resource_claims: self.footprint.device_claims.to_vec(),
                priority: Some(self.footprint.priority),
                containers: vec![Container { ports, ..Container::sized("main", requests.collect()) }],
                ..PodSpec::default()
            },
            ..Pod::default()
        }
    }
}
