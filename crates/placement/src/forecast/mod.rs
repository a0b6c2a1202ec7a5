//! Where a workload's pods would land, and why.

mod caveats;
mod choices;
mod coverage;
mod gaps;
mod judgement;
mod map;
mod occupancy;
mod reliance;
mod report;
mod scale_up;
mod shortage;
mod supply;
mod waiting;
mod what_if;

use berth_model::forecast::{Finding, Growth, PoolAnswer, Room, ScaleUp, Verdict};
use itertools::Itertools;

pub use self::{
    choices::node_choices,
    coverage::Coverage,
    gaps::gaps,
    map::{Chart, Paint, Window},
    occupancy::occupied,
    reliance::Reliance,
    report::Detail,
    scale_up::usable_pools,
    waiting::waiting,
    what_if::what_if,
};
pub(crate) use self::{coverage::targets as daemon_targets, map::Gauges};
use self::{
    judgement::Judgement,
    scale_up::{Plan, Prospect, Prospects},
    shortage::Tally,
};
use crate::{
    admission::{self, quota::Quotas},
    api::{Kind, LimitRange, Pod, ResourceQuota},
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
    pub scale_up: Vec<ScaleUp>,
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
    /// The same without the set's name and count, where it can be said so.
    pub reason: Option<String>,
    pub feasible: NodeSet,
    /// Nodes that would be feasible if other workloads left.
    pub busy: NodeSet,
    pub room: Room,
    /// Empty if today's nodes hold all that the set may come to.
    pub pools: Vec<PoolAnswer>,
    /// In the scheduler's order.
    refused: Vec<Barrier>,
    landing: Vec<(NodeId, u32)>,
}

/// How many forecasts one page may ask for. Each takes longer the more nodes there are.
pub fn allowance(snapshot: &Snapshot) -> usize {
    (200_000 / snapshot.nodes.all().len().max(1)).clamp(20, 400)
}

/// A workload's pod sets after admission, in the cluster without its present pods.
struct Workload<'a> {
    snapshot: &'a Snapshot,
    sets: &'a [PodSet],
    applicants: Vec<Applicant>,
    counts: Vec<u32>,
}

impl<'a> Workload<'a> {
    fn of_one_pod(set: &'a PodSet, snapshot: &'a Snapshot) -> Self {
        Self { snapshot, sets: std::slice::from_ref(set), applicants: vec![admit(set, snapshot).0], counts: vec![1] }
    }

    fn case(&self, set: usize) -> Case<'_> {
        Case {
            snapshot: self.snapshot,
            among: self.snapshot.nodes.all(),
            workload: &self.applicants,
            set,
            when: When::Now,
        }
    }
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
        self.reason = None;
        self.landing.clear();
    }
}

/// Judges all of a workload's pod sets together: first as the API server would, then as the scheduler would, with each
/// placed pod counting for the next.
pub fn forecast(today: &Snapshot, sets: &[PodSet]) -> Outlook {
    assess(today, sets).0
}

/// Whether a pod without volumes or pod affinity might fare otherwise in another namespace: its own has a quota or a
/// limit range, or some pod keeps away from pods with its labels there.
pub fn depends_on_namespace(snapshot: &Snapshot, Pod { metadata, .. }: &Pod) -> bool {
    let mut selectors =
        snapshot.load.repulsions(&metadata.namespace).filter_map(|(term, _)| term.label_selector.as_ref());
    snapshot.within::<ResourceQuota>(&metadata.namespace).next().is_some()
        || snapshot.within::<LimitRange>(&metadata.namespace).next().is_some()
        || selectors.any(|selector| selector.matches_map(&metadata.labels))
}

