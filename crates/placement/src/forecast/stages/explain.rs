//! What the stages found about each pod set, in numbers and in words.

use berth_model::forecast::{Growth, Room};

use super::{Assessment, Candidate, admit::Admitted, place::Packings, remedy::Reach, verdict};
use crate::{
    filters::Case,
    forecast::{
        Reliance, SetOutlook, caveats, coverage, reliance,
        scale_up::{Prospect, Prospects},
        shortage::{self, Tally},
        supply,
    },
};

pub(super) fn explain(
    admitted: Admitted,
    candidates: Vec<Candidate>,
    packings: &Packings,
    prospects: Prospects,
) -> Assessment {
    let Admitted { workload, quotas, by_quota, mut errors, .. } = admitted;
    let Prospects { scale_up, warnings: doubts, plan, .. } = prospects;
    let (mut sets, mut warnings) = (Vec::new(), Vec::new());
    // Quota goes to the sets in their order.
    let mut started = vec![0; candidates.len()];
    for one in candidates {
        let (case, per_node) = (workload.case(one.index), one.set.per_node);
        let allowed = if one.is_refused { 0 } else { quotas.headroom(one.index, &started) };
        let tally = one.tally(packings);
        started[one.index] = tally.grown.min(allowed);
        let outlook = one.outlook(&case, tally, allowed, packings);
        warnings.extend(caveats::of_set(&case, &outlook, plan.as_ref()));
        warnings.extend(per_node.and_then(|coverage| coverage::gaps(&case, &outlook, coverage)));
        sets.push(outlook);
    }
    let grown = plan.as_ref().map(|plan| &plan.packing).filter(|packing| packing.board.is_complete());
    let vacated = packings.vacated.as_ref().filter(|_| grown.is_none());
    warnings.extend(caveats::of_workload(grown.unwrap_or(&packings.now), vacated));
    warnings.extend(doubts);
    errors.extend(reliance::doubt_shortages(&mut sets, workload.sets, workload.snapshot));
    let reliance = Reliance::of(workload.sets);
    Assessment { sets, cleanups: Vec::new(), by_quota, scale_up, errors, warnings, reliance, plan }
}

impl Candidate<'_> {
    fn tally(&self, Packings { now, vacated }: &Packings) -> Tally {
        let now = now.board.placed(self.index);
        let on_empty = vacated.as_ref().map_or(self.count, |packing| packing.board.placed(self.index));
        let (grown, at_best) = self.prospect.as_ref().map_or((now, on_empty), |one| (one.placed.max(now), one.at_best));
        Tally { count: self.count, now, grown, on_empty, at_best }
    }

    /// `allowed` is how many of its pods the API server would take now.
    fn outlook(self, case: &Case, tally: Tally, allowed: u32, packings: &Packings) -> SetOutlook {
        let (verdict, is_cramped) = (verdict::of_set(&self, tally, allowed), self.is_cramped(packings));
        let Self { index, set, count, judgement, reach, prospect, .. } = self;
        let Prospect { potential, answers, hindrance, .. } = prospect.unwrap_or_default();
        let room = supply::survey(case, &judgement.suited, count, tally.now);
        let growth = set.most.zip(reach).map(|(most, Reach { allowed, fits })| Growth {
            most,
            fits,
            with_pools: Some(allowed.min(fits.saturating_add(potential))).filter(|pods| *pods > fits),
        });
        let shortage = shortage::explain(case, &set.name, &judgement, &room, tally, hindrance.as_deref());
        let placed = tally.now.min(allowed);
        SetOutlook {
            name: set.name.clone(),
            verdict,
            count,
            placed,
            shortage: shortage.as_ref().map(ToString::to_string),
            reason: shortage.and_then(|shortage| shortage.reason),
            room: Room { growth, ..room },
            pools: if is_cramped { answers } else { Vec::new() },
            landing: packings.now.board.landing(index, placed),
            busy: &judgement.possible - &judgement.feasible,
            feasible: judgement.feasible,
            refused: judgement.refused,
        }
    }
}
