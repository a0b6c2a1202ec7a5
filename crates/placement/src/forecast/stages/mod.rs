//! The stages of a forecast, one to a file: admit, filter, place, preempt, remedy, explain, verdict.

mod admit;
mod explain;
mod filter;
mod place;
mod preempt;
mod remedy;
mod verdict;
mod view;

use self::remedy::Reach;
pub use self::verdict::Prior;
pub(super) use self::{
    admit::{Admitted, admit, admit_pod},
    filter::Judgement,
    verdict::decide,
    view::view,
};
use super::{Assessment, Terms, scale_up::Prospect};
use crate::{pod_set::PodSet, snapshot::Snapshot};

/// One pod set on its way through the stages.
struct Candidate<'a> {
    /// Its place among the workload's sets.
    index: usize,
    set: &'a PodSet,
    /// For a DaemonSet it is known only after admission.
    count: u32,
    /// How many of its pods the API server would take now.
    allowed: u32,
    /// Whether the API server would never take them.
    is_refused: bool,
    judgement: Judgement,
    /// For a set that an autoscaler may grow.
    reach: Option<Reach>,
    /// `None` if no pool was asked.
    prospect: Option<Prospect>,
}

pub(super) fn assess(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    let view = view(today, sets);
    let admitted = admit(sets, &view, today);
    let (mut candidates, seatings) = filter::filter(&admitted);
    let mut placement = place::place(&admitted.workload, &candidates, seatings.now, terms);
    if terms.preempts {
        preempt::preempt(&admitted.workload, &candidates, &mut placement);
    }
    placement.vacate(&admitted.workload, seatings.vacated);
    let prospects = remedy::remedy(&admitted, &placement, &mut candidates, terms);
    explain::explain(&admitted, candidates, placement, prospects, terms)
}
