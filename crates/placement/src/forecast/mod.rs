//! Where a workload's pods would land, and why. `stages` has the way there.

mod caveats;
mod choices;
mod coverage;
mod gaps;
mod map;
mod occupancy;
mod outlook;
mod reliance;
mod report;
mod scale_up;
mod shortage;
mod stages;
mod supply;
mod waiting;
mod what_if;

use berth_k8s::{LimitRange, Pod, ResourceQuota};

use self::stages::{Judgement, Workload};
pub use self::{
    choices::node_choices,
    gaps::gaps,
    map::{Chart, Paint, Window},
    occupancy::occupied,
    outlook::{Outlook, SetOutlook},
    reliance::Reliance,
    report::Detail,
    scale_up::usable_pools,
    stages::Prior,
    waiting::waiting,
    what_if::what_if,
};
use crate::{pod_set::PodSet, snapshot::Snapshot};

/// Judges all of a workload's pod sets together: first as the API server would, then as the scheduler would, with each
/// placed pod counting for the next.
pub fn forecast(today: &Snapshot, sets: &[PodSet]) -> Outlook {
    forecast_after(&Prior::default(), today, sets)
}

/// The same for pod sets that have been through the merge and the queue.
pub fn forecast_after(prior: &Prior, today: &Snapshot, sets: &[PodSet]) -> Outlook {
    stages::decide(stages::assess_with_cleanup(today, sets), prior, today)
}

/// How many forecasts one page may ask for. Each takes longer the more nodes there are.
pub fn allowance(snapshot: &Snapshot) -> usize {
    (200_000 / snapshot.nodes.all().len().max(1)).clamp(20, 400)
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
