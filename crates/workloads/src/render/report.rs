//! The forecast of a rendered workload.

use berth_model::forecast::{self, Answer, Code, Finding, Forecast, Nodes, Verdict};
use berth_placement::{
    api::{Namespace, Resource, ResourceQuota},
    forecast::{self as scheduler, Detail, Outlook},
    snapshot::Snapshot,
};

use super::{Rendered, queue::Queued};
use crate::{
    head,
    kinds::{Role, Slot},
    suggest,
};

impl Rendered {
    pub fn has_conflict(&self) -> bool {
        !self.conflicts.is_empty() || !self.errors.is_empty()
    }

    pub fn outlook(&self, snapshot: &Snapshot) -> Outlook {
        let is_cleanup = |set: &usize| self.slots[*set].role == Role::Cleanup;
        let (cleanups, together): (Vec<_>, Vec<_>) = (0..self.pod_sets.len()).partition(is_cleanup);
        let mut outlook = scheduler::forecast(
            snapshot,
            &together.into_iter().map(|set| self.pod_sets[set].clone()).collect::<Vec<_>>(),
        );
        for set in cleanups {
            let alone = scheduler::forecast(snapshot, &self.pod_sets[set..=set]);
            let causes = alone
                .errors
                .into_iter()
                .map(|error| error.message)
                .chain(alone.sets.iter().filter_map(|set| set.shortage.clone()));
            let message = format!(
                "Deleting it would never finish, since its cleanup job could not start. {}",
                causes.collect::<Vec<_>>().join(" ")
            );
            outlook
                .warnings
                .extend((alone.verdict >= Verdict::Unschedulable).then(|| Code::CleanupUnschedulable.says(message)));
            outlook.sets.splice(set..set, alone.sets);
        }
        self.kind.comment(&mut outlook.warnings, &self.namespace, snapshot);
        if let Some(Queued { assignment, .. }) = &self.queued {
            outlook.verdict = outlook.verdict.max(assignment.quota.verdict);
            outlook.errors.extend_from_slice(&assignment.errors);
            outlook.warnings.extend_from_slice(&assignment.warnings);
        }
        self.reliance(snapshot).qualify(&mut outlook, snapshot);
        if !self.rejections.is_empty() {
            outlook.verdict = outlook.verdict.max(Verdict::Rejected);
        }
        if self.has_conflict() {
            outlook.verdict = Verdict::Conflict;
            // They are about pods that were merged only in part.
            outlook.errors.clear();
        }
        for set in &mut outlook.sets {
            if !self.errors.is_empty() || self.conflicts.iter().any(|conflict| conflict.pod_set == set.name) {
                // Where its pods would go is an accident of which value came first.
                set.withdraw(Verdict::Conflict);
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
        let mut warnings: Vec<_> = self.warnings.iter().chain(&outlook.warnings).cloned().collect();
        let mut fixes = Vec::new();
        for head::Hazard { warning, fix } in head::hazards(self, outlook, snapshot) {
            warnings.push(warning);
            fixes.push(fix);
        }
        for nodes in
            warnings.iter_mut().filter_map(|warning| warning.nodes.as_mut()).filter(|_| detail == Detail::Counts)
        {
            *nodes = Nodes::Counted(nodes.len());
        }
        let starting =
            pod_sets.iter().zip(&self.slots).filter(|(_, slot)| slot.role != Role::Cleanup).map(|(set, _)| set.clone());
        let starting: Vec<_> = starting.collect();
        let answer = |verdict| Answer {
            verdict,
            summary: forecast::summarize(verdict, &starting, &outlook.scale_up, &warnings),
        };
        let queue = self.queued.as_ref().map(|queued| {
            queued.report(answer(starting.iter().map(|set| set.verdict).fold(Verdict::Fits, Verdict::max)))
        });
        // Quota comes first, so it is the headline if it is no better than the nodes.
        let by_quota = queue
            .as_ref()
            .map(|queue| &queue.quota)
            .filter(|quota| quota.verdict == outlook.verdict && !quota.verdict.starts());
        let Answer { summary, .. } = by_quota.cloned().unwrap_or_else(|| answer(outlook.verdict));
        Forecast {
            kind: self.workload.kind.clone(),
            name: self.workload.name.clone(),
            namespace: self.namespace.clone(),
            verdict: outlook.verdict,
            summary,
            scale_up: if outlook.verdict.blocks() { Vec::new() } else { outlook.scale_up.clone() },
            queue,
            completed: self.completed.clone(),
            pod_sets,
            conflicts: self.conflicts.clone(),
            errors: self.errors.iter().chain(&self.rejections).chain(&outlook.errors).cloned().collect(),
            warnings,
            suggestions: suggest::suggestions(self, outlook, fixes, snapshot),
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
