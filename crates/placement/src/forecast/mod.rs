//! Where a workload's pods would land, and why.

mod choices;
mod map;
mod packing;
mod report;
mod shortage;

use berth_model::forecast::{Code, Finding, Verdict};

use self::packing::{Packing, Seating};
pub use self::{choices::node_choices, report::Detail};
use crate::{
    api::Pod,
    filters::{Applicant, Barrier, Case, When},
    snapshot::{NodeId, NodeSet, Snapshot},
};

/// Pods that are alike, as their controller would send them to the API server.
#[derive(Clone, Debug)]
pub struct PodSet {
    pub name: String,
    pub count: u32,
    pub pod: Pod,
}

/// A forecast with its nodes still as sets. Its methods need the snapshot that it was made from.
#[derive(Clone, Debug)]
pub struct Outlook {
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
    /// Why the rest do not fit.
    pub shortage: Option<String>,
    pub feasible: NodeSet,
    /// Nodes that would be feasible if other workloads left.
    pub busy: NodeSet,
    /// In the scheduler's order.
    refused: Vec<Barrier>,
    landing: Vec<(NodeId, u32)>,
}

impl Outlook {
    pub fn verdict(&self) -> Verdict {
        self.sets.iter().map(|set| set.verdict).max().unwrap_or(Verdict::Fits)
    }
}

/// Judges all of a workload's pod sets together: each placed pod counts for the next.
pub fn forecast(snapshot: &Snapshot, sets: &[PodSet]) -> Outlook {
    let workload: Vec<_> = sets.iter().map(|set| Applicant::new(set.pod.clone())).collect();
    let mut judged = Vec::new();
    let (mut now, mut vacated) = (Vec::new(), Vec::new());
    for (set, PodSet { count, .. }) in sets.iter().enumerate() {
        let case = Case { snapshot, workload: &workload, set, when: When::Now };
        let mut refused = case.barriers();
        let mut allowed = snapshot.nodes.all().clone();
        refused.iter().for_each(|barrier| allowed -= &barrier.nodes);

        let (causes, gates): (Vec<_>, Vec<_>) = case.gates(&allowed).into_iter().unzip();
        let shut = causes
            .into_iter()
            .zip(&gates)
            .map(|(cause, gate)| Barrier { cause, nodes: gate.refused(snapshot.nodes.all()) });
        refused.extend(shut.filter(|barrier| !barrier.nodes.is_empty()));
        refused.sort_by_key(|barrier| barrier.cause.filter());
        let mut feasible = allowed.clone();
        refused.iter().for_each(|barrier| feasible -= &barrier.nodes);

        let later: Vec<_> =
            Case { when: When::Vacated, ..case }.gates(&allowed).into_iter().map(|(_, gate)| gate).collect();
        let mut possible = allowed.clone();
        later.iter().for_each(|gate| possible -= &gate.refused(&allowed));

        now.push(Seating { count: *count, nodes: feasible.clone(), gates });
        vacated.push(Seating { count: *count, nodes: possible.clone(), gates: later });
        judged.push((refused, &possible - &feasible, feasible));
    }

    let now = Packing::best(&now);
    let vacated = (!now.is_complete()).then(|| Packing::best(&vacated));
    let sets = sets.iter().zip(judged).enumerate().map(|(index, (set, (refused, busy, feasible)))| {
        let placed = now.placed(index);
        let at_best = vacated.as_ref().map_or(set.count, |packing| packing.placed(index));
        let verdict = match () {
            () if at_best < set.count => Verdict::Unschedulable,
            () if placed < set.count => Verdict::Waits,
            () => Verdict::Fits,
        };
        let (name, landing) = (set.name.clone(), now.landing(index));
        let mut outlook =
            SetOutlook { name, verdict, count: set.count, placed, shortage: None, feasible, busy, refused, landing };
        outlook.shortage = shortage::explain(&outlook, at_best, snapshot);
        outlook
    });
    let warnings = snapshot.staleness().map(|cause| Code::StaleSnapshot.says(cause)).into_iter().collect();
    Outlook { sets: sets.collect(), errors: Vec::new(), warnings }
}

impl SetOutlook {
    /// For a probe, whose pod is not going to land anywhere.
    #[must_use]
    pub fn without_landing(self) -> Self {
        Self { landing: Vec::new(), ..self }
    }
}
