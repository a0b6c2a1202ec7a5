//! Where a workload's pods would land, and why.
//!
//! `course` follows a workload through time, and `stages` judges the pods that are there at one moment.

mod accelerators;
mod aftermath;
mod assessment;
mod attachment;
mod caveats;
mod choices;
mod cost;
mod course;
mod coverage;
mod devices;
mod gaps;
mod make_room;
mod map;
mod outlook;
mod pending;
mod playout;
mod reliance;
mod report;
mod scale_up;
mod shortage;
mod stages;
mod start;
mod supply;
mod waiting;
mod what_if;
mod workload;

use berth_k8s::{
    LimitRange, Pod, ResourceQuota,
    kueue::{LocalQueue, QUEUE_LABEL},
};

pub use self::{
    accelerators::accelerators_for,
    aftermath::Aftermath,
    assessment::{Pools, Terms},
    choices::node_choices,
    cost::cost,
    gaps::gaps,
    make_room::{RoomPlan, make_room},
    map::{Chart, Paint, Window},
    outlook::{Outlook, SetOutlook},
    reliance::Reliance,
    report::Detail,
    scale_up::usable_pools,
    stages::Prior,
    start::{Entrant, Question, start, unknown_start},
    supply::devices_like,
    waiting::{waiting, waiting_sets, why_waiting},
    what_if::what_if,
};
use self::{assessment::Assessment, stages::Judgement, workload::Workload};
use crate::{effort, pod_set::PodSet, snapshot::Snapshot};

/// Judges all of a workload's pod sets together: first as the API server would, then as the scheduler would, with each
/// placed pod counting for the next.
pub fn forecast(today: &Snapshot, sets: &[PodSet]) -> Outlook {
    forecast_after(&Prior::default(), today, sets)
}

/// The same for a caller who decides whose turn it is, and evicts no one.
pub fn forecast_in_turn(today: &Snapshot, sets: &[PodSet]) -> Outlook {
    forecast_on(Terms::IN_TURN, today, sets)
}

fn forecast_on(terms: Terms, today: &Snapshot, sets: &[PodSet]) -> Outlook {
    forecast_after(&Prior { terms, ..Prior::default() }, today, sets)
}

/// The same for pod sets that have been through the merge and the queue.
pub fn forecast_after(prior: &Prior, today: &Snapshot, sets: &[PodSet]) -> Outlook {
    effort::budgeted(today, 1, || stages::decide(course::assess(today, sets, prior.terms), prior, today))
}

/// Whether a pod without volumes or pod affinity might fare otherwise in another namespace: it has a claim, its own has
/// a quota, a queue, a limit range or a node selector, or some pod keeps away from pods with its labels there.
pub fn depends_on_namespace(snapshot: &Snapshot, Pod { metadata, spec, .. }: &Pod) -> bool {
    let mut selectors =
        snapshot.load.repulsions(&metadata.namespace).filter_map(|(term, _)| term.label_selector.as_ref());
    !spec.resource_claims.is_empty()
        || course::node_selector_of(&metadata.namespace, snapshot).is_some()
        || snapshot.within::<ResourceQuota>(&metadata.namespace).next().is_some()
        || snapshot.within::<LocalQueue>(&metadata.namespace).next().is_some()
        || metadata.labels.contains_key(QUEUE_LABEL)
        || snapshot.within::<LimitRange>(&metadata.namespace).next().is_some()
        || selectors.any(|selector| selector.matches_map(&metadata.labels))
}

/// `None` if there are none, or one is not known.
fn greatest<T: PartialOrd>(all: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    all.into_iter().reduce(|a, b| a.zip(b).map(|(a, b)| if b > a { b } else { a }))?
}
