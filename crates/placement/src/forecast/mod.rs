//! Where a workload's pods would land, and why.

mod caveats;
mod choices;
mod coverage;
mod judgement;
mod map;
mod occupancy;
mod report;
mod shortage;
mod supply;

use berth_model::forecast::{Finding, Growth, Room, Verdict};
use itertools::Itertools;

use self::judgement::Judgement;
pub use self::{choices::node_choices, coverage::Coverage, occupancy::occupied, report::Detail};
use crate::{
    admission::{self, quota::Quotas},
    api::{Kind, Pod},
    filters::{Applicant, Barrier, Case, When},
    packing::Packing,
    snapshot::{Index, NodeId, NodeSet, Snapshot},
};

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

/// A forecast with its nodes still as sets. Its methods need the snapshot that it was made from.
#[derive(Clone, Debug)]
pub struct Outlook {
    pub verdict: Verdict,
    pub sets: Vec<SetOutlook>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct SetOutlook {
    pub name: String,
    pub verdict: Verdict,
    pub count: u32,
    pub placed: u32,
    /// Why the nodes do not take the rest.
    pub shortage: Option<String>,
    pub feasible: NodeSet,
    /// Nodes that would be feasible if other workloads left.
    pub busy: NodeSet,
    pub room: Room,
    /// In the scheduler's order.
    refused: Vec<Barrier>,
    landing: Vec<(NodeId, u32)>,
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
            replaces: Vec::new(),
        }
    }
}

impl SetOutlook {
    /// The nodes that would take a pod, now or if other workloads left.
    pub fn possible(&self) -> NodeSet {
        let mut nodes = self.busy.clone();
        nodes |= &self.feasible;
        nodes
    }

    /// Takes back the placement, since nothing is going to be placed.
    pub fn withdraw(&mut self, verdict: Verdict) {
        (self.verdict, self.placed, self.shortage, self.room.growth) = (verdict, 0, None, None);
        self.landing.clear();
    }
}

/// Judges all of a workload's pod sets together: first as the API server would, then as the scheduler would, with each
/// placed pod counting for the next.
pub fn forecast(today: &Snapshot, sets: &[PodSet]) -> Outlook {
    let freed = without_own_pods(today, sets);
    let snapshot = freed.as_ref().unwrap_or(today);
    let (workload, faults): (Vec<_>, Vec<_>) = sets.iter().map(|set| admit(set, snapshot)).unzip();
    let case = |set| Case { snapshot, among: snapshot.nodes.all(), workload: &workload, set, when: When::Now };
    let count = |(index, set): (usize, &PodSet)| {
        set.per_node.map_or(set.count, |_| coverage::targets(&case(index)).len() as u32)
    };
    let counts = sets.iter().enumerate().map(count).collect_vec();
    let charged = sets
        .iter()
        .zip(&workload)
        .map(|(set, one)| (set.origin != Origin::Stored).then_some((set.name.as_str(), &one.pod)));
    let mut quotas = Quotas::of(&charged.collect_vec(), snapshot);
    for (index, set) in sets.iter().enumerate() {
        quotas.release(index, set.replaces.iter().filter_map(|name| today.pods.get(&set.pod.metadata.namespace, name)));
    }
    let (by_quota, quota_errors) = match quotas.judge(&counts) {
        (Verdict::Waits, errors) if sets.iter().any(|set| set.origin == Origin::Caller) => (Verdict::Rejected, errors),
        judged => judged,
    };

    let (judgements, now, vacated): (Vec<_>, Vec<_>, Vec<_>) =
        (0..sets.len()).map(|set| Judgement::of(&case(set), counts[set], sets[set].per_node.is_some())).multiunzip();
    let now = Packing::best(now);
    let vacated = (!now.board.is_complete()).then(|| Packing::best(vacated));

    let mut started = vec![0; sets.len()];
    let mut outlooks = Vec::new();
    for (index, (set, judgement)) in sets.iter().zip(judgements).enumerate() {
        let count = counts[index];
        let with_node = now.board.placed(index);
        let at_best = vacated.as_ref().map_or(count, |packing| packing.board.placed(index));
        // A DaemonSet that reaches no node starts nothing, which is never what was meant.
        let reaches_none = count == 0 && set.per_node == Some(Coverage::AllNodes);
        let by_nodes = verdict_of(count.max(reaches_none.into()), with_node, at_best);
        let room = supply::survey(&case(index), &judgement.suited, count, with_node);
        let growth = set.most.map(|most| {
            let fits = now.grown(index, most.min(count.saturating_add(quotas.headroom(index, &counts))));
            Growth { most, fits }
        });
        let is_refused = !faults[index].is_empty() || by_quota == Verdict::Rejected;
        let placed = if is_refused { 0 } else { with_node.min(quotas.headroom(index, &started)) };
        started[index] = placed;
        let shortage = shortage::explain(&case(index), (&set.name, count), &judgement, &room, with_node, at_best);
        outlooks.push(SetOutlook {
            name: set.name.clone(),
            verdict: if is_refused { Verdict::Rejected } else { by_nodes.max(verdict_of(count, placed, count)) },
            count,
            placed,
            shortage,
            room: Room { growth, ..room },
            landing: now.board.landing(index, placed),
            busy: &judgement.possible - &judgement.feasible,
            feasible: judgement.feasible,
            refused: judgement.refused,
        });
    }

    let mut warnings =
        outlooks.iter().enumerate().flat_map(|(set, outlook)| caveats::of_set(&case(set), outlook)).collect_vec();
    warnings.extend(
        outlooks
            .iter()
            .enumerate()
            .filter_map(|(set, outlook)| coverage::gaps(&case(set), outlook, sets[set].per_node?)),
    );
    warnings.extend(caveats::of_workload(snapshot, &now, vacated.as_ref()));
    Outlook {
        verdict: outlooks.iter().map(|set| set.verdict).fold(by_quota, Verdict::max),
        sets: outlooks,
        errors: faults.into_iter().flatten().chain(quota_errors).collect(),
        warnings,
    }
}

/// `None` if the workload has no pods yet.
fn without_own_pods(snapshot: &Snapshot, sets: &[PodSet]) -> Option<Snapshot> {
    let mut own =
        sets.iter().flat_map(|set| set.replaces.iter().map(|name| (&set.pod.metadata.namespace, name))).peekable();
    own.peek()?;
    let mut index = Index::resume(snapshot.clone());
    own.for_each(|(namespace, name)| index.remove(Kind::Pod, namespace, name));
    Some(index.snapshot())
}

fn admit(set: &PodSet, snapshot: &Snapshot) -> (Applicant, Vec<Finding>) {
    let mut pod = set.pod.clone();
    let faults =
        if set.origin == Origin::Stored { Vec::new() } else { admission::admit(&mut pod, &set.name, snapshot) };
    (Applicant::new(pod), faults)
}

/// `at_best` is how many pods would have a place if other workloads left.
fn verdict_of(count: u32, placed: u32, at_best: u32) -> Verdict {
    if at_best < count {
        Verdict::Unschedulable
    } else if placed < count {
        Verdict::Waits
    } else {
        Verdict::Fits
    }
}
