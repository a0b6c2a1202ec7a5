//! Every node, judged for the first pod of one set.

use berth_model::forecast::{Cause, ClaimState, Verdict};
use itertools::Itertools;

use super::{Candidate, admit::Admitted};
use crate::{
    filters::{Barrier, Case, When},
    gates::{Budget, Gate, Scope},
    packing::Seating,
    snapshot::NodeSet,
};

pub(in crate::forecast) struct Judgement {
    /// In the scheduler's order.
    pub refused: Vec<Barrier>,
    /// The nodes whose labels, taints and volumes suit the pod, whatever runs on them.
    pub suited: NodeSet,
    /// Those that would take it if other workloads left.
    pub possible: NodeSet,
    /// Those that would take it now.
    pub feasible: NodeSet,
}

/// What packing needs of each set.
#[derive(Default)]
pub(super) struct Seatings {
    pub now: Vec<Seating>,
    /// If other workloads left.
    pub vacated: Vec<Seating>,
}

pub(super) fn filter<'a>(admitted: &Admitted<'a>) -> (Vec<Candidate<'a>>, Seatings) {
    let (workload, mut seatings) = (&admitted.workload, Seatings::default());
    let candidates = workload.sets.iter().zip(&workload.counts).enumerate().map(|(index, (set, &count))| {
        let (judgement, now, vacated) = Judgement::of(&workload.case(index), count, set.per_node.is_some());
        seatings.now.push(now);
        seatings.vacated.push(vacated);
        let is_refused = admitted.by_quota == Verdict::Rejected || admitted.refused.contains(&index);
        Candidate { index, set, count, is_refused, judgement, reach: None, prospect: None }
    });
    (candidates.collect(), seatings)
}

impl Judgement {
    /// Also gives what packing needs: the set as it is now, and as it would be if other workloads left.
    pub fn of(case: &Case, count: u32, one_per_node: bool) -> (Self, Seating, Seating) {
        let seating = |nodes, gates, shut: &[NodeSet]| {
            let mut seating = Seating::new(count, nodes, gates, shut, case.workload.len());
            let own = (0..case.workload.len()).map(|set| set == case.set).collect();
            seating.gates.extend(one_per_node.then(|| {
                Gate::Budget(Budget::exclusion(Scope::Node, case.nodes(), std::iter::empty(), own, case.set))
            }));
            seating
        };
        let mut refused = case.barriers();
        // A claim that is not bound yet soon will be.
        let lasting =
            refused.iter().filter(|barrier| !matches!(barrier.cause, Cause::Claim { state: ClaimState::Unbound, .. }));
        let suited = case.among.without(lasting.map(|barrier| &barrier.nodes));
        let open = suited.without(refused.iter().map(|barrier| &barrier.nodes));

        let (causes, gates): (Vec<_>, Vec<_>) = case.gates().into_iter().unzip();
        let shut = gates.iter().map(|gate| gate.refused(case.among)).collect_vec();
        let feasible = open.without(&shut);
        let now = seating(open, gates, &shut);
        refused.extend(
            causes
                .into_iter()
                .zip(shut)
                .filter(|(_, nodes)| !nodes.is_empty())
                .map(|(cause, nodes)| Barrier { cause, nodes }),
        );
        refused.sort_by_key(|barrier| barrier.cause.filter());

        let gates = Case { when: When::Vacated, ..*case }.gates().into_iter().map(|(_, gate)| gate).collect_vec();
        let shut = gates.iter().map(|gate| gate.refused(&suited)).collect_vec();
        let possible = suited.without(&shut);
        let vacated = seating(suited.clone(), gates, &shut);
        (Self { refused, suited, possible, feasible }, now, vacated)
    }
}
