//! The one path from a manifest to its outlook.
//! The stages are `pod_sets`, `merge` and `queue`, and then the scheduler's.

mod additions;
pub(crate) mod applied;
mod contributions;
mod drift;
mod environment;
pub(crate) mod head_guards;
mod merge;
mod options;
mod pod_sets;
mod present;
mod probe;
mod queue;
mod reliance;
mod resolution;
mod standing;
mod template_choice;
mod timing;
mod trial;
mod warnings;
mod written;

use berth_k8s::{BadField, kueue::Workload};
use berth_model::{
    forecast::{Completed, Finding},
    layers::{Conflict, Resolved},
    workload::{Restart, WorkloadName},
};
use berth_placement::{
    forecast::{self, Outlook, Prior, Terms},
    pod_set::PodSet,
    snapshot::Snapshot,
};
use serde_json::Value;

pub(crate) use self::{
    additions::Additions,
    probe::Prober,
    template_choice::{choose_template, template_of},
    timing::Earlier,
};
pub use self::{
    drift::{as_stored, drift, with_templates_named, without_layers},
    options::{LocalFile, Options, TemplateChoice, Treatment},
    present::{Revision, outdated_pods},
    probe::probe,
    standing::{TemplateUse, template_uses},
    template_choice::{KUBERAY_TEMPLATE_ANNOTATION, TEMPLATE_ANNOTATION},
};
use crate::{
    kinds::{KindSpec, Slot},
    running,
};

/// A workload as it would be submitted.
#[derive(Clone)]
pub struct Rendered {
    pub kind: KindSpec,
    pub object: Value,
    pub workload: WorkloadName,
    pub namespace: String,
    pub pod_sets: Vec<PodSet>,
    /// One for each pod set.
    pub resolved: Vec<Resolved>,
    pub conflicts: Vec<Conflict>,
    /// Layers that are missing or malformed.
    pub errors: Vec<Finding>,
    /// Reasons for the API server to refuse it that the forecast would not find.
    pub rejections: Vec<Finding>,
    /// Why its pods cannot be made yet.
    pub delays: Vec<Finding>,
    /// Why its operator may make no pods.
    pub(crate) doubts: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub(crate) completed: Vec<Completed>,
    /// The bytes that the layers gave it.
    pub(crate) added: usize,
    /// Whether its forecast looks for suggestions.
    pub(crate) is_advised: bool,
    /// Whether it looks for a start time.
    pub(crate) is_timed: bool,
    /// Set if Kueue would queue it.
    pub(crate) queued: Option<queue::Queued>,
    /// One for each pod set.
    pub(crate) slots: Vec<Slot>,
    pub(crate) treatment: Treatment,
}

/// Applies today's layers to a workload. `namespace` is for a manifest that names none.
pub fn render(
    kind: &KindSpec,
    object: Value,
    namespace: &str,
    treatment: Treatment,
    snapshot: &Snapshot,
) -> Result<Rendered, BadField> {
    render_with(kind, object, &Options { treatment, ..Options::new(namespace) }, snapshot)
}

pub(crate) fn render_with(
    kind: &KindSpec,
    object: Value,
    options: &Options,
    snapshot: &Snapshot,
) -> Result<Rendered, BadField> {
    let manifest = pod_sets::read(kind.clone(), object, options, snapshot)?;
    let mut merged = merge::merge(manifest, snapshot)?;
    merged.meet_present_pods(Revision::Unknown, snapshot);
    queue::enqueue(merged, snapshot)
}

impl Rendered {
    pub fn has_conflict(&self) -> bool {
        !self.conflicts.is_empty() || !self.errors.is_empty()
    }

    /// Whether a pod set has only some of its layers.
    pub(crate) fn is_unmerged(&self, pod_set: &str) -> bool {
        !self.errors.is_empty() || self.conflicts.iter().any(|one| one.pod_set == pod_set)
    }

    pub fn outlook(&self, snapshot: &Snapshot) -> Outlook {
        self.outlook_on(Terms::REAL, snapshot)
    }

    /// Whether its pods take their room as soon as it is stored.
    pub(crate) fn starts_at_once(&self) -> bool {
        let is_held = match &self.queued {
            Some(queued) => queued.assignment.is_dispatched || !queued.assignment.quota.verdict.starts(),
            None => self.slots.iter().any(|slot| slot.is_suspended),
        };
        !is_held && self.kind.restart(&self.object) != Some(Restart::NextRun)
    }

    /// The cluster with the quota that it would get.
    pub(crate) fn reserved(&self, snapshot: Snapshot) -> Snapshot {
        self.queued.as_ref().map(|queued| queued.assignment.reserved(&snapshot)).unwrap_or(snapshot)
    }

    /// Whether it takes room or quota once it is stored, now or when its turn comes.
    pub fn lines_up(&self) -> bool {
        self.starts_at_once() || self.queued.is_some()
    }

    /// Whether a snapshot has what was made of it when it was stored by this name, so that forecasts count it.
    pub fn shows_in(&self, snapshot: &Snapshot, name: &str) -> bool {
        let own = (&*self.workload.kind, name);
        if self.queued.is_some() {
            return snapshot.within::<Workload>(&self.namespace).any(|workload| workload.job() == own);
        }
        let first = self.pod_sets.iter().filter(|set| set.starts_first());
        running::pods_of(&self.namespace, &[own].into(), snapshot).len() >= first.map(|set| set.count as usize).sum()
    }

    pub(crate) fn outlook_on(&self, terms: Terms, snapshot: &Snapshot) -> Outlook {
        let prior = Prior {
            has_conflict: self.has_conflict(),
            unmerged: self.pod_sets.iter().map(|set| set.name.as_str()).filter(|name| self.is_unmerged(name)).collect(),
            is_rejected: !self.rejections.is_empty(),
            assignment: self.queued.as_ref().map(|queued| &queued.assignment),
            reliance: self.reliance(snapshot),
            delays: &self.delays,
            doubts: &self.doubts,
            terms,
        };
        let mut outlook = match &self.queued {
            Some(queued) => forecast::forecast_after(&prior, &queued.cleared(snapshot), &self.pod_sets),
            None => forecast::forecast_after(&prior, snapshot, &self.pod_sets),
        };
        self.kind.hooks().comment(&mut outlook.warnings, &self.namespace, snapshot);
        outlook
    }
}
