//! What the API server makes of each set's pods, and how many its quotas allow.

use berth_model::forecast::{Finding, Verdict};
use itertools::Itertools;

use crate::{
    admission::{self, quota::Quotas},
    filters::{Case, IncomingPod},
    forecast::Workload,
    pod_set::{Origin, PodSet},
    scheduler,
    snapshot::Snapshot,
};

pub(in crate::forecast) struct Admitted<'a> {
    pub workload: Workload<'a>,
    pub quotas: Quotas<'a>,
    pub by_quota: Verdict,
    /// For each set, how many pods it would take now. Quota goes to the sets in their order.
    pub allowed: Vec<u32>,
    /// The places of the sets whose pods it would refuse, whatever the quotas say.
    pub refused: Vec<usize>,
    pub errors: Vec<Finding>,
}

/// `today` still has the workload's present pods, which `view` lacks.
pub(in crate::forecast) fn admit<'a>(sets: &'a [PodSet], view: &'a Snapshot, today: &Snapshot) -> Admitted<'a> {
    let (incoming, mut faults): (Vec<_>, Vec<_>) = sets.iter().map(|set| admit_pod(set, view)).unzip();
    let mut workload = Workload::new(view, sets, incoming);
    for (index, set) in sets.iter().enumerate() {
        if set.per_node.is_some() {
            workload.counts[index] = daemons(set, &workload.case(index));
        } else if set.count > 0 && workload.seeking(index) == 0 {
            faults[index].clear();
        }
    }
    let quotas = quotas(&workload, today);
    let fewest = sets.iter().zip(&workload.counts).map(|(set, count)| set.pace.fewest(*count)).collect_vec();
    let is_sent_once = sets.iter().any(|set| set.origin == Origin::Caller);
    let (by_quota, quota_errors) = match quotas.judge(&workload.counts, &fewest) {
        (Verdict::Waits, errors) if is_sent_once && quotas.refuses(&workload.counts) => (Verdict::Rejected, errors),
        judged => judged,
    };
    let refused = faults.iter().positions(|faults| !faults.is_empty()).collect_vec();
    let mut allowed = vec![0; sets.len()];
    for set in (0..sets.len()).filter(|set| by_quota != Verdict::Rejected && !refused.contains(set)) {
        allowed[set] = quotas.headroom(set, &allowed).clamp(workload.staying(set), workload.counts[set]);
    }
    let errors = faults.into_iter().flatten().chain(quota_errors).collect();
    Admitted { workload, quotas, by_quota, allowed, refused, errors }
}

pub(in crate::forecast) fn admit_pod(set: &PodSet, snapshot: &Snapshot) -> (IncomingPod, Vec<Finding>) {
    let mut pod = set.pod.clone();
    pod.spec.node_selector.extend(set.imposed_selector.clone());
    let faults =
        if set.origin == Origin::Stored { Vec::new() } else { admission::admit(&mut pod, &set.name, snapshot) };
    let mut incoming = IncomingPod::new(pod);
    incoming.pinned = (!set.pinned.is_empty()).then(|| set.pins(&snapshot.nodes).map(|(node, _)| node).collect());
    scheduler::complete(&mut incoming, set.selector.as_ref(), snapshot);
    (incoming, faults)
}

/// How many pods a DaemonSet's controller makes. It knows nothing of what admission adds to their selector.
fn daemons(set: &PodSet, case: &Case) -> u32 {
    let mut pod = case.pod().clone();
    pod.spec.node_selector.retain(|key, _| !set.imposed_selector.contains_key(key));
    Case { workload: &[IncomingPod::new(pod)], set: 0, ..*case }.daemon_targets().len() as u32
}

/// With what the workload's present pods are charged given back. No quota evicts a pod that exists.
fn quotas<'a>(workload: &Workload<'a>, today: &Snapshot) -> Quotas<'a> {
    if workload.all_seeking() == 0 && workload.counts.iter().any(|count| *count > 0) {
        return Quotas::default();
    }
    let pods = workload.sets.iter().zip(workload.incoming.iter());
    let charged = pods.map(|(set, one)| (set.origin != Origin::Stored).then_some((set.name.as_str(), one)));
    let mut quotas = Quotas::of(&charged.collect_vec(), workload.snapshot);
    for set in workload.sets {
        let namespace = &set.pod.metadata.namespace;
        for (name, pod) in set.replaces.iter().filter_map(|name| today.pods.entry(namespace, name)) {
            if workload.snapshot.pods.get(namespace, name).is_some() { quotas.keep(pod) } else { quotas.release(pod) }
        }
    }
    quotas
}
