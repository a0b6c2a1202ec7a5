//! What the stages found about each pod set, in numbers and in words.

use berth_model::forecast::{Code, Growth, Room, Verdict};
use itertools::Itertools;

use super::{Admitted, Candidate, place::Placement, remedy::Reach, verdict};
use crate::{
    forecast::{
        Aftermath, Assessment, Reliance, SetOutlook, Terms, Workload, attachment, caveats, coverage, devices, pending,
        playout::left_to_chance,
        scale_up::{self, Prospect, Prospects},
        shortage::{Inquiry, Tally},
        supply,
    },
    packing::Board,
    pod_set::Pace,
};

pub(super) fn explain(
    admitted: &Admitted,
    candidates: Vec<Candidate>,
    placement: Placement,
    prospects: Prospects,
    terms: Terms,
) -> Assessment {
    let Admitted { workload, quotas, allowed, .. } = admitted;
    let Prospects { scale_up, mut doubts, hopes, plan, landings, .. } = prospects;
    let mut sets = candidates.into_iter().map(|one| one.outlook(admitted, &placement)).collect_vec();
    let (mut errors, mut warnings) = (admitted.errors.clone(), Vec::new());
    for (index, (outlook, set)) in sets.iter_mut().zip(workload.sets).enumerate() {
        let case = workload.case(index);
        outlook.land_as_pinned(set, case.nodes());
        doubts.extend(caveats::doubts(&case, outlook).filter(|_| workload.seeking(index) > 0));
        warnings.extend(caveats::warnings(&case, outlook, set));
        warnings.extend(
            terms.yields.then(|| pending::warnings(&case, workload.sets, outlook, plan.as_ref())).into_iter().flatten(),
        );
        warnings.extend(set.per_node.and_then(|coverage| coverage::gaps(&case, outlook, coverage)));
        if set.per_node.is_none() && outlook.is_short() {
            let by_chance = placement.packing.is_uncertain.then(left_to_chance);
            let unseen = [scale_up::unseen(&case, outlook), devices::unseen(&case, outlook), by_chance];
            let hopes = hopes.iter().cloned().chain(unseen.into_iter().flatten()).collect_vec();
            warnings.extend(caveats::device_taint(&case, outlook).filter(|_| !set.is_admitted));
            outlook.verdict = if hopes.is_empty() { outlook.verdict } else { Verdict::Unknown };
            errors.extend(hopes);
        }
    }
    match (placement.packing.is_uncertain, placement.is_stuck) {
        (true, false) if placement.packing.board.is_complete() => doubts.push(left_to_chance()),
        (true, _) => warnings.push(left_to_chance()),
        (false, true) => warnings.push(Code::PackingDependent.says(
            "Today's nodes would hold these pods if they were packed well, but the scheduler places them one by one.",
        )),
        (false, false) => {}
    }
    let aftermath = Aftermath {
        view: plan.map_or_else(|| placement.cleared(workload.snapshot), |plan| plan.snapshot),
        pods: workload.incoming.clone(),
        landings: landings.unwrap_or_else(|| sets.iter().map(|set| set.landing.clone()).collect()),
        quotas: quotas.charged(allowed),
    };
    let mut assessment = Assessment {
        cleanups: Vec::new(),
        by_quota: admitted.by_quota,
        victims: placement.victims,
        reliance: Reliance::of(workload),
        sets,
        scale_up,
        errors,
        warnings,
        doubts,
        aftermath,
    };
    attachment::check(workload, &mut assessment);
    assessment
}

impl Candidate<'_> {
    fn tally(&self, workload: &Workload, placement: &Placement) -> Tally {
        let Self { index, count, .. } = *self;
        let placed = |board: &Board| workload.staying(index) + board.placed(index);
        // Where others' leaving gives no more pods a node, the same pods are left over.
        let now = &placement.packing.board;
        let vacated = placement.vacated.iter().map(|packing| &packing.board).find(|board| board.total() > now.total());
        let (cleared, on_empty) = (placed(now), placed(vacated.unwrap_or(now)));
        let (grown, at_best) = self.prospect.as_ref().map_or((cleared, on_empty), |one| (one.placed, one.at_best));
        // Sets that run in waves take turns.
        let takes_turns =
            self.set.pace == Pace::Waves && workload.sets.len() > 1 && !self.judgement.possible.is_empty();
        let (fewest, at_best) = (self.set.pace.fewest(count), at_best.max(takes_turns.into()));
        Tally { count, fewest, now: placement.at_once[index], cleared, grown, on_empty, at_best }
    }

    fn outlook(self, Admitted { workload, quotas, .. }: &Admitted, placement: &Placement) -> SetOutlook {
        let tally = self.tally(workload, placement);
        let (verdict, is_cramped) = (verdict::of_set(&self, tally), self.is_cramped(placement));
        let Self { index, set, count, allowed, judgement, reach, prospect, .. } = self;
        let Prospect { potential, answers, hindrance, .. } = prospect.unwrap_or_default();
        let room = supply::survey(&workload.case(index), &judgement.suited, count, tally.now);
        let growth = set.most.zip(reach).map(|(most, Reach { allowed, fits })| Growth {
            most,
            fits,
            with_pools: Some(allowed.min(fits.saturating_add(potential))).filter(|pods| *pods > fits),
        });
        let (board, vacated) = (&placement.packing.board, placement.vacated.as_ref().map(|packing| &packing.board));
        let inquiry = Inquiry { workload, set: index, judgement: &judgement, room: &room, board, vacated };
        let shortage = inquiry.explain(tally, hindrance.as_deref());
        let waves = tally.waves(allowed, quotas.ceiling(index)).filter(|_| verdict == Verdict::Waits);
        SetOutlook {
            name: set.name.clone(),
            verdict,
            count,
            placed: tally.now.min(allowed),
            shortage: shortage.iter().map(ToString::to_string).chain(waves).reduce(|all, more| format!("{all} {more}")),
            reason: shortage.and_then(|shortage| shortage.reason),
            room: Room { growth, ..room },
            pools: if is_cramped { answers } else { Vec::new() },
            step: Some(set.steps.first).filter(|step| *step > 0),
            landing: workload.landing(board, index, allowed),
            alternatives: placement.alternatives[index].clone(),
            busy: &judgement.possible - &judgement.feasible,
            feasible: judgement.feasible,
            refused: judgement.refused,
        }
    }
}
