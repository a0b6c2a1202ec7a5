//! The forecast of a rendered workload.

use berth_model::forecast::{self, Code, Finding, Forecast, Verdict};
use berth_placement::{
    api::{Namespace, Resource, ResourceQuota},
    forecast::{self as scheduler, Detail, Outlook},
    snapshot::Snapshot,
};

use super::Rendered;
use crate::{kinds::Slot, suggest};

impl Rendered {
    pub fn has_conflict(&self) -> bool {
        !self.conflicts.is_empty() || !self.errors.is_empty()
    }

    pub fn outlook(&self, snapshot: &Snapshot) -> Outlook {
        let mut outlook = scheduler::forecast(snapshot, &self.pod_sets);
        for set in &mut outlook.sets {
            if !self.errors.is_empty() || self.conflicts.iter().any(|conflict| conflict.pod_set == set.name) {
                // Where its pods would go is an accident of which value came first.
                set.withdraw(Verdict::Conflict);
                outlook.verdict = Verdict::Conflict;
            }
        }
        outlook
    }

    pub fn forecast(&self, snapshot: &Snapshot, detail: Detail) -> Forecast {
        self.report(&self.outlook(snapshot), snapshot, detail)
    }

    pub fn report(&self, outlook: &Outlook, snapshot: &Snapshot, detail: Detail) -> Forecast {
        let sets = outlook.sets.iter().zip(&self.resolved);
        let pod_sets: Vec<_> =
            sets.map(|(set, resolved)| set.report(&snapshot.nodes, detail, resolved.clone())).collect();
        let warnings: Vec<_> = self.warnings.iter().chain(&outlook.warnings).cloned().collect();
        Forecast {
            kind: self.workload.kind.clone(),
            name: self.workload.name.clone(),
            namespace: self.namespace.clone(),
            verdict: outlook.verdict,
            summary: forecast::summarize(outlook.verdict, &pod_sets, &warnings),
            pod_sets,
            conflicts: self.conflicts.clone(),
            errors: self.errors.iter().chain(&outlook.errors).cloned().collect(),
            warnings,
            suggestions: suggest::suggestions(self, outlook, snapshot),
        }
    }
}

/// What can be said of a workload without looking at any node.
pub(super) fn warnings(resource: Resource, slots: &[Slot], namespace: &str, snapshot: &Snapshot) -> Vec<Finding> {
    let suspended = slots.iter().any(|slot| slot.is_suspended).then(|| {
        Code::Suspended.says("It is suspended, and starts no pods until it is resumed. This forecast is for then.")
    });
    // A snapshot of nodes alone says nothing about namespaces.
    let is_unknown =
        snapshot.named::<Namespace>(namespace).is_none() && snapshot.within::<Namespace>("").next().is_some();
    let unknown = is_unknown.then(|| {
        Code::NamespaceNotFound.says(format!("The namespace {namespace} does not exist, so no policy was applied."))
    });
    // Only a warning, since an update takes no more of it. Pods have no group, and their count is charged with them.
    let line = format!("count/{}.{}", resource.plural, resource.group());
    let full = snapshot
        .within::<ResourceQuota>(namespace)
        .filter(|quota| quota.hard().get(&line).is_some_and(|hard| quota.used(&line) >= *hard));
    let full = full.map(|quota| {
        Code::ObjectQuota.says(format!(
            "The quota {} has no {line} left, so a new {} will be refused.",
            quota.metadata.name, resource.kind
        ))
    });
    suspended.into_iter().chain(unknown).chain(full).collect()
}
