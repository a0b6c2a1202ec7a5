//! What the API server makes of each set's pods, and how many its quotas allow.

use berth_model::forecast::{Finding, Verdict};
use itertools::Itertools;

use crate::{
    admission::{self, quota::Quotas},
    filters::{Case, IncomingPod, When},
    pod_set::{Origin, PodSet},
    snapshot::Snapshot,
};

/// A workload's pod sets after admission, in the cluster without its present pods.
pub(in crate::forecast) struct Workload<'a> {
    pub snapshot: &'a Snapshot,
    pub sets: &'a [PodSet],
    pub incoming: Vec<IncomingPod>,
    pub counts: Vec<u32>,
}

pub(super) struct Admitted<'a> {
    pub workload: Workload<'a>,
    pub quotas: Quotas<'a>,
    pub by_quota: Verdict,
    /// The places of the sets whose pods it would refuse, whatever the quotas say.
    pub refused: Vec<usize>,
    pub errors: Vec<Finding>,
}

/// `today` still has the workload's present pods, which `view` lacks.
pub(super) fn admit<'a>(sets: &'a [PodSet], view: &'a Snapshot, today: &Snapshot) -> Admitted<'a> {
    let (incoming, faults): (Vec<_>, Vec<_>) = sets.iter().map(|set| admit_pod(set, view)).unzip();
    let mut workload = Workload { snapshot: view, sets, incoming, counts: Vec::new() };
    let count = |(index, set): (usize, &PodSet)| {
        set.per_node.map_or(set.count, |_| workload.case(index).daemon_targets().len() as u32)
    };
    workload.counts = sets.iter().enumerate().map(count).collect();

    let quotas = quotas(&workload, today);
    let (by_quota, quota_errors) = match quotas.judge(&workload.counts) {
        (Verdict::Waits, errors) if sets.iter().any(|set| set.origin == Origin::Caller) => (Verdict::Rejected, errors),
        judged => judged,
    };
    let refused = faults.iter().positions(|faults| !faults.is_empty()).collect();
    Admitted { workload, quotas, by_quota, refused, errors: faults.into_iter().flatten().chain(quota_errors).collect() }
}

pub(in crate::forecast) fn admit_pod(set: &PodSet, snapshot: &Snapshot) -> (IncomingPod, Vec<Finding>) {
    let mut pod = set.pod.clone();
    let faults =
        if set.origin == Origin::Stored { Vec::new() } else { admission::admit(&mut pod, &set.name, snapshot) };
    (IncomingPod::new(pod), faults)
}

/// With what the workload's present pods are charged given back.
fn quotas<'a>(workload: &Workload<'a>, today: &Snapshot) -> Quotas<'a> {
    let pods = workload.sets.iter().zip(&workload.incoming);
    let charged = pods.map(|(set, one)| (set.origin != Origin::Stored).then_some((set.name.as_str(), &one.pod)));
    let mut quotas = Quotas::of(&charged.collect_vec(), workload.snapshot);
    for (index, set) in workload.sets.iter().enumerate() {
        quotas.release(index, set.replaces.iter().filter_map(|name| today.pods.get(&set.pod.metadata.namespace, name)));
    }
    quotas
}

impl<'a> Workload<'a> {
    pub fn of_one_pod(set: &'a PodSet, snapshot: &'a Snapshot) -> Self {
        let incoming = vec![admit_pod(set, snapshot).0];
        Self { snapshot, sets: std::slice::from_ref(set), incoming, counts: vec![1] }
    }

    pub fn case(&self, set: usize) -> Case<'_> {
        Case {
            snapshot: self.snapshot,
            among: self.snapshot.nodes.all(),
            workload: &self.incoming,
            set,
            when: When::Now,
        }
    }
}
