//! What a forecast is asked about.

use std::sync::Arc;

use berth_k8s::{LabelSelector, PersistentVolumeClaim, Pod, PodTerm, Volume};
use berth_model::{StringMap, taints::Toleration};

use crate::snapshot::{Footprint, NodeId, Nodes};

/// Pods that are alike.
#[derive(Clone, Debug)]
pub struct PodSet {
    pub name: String,
    pub count: u32,
    /// How many pods an autoscaler may grow it to.
    pub most: Option<u32>,
    /// With its namespace, which is the same for all of a workload's sets.
    pub pod: Pod,
    pub origin: Origin,
    /// Set for a DaemonSet, whose nodes decide its count.
    pub per_node: Option<Coverage>,
    /// It runs when the others are gone, so it needs no room beside them and does not decide the verdict.
    pub is_cleanup: bool,
    /// The names of its pods that exist. An update gives up their room and their quota.
    pub replaces: Vec<String>,
    /// Those of them that it has no reason to replace. They count towards `count`, on the nodes where they are.
    pub stays: Vec<Stay>,
    pub pace: Pace,
    pub steps: Steps,
    /// Those of its pods that differ from the rest.
    pub parts: Vec<Part>,
    /// The claims that its controller makes for all its pods, unless they exist.
    pub claims: Vec<PersistentVolumeClaim>,
    /// That of its ReplicaSet or StatefulSet, over which the scheduler spreads pods by default.
    pub selector: Option<LabelSelector>,
    /// Whether it has a controller of its own, so that its pods mingle with the other sets' in the scheduler's queue.
    pub races: bool,
    /// Whether `pod` came back from a dry run, which shows what admission does.
    pub is_admitted: bool,
    /// The names of old pods that go only once the new ones run.
    pub keeps: Vec<String>,
    /// What admission adds to its node selector, of which a DaemonSet's controller knows nothing.
    pub imposed_selector: StringMap,
    /// The nodes that Kueue has picked, each with its number of pods. Empty if they are the scheduler's to pick.
    pub pinned: Vec<(Arc<str>, u32)>,
}

#[derive(Clone, Debug)]
pub struct Stay {
    pub pod: String,
    pub node: String,
}

/// How many of a set's pods have to run at once, and beside which of the old ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// All, once the old ones have gone.
    #[default]
    Together,
    /// Any number. Each ends by itself, and makes room for the next.
    Waves,
    /// All in the end. Old ones go only while no more than this many of the count are unavailable.
    Rolling { unavailable: u32 },
    /// All, before any old one goes.
    Beside,
}

/// When a set runs, in a workload whose sets wait for each other to complete.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    pub first: u32,
    /// The first step at which it has completed, if any waits for that.
    pub end: Option<u32>,
}

/// Some of a set's pods, by what they have beyond the set's own.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub count: u32,
    /// The names that its pods have, where those are known beforehand.
    pub pods: Vec<String>,
    pub labels: StringMap,
    pub node_selector: StringMap,
    pub tolerations: Vec<Toleration>,
    /// Each takes the place of the volume of its name.
    pub volumes: Vec<Volume>,
    pub affinity: Vec<PodTerm>,
    pub anti_affinity: Vec<PodTerm>,
}

impl Pace {
    /// How many of `count` pods have to run at one time.
    pub(crate) fn fewest(self, count: u32) -> u32 {
        if self == Self::Waves { count.min(1) } else { count }
    }
}

impl Steps {
    pub(crate) fn contains(self, step: u32) -> bool {
        self.first <= step && self.end.is_none_or(|end| step < end)
    }
}

/// Who sends the pods to the API server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A controller, which tries again while a quota is used up.
    #[default]
    Controller,
    /// The caller, once.
    Caller,
    /// No one: the pod exists, and has been through admission.
    Stored,
}

impl PodSet {
    pub const MOST_PARTS: usize = 128;

    pub fn new(name: impl Into<String>, count: u32, pod: Pod) -> Self {
        Self {
            name: name.into(),
            count,
            most: None,
            pod,
            origin: Origin::Controller,
            per_node: None,
            is_cleanup: false,
            replaces: Vec::new(),
            stays: Vec::new(),
            pace: Pace::Together,
            steps: Steps::default(),
            parts: Vec::new(),
            claims: Vec::new(),
            selector: None,
            races: false,
            is_admitted: false,
            keeps: Vec::new(),
            imposed_selector: StringMap::new(),
            pinned: Vec::new(),
        }
    }

    /// The GPUs and their like that all its pods request.
    pub fn gpus(&self) -> i64 {
        Footprint::of(&self.pod).gpus.saturating_mul(self.count.into())
    }

    /// Whether its pods are made as soon as its workload starts.
    pub fn starts_first(&self) -> bool {
        self.steps.first == 0 && !self.is_cleanup
    }

    /// Those of [`pinned`](Self::pinned) whose nodes exist.
    pub(crate) fn pins<'a>(&'a self, nodes: &'a Nodes) -> impl Iterator<Item = (NodeId, u32)> + 'a {
        self.pinned.iter().filter_map(|(node, pods)| Some((nodes.find(node)?, *pods)))
    }

    pub(crate) fn pinned_pods(&self) -> u32 {
        self.pinned.iter().map(|(_, pods)| pods).sum()
    }

    /// Pods that have been through admission, or stand in for such.
    pub fn stored(name: impl Into<String>, count: u32, pod: Pod) -> Self {
        Self { origin: Origin::Stored, ..Self::new(name, count, pod) }
    }
}

/// Which nodes ought to have a pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    AllNodes,
    /// It is meant for only those that its selector picks.
    SelectedNodes,
}
