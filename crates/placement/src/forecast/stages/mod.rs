//! The stages of a forecast, one to a file: admit, filter, place, remedy, explain, verdict.

mod admit;
mod explain;
mod filter;
mod place;
mod remedy;
mod verdict;

use std::borrow::Cow;

use berth_k8s::Kind;
use berth_model::forecast::{Code, Finding, ScaleUp, Verdict};
use itertools::Itertools;

use self::remedy::Reach;
pub use self::verdict::Prior;
pub(super) use self::{
    admit::{Workload, admit_pod},
    filter::Judgement,
    verdict::decide,
};
use super::{
    Reliance, SetOutlook,
    scale_up::{Plan, Prospect},
};
use crate::{
    pod_set::PodSet,
    snapshot::{Index, Snapshot},
};

/// One pod set on its way through the stages.
struct Candidate<'a> {
    /// Its place among the workload's sets.
    index: usize,
    set: &'a PodSet,
    /// For a DaemonSet it is known only after admission.
    count: u32,
    /// Whether the API server would refuse its pods.
    is_refused: bool,
    judgement: Judgement,
    /// For a set that an autoscaler may grow.
    reach: Option<Reach>,
    /// `None` if no pool was asked.
    prospect: Option<Prospect>,
}

/// All that the stages found. It has no verdict yet.
pub(super) struct Assessment {
    sets: Vec<SetOutlook>,
    /// The sets that do not decide the verdict, each with its place among all.
    cleanups: Vec<(usize, SetOutlook)>,
    by_quota: Verdict,
    scale_up: Vec<ScaleUp>,
    errors: Vec<Finding>,
    warnings: Vec<Finding>,
    reliance: Reliance,
    /// The cluster with the nodes that pools would add.
    pub plan: Option<Plan>,
}

pub(super) fn assess(today: &Snapshot, sets: &[PodSet]) -> Assessment {
    let view = without_own_pods(today, sets);
    let admitted = admit::admit(sets, &view, today);
    let (mut candidates, seatings) = filter::filter(&admitted);
    let packings = place::place(seatings);
    let prospects = remedy::remedy(&admitted, &packings, &mut candidates);
    explain::explain(admitted, candidates, &packings, prospects)
}

/// Each set that cleans up is assessed alone.
pub(super) fn assess_with_cleanup(today: &Snapshot, sets: &[PodSet]) -> Assessment {
    if sets.iter().all(|set| !set.is_cleanup) {
        return assess(today, sets);
    }
    let mut whole = assess(today, &sets.iter().filter(|set| !set.is_cleanup).cloned().collect_vec());
    for index in sets.iter().positions(|set| set.is_cleanup) {
        let alone = decide(assess(today, &sets[index..=index]), &Prior::default(), today);
        if alone.verdict >= Verdict::Unschedulable {
            let shortages = alone.sets.iter().filter_map(|set| set.shortage.as_ref());
            let causes = alone.errors.iter().map(|error| &error.message).chain(shortages).join(" ");
            let message = format!("Deleting it would never finish, since its cleanup job could not start. {causes}");
            whole.warnings.push(Code::CleanupUnschedulable.says(message));
        }
        whole.cleanups.extend(alone.sets.into_iter().map(|set| (index, set)));
    }
    whole
}

/// The view in which a workload is judged: its present pods give way to the new ones.
fn without_own_pods<'a>(today: &'a Snapshot, sets: &[PodSet]) -> Cow<'a, Snapshot> {
    if sets.iter().all(|set| set.replaces.is_empty()) {
        return Cow::Borrowed(today);
    }
    let mut index = Index::resume(today.clone());
    for set in sets {
        set.replaces.iter().for_each(|name| index.remove(Kind::Pod, &set.pod.metadata.namespace, name));
    }
    Cow::Owned(index.snapshot())
}
