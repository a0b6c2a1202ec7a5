//! What is remembered of pods that are gone: where they were allowed to run, and which were preempted.

use std::sync::Arc;

use berth_k8s::{Owner, Pod};
use berth_model::StringMap;

use super::{Constraints, PodInfo, Snapshot};

/// A lost pod is replaced within moments, so only the latest matter.
const MOST_DEPARTURES: usize = 4_096;

/// What is kept of a controller's pod that has ended or is gone.
#[derive(Clone)]
pub(super) struct Departure {
    namespace: Arc<str>,
    owner: Arc<Owner>,
    constraints: Arc<Constraints>,
    node: Option<Arc<str>>,
}

/// A pod that the scheduler has evicted. It may be gone before the next snapshot is published.
#[derive(Clone)]
pub struct Preemption {
    /// One more than that of the one before.
    pub serial: u64,
    pub namespace: Arc<str>,
    pub name: Arc<str>,
    pub pod: PodInfo,
}

impl Snapshot {
    /// The newest first.
    pub fn preemptions(&self) -> impl Iterator<Item = &Preemption> {
        self.preemptions.iter().rev()
    }

    pub(super) fn note_preemption(&mut self, namespace: &str, name: &str, pod: PodInfo) {
        let serial = self.preemptions.back().map_or(1, |last| last.serial + 1);
        if self.preemptions.len() == MOST_DEPARTURES {
            self.preemptions.pop_front();
        }
        self.preemptions.push_back(Preemption { serial, namespace: namespace.into(), name: name.into(), pod });
    }

    /// The node selector of an earlier pod of the same owner, if `pod` with that selector reaches no node that the
    /// earlier one could not. Owners are told apart by uid.
    pub fn precedent_of(&self, namespace: &str, pod: &Pod) -> Option<&StringMap> {
        let owner = pod.metadata.controller().filter(|owner| !owner.uid.is_empty())?;
        let present = self.pods.controlled_by(namespace, |other| other == Some(owner));
        let present = present.map(|(_, earlier)| (&earlier.constraints, earlier.node_name(&self.nodes)));
        let gone = self.departures.iter().filter(|one| *one.owner == *owner && *one.namespace == *namespace);
        let mut earlier = present.chain(gone.map(|one| (&one.constraints, one.node.as_deref())));
        let named = Some(pod.spec.node_name.as_str()).filter(|name| !name.is_empty());
        let found = earlier.find(|(earlier, node)| earlier.covers(&pod.spec) && (named.is_none() || named == *node));
        found.map(|(constraints, _)| &constraints.node_selector)
    }

    pub(super) fn note_departure(&mut self, namespace: &str, pod: &PodInfo) {
        let Some(owner) = pod.controller.clone() else { return };
        let node = pod.node.map(|node| self.nodes.name(node).clone());
        if self.departures.len() == MOST_DEPARTURES {
            self.departures.pop_front();
        }
        self.departures.push_back(Departure {
            namespace: namespace.into(),
            owner,
            constraints: pod.constraints.clone(),
            node,
        });
    }
}
