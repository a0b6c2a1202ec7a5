//! All of a workload's pods, packed onto today's nodes.

use super::filter::Seatings;
use crate::packing::Packing;

pub(super) struct Packings {
    pub now: Packing,
    /// Without other workloads' pods, if `now` leaves some over. This tells `waits` from `unschedulable`.
    pub vacated: Option<Packing>,
}

pub(super) fn place(seatings: Seatings) -> Packings {
    let now = Packing::best(seatings.now);
    let vacated = (!now.board.is_complete()).then(|| Packing::best(seatings.vacated));
    Packings { now, vacated }
}
