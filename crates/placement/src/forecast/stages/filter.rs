//! Every node, judged for the first pod of one set.

use berth_model::forecast::{Cause, ClaimState, Verdict};
use itertools::Itertools;

use super::{Candidate, admit::Admitted};
use crate::{
    effort,
    filters::{Barrier, Case, When},
    gates::Gate,
    packing::Seating,
    snapshot::NodeSet,
};

pub(in crate::forecast) struct Judgement {
    /// In the scheduler's order.
    pub refused: Vec<Barrier>,
    /// The nodes whose labels, taints and volumes suit the pod, whatever runs on them.
    pub suited: NodeSet,
    /// The same without a claim that is yet to be bound.
    pub open: NodeSet,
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
        let (judgement, now, vacated) = workload.judge(&workload.case(index));
        seatings.now.push(now);
        seatings.vacated.push(vacated);
        let is_refused = admitted.by_quota == Verdict::Rejected || admitted.refused.contains(&index);
        Candidate {
            index,
            set,
            count,
            allowed: admitted.allowed[index],
            is_refused,
            judgement,
            reach: None,
            prospect: None,
        }
    });
    (candidates.collect(), seatings)
}

impl Judgement {
    /// Also gives what packing needs: the set as it is now, and as it would be if other workloads left.
    pub fn of(case: &Case, count: u32, one_per_node: bool) -> (Self, Seating, Seating) {
        let seating = |nodes, gates, shut: &[NodeSet]| {
            let mut seating = Seating::new(count, nodes, gates, shut, case.workload.len());
            seating.gates.extend(one_per_node.then(|| case.one_per_node()));
            seating
        };
        effort::spend(case.nodes().positions() * 10);
        let mut refused = case.barriers();
        // A claim that is not bound yet soon will be.
        let lasting =
            refused.iter().filter(|barrier| !matches!(barrier.cause, Cause::Claim { state: ClaimState::Unbound, .. }));
        let suited = case.among.without(lasting.map(|barrier| &barrier.nodes));
        let open = suited.without(refused.iter().map(|barrier| &barrier.nodes));

        let (causes, gates): (Vec<_>, Vec<_>) =
            case.checks().into_iter().map(|(cause, check)| (cause, check.gate)).unzip();
        let shut = gates.iter().map(|gate| gate.refused(case.among)).collect_vec();
        let feasible = open.without(&shut);
        let reasons = causes.into_iter().zip(&gates).zip(&shut).flat_map(|((cause, gate), nodes)| match gate {
            Gate::Devices(devices) => devices.reasons(nodes),
            _ => vec![Barrier { cause, nodes: nodes.clone() }],
        });
        for reason in reasons.filter(|reason| !reason.nodes.is_empty()) {
            match refused.iter_mut().find(|barrier| barrier.cause == reason.cause) {
                Some(same) => same.nodes |= &reason.nodes,
                None => refused.push(reason),
            }
        }
        let now = seating(open.clone(), gates, &shut);
        refused.sort_by_key(|barrier| barrier.cause.filter());

        let gates =
            Case { when: When::Vacated, ..*case }.checks().into_iter().map(|(_, check)| check.gate).collect_vec();
        let shut = gates.iter().map(|gate| gate.refused(&suited)).collect_vec();
        let possible = suited.without(&shut);
        let vacated = seating(suited.clone(), gates, &shut);
        (Self { refused, suited, open, possible, feasible }, now, vacated)
    }
}
