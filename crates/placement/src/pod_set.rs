//! What a forecast is asked about.

use berth_k8s::Pod;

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
        }
    }
}

/// Which nodes ought to have a pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    AllNodes,
    /// It is meant for only those that its selector picks.
    SelectedNodes,
}
