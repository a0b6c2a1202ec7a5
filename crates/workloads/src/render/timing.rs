//! When a rendered workload starts, and what it costs.

use berth_k8s::{TimeLimit, kueue::MAX_TIME_LABEL};
use berth_model::{
    forecast::{Start, Verdict},
    price::Cost,
};
use berth_placement::{
    forecast::{self, Entrant, Outlook, Question},
    prices::Tariff,
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::Rendered;
use crate::{kinds::pod::POD, running};

/// The workloads that a file submits before another, and the cluster without them.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    pub workloads: &'a [&'a Rendered],
    pub today: &'a Snapshot,
}

impl<'a> Earlier<'a> {
    pub fn none(today: &'a Snapshot) -> Self {
        Self { workloads: &[], today }
    }
}

impl Rendered {
    /// `met` is the cluster that the outlook was made on.
    pub(crate) fn start_time(&self, outlook: &Outlook, met: &Snapshot, earlier: Earlier) -> Option<Start> {
        met.now.filter(|_| self.is_timed && matches!(outlook.verdict, Verdict::Waits | Verdict::Scales))?;
        if !self.delays.is_empty() || self.queued.as_ref().is_some_and(|queued| queued.assignment.is_dispatched) {
            return Some(forecast::unknown_start());
        }
        let has_quota = self.queued.as_ref().is_some_and(|queued| queued.assignment.quota.verdict.starts());
        let own = self.entrant();
        let own = Entrant { request: own.request.filter(|_| !has_quota), ..own };
        let today = self.queued.as_ref().map_or_else(|| earlier.today.clone(), |queued| queued.cleared(earlier.today));
        let earlier = earlier.workloads.iter().map(|one| one.entrant()).collect_vec();
        forecast::start(&Question { own, outlook, met, earlier: &earlier, today: &today })
    }

    pub(crate) fn cost(&self, outlook: &Outlook, snapshot: &Snapshot) -> Option<Cost> {
        Tariff::of(snapshot)?;
        let own =
            self.pod_sets.first().filter(|_| self.kind == POD).and_then(|set| set.pod.spec.active_deadline_seconds);
        let limit = self.time_limits().into_iter().flatten().filter_map(TimeLimit::tenure).chain(own).min();
        forecast::cost(&self.pod_sets, outlook, limit, snapshot)
    }

    /// Those of all its pods.
    pub(crate) fn gpus(&self) -> i64 {
        self.pod_sets.iter().map(|set| set.gpus()).fold(0, i64::saturating_add)
    }

    fn entrant(&self) -> Entrant<'_> {
        Entrant {
            kind: &self.workload.kind,
            name: &self.workload.name,
            sets: &self.pod_sets,
            request: self.queued.as_ref().map(|queued| &queued.request),
            limits: self.time_limits(),
        }
    }

    /// Its own and Kueue's.
    fn time_limits(&self) -> [Option<TimeLimit>; 2] {
        let label = self.object["metadata"]["labels"][MAX_TIME_LABEL].as_str().filter(|_| self.queued.is_some());
        let seconds = label.and_then(|seconds| seconds.parse().ok());
        [running::time_limit(&self.object), seconds.map(|seconds| TimeLimit::new(seconds, None))]
    }
}