/// Also gives the cluster with the nodes that pools would add.
fn assess(today: &Snapshot, sets: &[PodSet]) -> (Outlook, Option<Plan>) {
    let freed = without_own_pods(today, sets);
    let snapshot = freed.as_ref().unwrap_or(today);
    let (applicants, faults): (Vec<_>, Vec<_>) = sets.iter().map(|set| admit(set, snapshot)).unzip();
    let mut workload = Workload { snapshot, sets, applicants, counts: Vec::new() };
    let count = |(index, set): (usize, &PodSet)| {
        set.per_node.map_or(set.count, |_| coverage::targets(&workload.case(index)).len() as u32)
    };
    workload.counts = sets.iter().enumerate().map(count).collect();
    let (case, counts) = (|set| workload.case(set), &workload.counts);

    let quotas = quotas(&workload, today);
    let (by_quota, quota_errors) = match quotas.judge(counts) {
        (Verdict::Waits, errors) if sets.iter().any(|set| set.origin == Origin::Caller) => (Verdict::Rejected, errors),
        judged => judged,
    };

    let (judgements, now, vacated): (Vec<_>, Vec<_>, Vec<_>) =
        (0..sets.len()).map(|set| Judgement::of(&case(set), counts[set], sets[set].per_node.is_some())).multiunzip();
    let now = Packing::best(now);
    let vacated = (!now.board.is_complete()).then(|| Packing::best(vacated));

    // For each set that may grow: how far quota lets it, and how far today's nodes do.
    let reach = sets.iter().enumerate().map(|(index, set)| {
        let allowed = set.most?.min(counts[index].saturating_add(quotas.headroom(index, counts)));
        Some((allowed, now.grown(index, allowed)))
    });
    let reach = reach.collect_vec();
    let is_cramped =
        |index: usize| now.board.waiting(index) > 0 || reach[index].is_some_and(|(allowed, fits)| fits < allowed);
    let prospects =
        if (0..sets.len()).any(is_cramped) { Prospects::of(&workload, vacated.as_ref()) } else { Prospects::default() };

    let mut started = vec![0; sets.len()];
    let mut outlooks = Vec::new();
    for (index, (set, judgement)) in sets.iter().zip(judgements).enumerate() {
        let (count, with_node) = (counts[index], now.board.placed(index));
        let on_empty = vacated.as_ref().map_or(count, |packing| packing.board.placed(index));
        let without_pools = Prospect { placed: with_node, at_best: on_empty, ..Prospect::default() };
        let prospect = prospects.sets.get(index).cloned().unwrap_or(without_pools);
        let tally =
            Tally { count, now: with_node, grown: prospect.placed.max(with_node), on_empty, at_best: prospect.at_best };
        // A DaemonSet that reaches no node starts nothing, which is never what was meant.
        let reaches_none = count == 0 && set.per_node == Some(Coverage::AllNodes);
        let by_nodes = if reaches_none { Verdict::Unschedulable } else { tally.verdict() };

        let is_refused = !faults[index].is_empty() || by_quota == Verdict::Rejected;
        let allowed = if is_refused { 0 } else { quotas.headroom(index, &started) };
        let placed = with_node.min(allowed);
        started[index] = tally.grown.min(allowed);

        let room = supply::survey(&case(index), &judgement.suited, count, with_node);
        let growth = set.most.zip(reach[index]).map(|(most, (allowed, fits))| Growth {
            most,
            fits,
            with_pools: Some(allowed.min(fits.saturating_add(prospect.potential))).filter(|pods| *pods > fits),
        });
        let shortage =
            shortage::explain(&case(index), &set.name, &judgement, &room, tally, prospect.hindrance.as_deref());
        outlooks.push(SetOutlook {
            name: set.name.clone(),
            verdict: match allowed {
                _ if is_refused => Verdict::Rejected,
                _ if allowed < count => by_nodes.max(Verdict::Waits),
                _ => by_nodes,
            },
            count,
            placed,
            shortage: shortage.as_ref().map(ToString::to_string),
            reason: shortage.and_then(|shortage| shortage.reason),
            room: Room { growth, ..room },
            pools: if is_cramped(index) { prospect.answers } else { Vec::new() },
            landing: now.board.landing(index, placed),
            busy: &judgement.possible - &judgement.feasible,
            feasible: judgement.feasible,
            refused: judgement.refused,
        });
    }

    let Prospects { scale_up, warnings: doubts, plan, .. } = prospects;
    let mut warnings = Vec::new();
    for (index, outlook) in outlooks.iter().enumerate() {
        warnings.extend(caveats::of_set(&case(index), outlook, plan.as_ref()));
        warnings.extend(sets[index].per_node.and_then(|coverage| coverage::gaps(&case(index), outlook, coverage)));
    }
    let grown = plan.as_ref().map(|plan| &plan.packing).filter(|packing| packing.board.is_complete());
    warnings.extend(caveats::of_workload(grown.unwrap_or(&now), vacated.as_ref().filter(|_| grown.is_none())));
    warnings.extend(doubts);
    let mut errors = faults.into_iter().flatten().chain(quota_errors).collect_vec();
    errors.extend(reliance::doubt_shortages(&mut outlooks, sets, snapshot));
    let verdict = outlooks.iter().map(|set| set.verdict).fold(by_quota, Verdict::max);
    let mut outlook = Outlook { verdict, sets: outlooks, scale_up, errors, warnings };
    Reliance::of(sets).qualify(&mut outlook, snapshot);
    (outlook, plan)
}

/// With what the workload's present pods are charged given back.
fn quotas<'a>(workload: &Workload<'a>, today: &Snapshot) -> Quotas<'a> {
    let pods = workload.sets.iter().zip(&workload.applicants);
    let charged = pods.map(|(set, one)| (set.origin != Origin::Stored).then_some((set.name.as_str(), &one.pod)));
    let mut quotas = Quotas::of(&charged.collect_vec(), workload.snapshot);
    for (index, set) in workload.sets.iter().enumerate() {
        quotas.release(index, set.replaces.iter().filter_map(|name| today.pods.get(&set.pod.metadata.namespace, name)));
    }
    quotas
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
