//! Work that has just been sent to a cluster, and that its snapshot does not show yet. Without it, a burst of launches
//! would all go to the same room.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use berth_model::{
    plan::{Effect, Plan},
    problem::Problem,
    workload::NamespacedName,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    batch::{Batch, Item},
    render::Rendered,
};

use super::ClusterHandle;

/// An operator that has made no pods by then is not about to.
const COUNTED_FOR: Duration = Duration::from_secs(15);
/// Each takes a forecast of its own, for every submission that follows.
const MOST_COUNTED: usize = 200;

#[derive(Default)]
pub(super) struct Sent(Mutex<Vec<Entry>>);

/// One submission that is under way. Its workloads count until it is dropped, or for a while after it has been written.
pub(crate) struct Sending;

struct Entry {
    rendered: Arc<Rendered>,
    /// The one that it is stored by. For a `generateName` it is known only afterwards.
    name: String,
    /// Its place in its file, and so in the plan.
    step: usize,
    by: Weak<Sending>,
    written: Option<Instant>,
}

impl Sent {
    pub fn has(&self, NamespacedName { namespace, workload }: &NamespacedName) -> bool {
        let is_it = |it: &Entry| it.rendered.namespace == *namespace && it.rendered.workload == *workload;
        self.entries().iter().any(is_it)
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|it| it.written.map_or(it.by.strong_count() > 0, |at| at.elapsed() < COUNTED_FOR));
        entries
    }
}

impl ClusterHandle {
    /// What a forecast on the latest `snapshot` has to count besides. It may be any tenant's.
    pub(crate) fn sent_before(&self, snapshot: &Snapshot) -> Vec<Arc<Rendered>> {
        let mut entries = self.site().sent.entries();
        entries.retain(|it| !it.rendered.shows_in(snapshot, &it.name));
        entries.iter().map(|it| it.rendered.clone()).collect()
    }

    /// The same handle, whose submission of `batch` counts from now on. With one cluster there is nothing to choose.
    pub(crate) fn sending(&self, batch: &Batch) -> Self {
        if self.sending.is_some() || self.label().is_none() {
            return self.clone();
        }
        let (sending, mut entries) = (Arc::new(Sending), self.site().sent.entries());
        let own = batch.items.iter().enumerate().filter_map(|(step, item)| match item {
            Item::Workload(rendered) if rendered.lines_up() => Some(Entry {
                name: rendered.workload.name.clone(),
                rendered: Arc::new(Rendered::clone(rendered)),
                step,
                by: Arc::downgrade(&sending),
                written: None,
            }),
            _ => None,
        });
        let room = MOST_COUNTED.saturating_sub(entries.len());
        entries.extend(own.take(room));
        Self { sending: Some(sending), ..self.clone() }
    }

    /// What may have been written goes on counting.
    pub(crate) fn has_sent(&self, outcome: &Result<Plan, Problem>) {
        let Some(sending) = &self.sending else { return };
        let mut entries = self.site().sent.entries();
        for entry in entries.iter_mut().filter(|it| it.by.ptr_eq(&Arc::downgrade(sending))) {
            let step = outcome.as_ref().ok().and_then(|plan| plan.items.get(entry.step));
            let is_new = step.is_some_and(|step| matches!(step.effect, Effect::Create | Effect::Replace));
            if is_new || matches!(outcome, Err(Problem::Unconfirmed { .. } | Problem::Partial { .. })) {
                entry.written = Some(Instant::now());
                step.into_iter().for_each(|step| entry.name.clone_from(&step.name));
            }
        }
    }
}
