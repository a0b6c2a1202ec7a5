//! The forecast of a rendered workload, as people and programs get it.

use berth_model::forecast::{self, Answer, Forecast, Nodes, QueueForecast, Verdict, Victims};
use berth_placement::{
    effort,
    forecast::{Detail, Outlook},
    snapshot::Snapshot,
};

use crate::{
    kinds::Role,
    render::{Earlier, Rendered},
    suggest::{self, Hazard, tolerations},
};

impl Rendered {
    pub fn forecast(&self, snapshot: &Snapshot, detail: Detail) -> Forecast {
        self.report(&self.outlook(snapshot), snapshot, detail)
    }

    pub fn report(&self, outlook: &Outlook, snapshot: &Snapshot, detail: Detail) -> Forecast {
        self.report_after(Earlier::none(snapshot), outlook, snapshot, detail)
    }

    pub(crate) fn report_after(
        &self,
        earlier: Earlier,
        outlook: &Outlook,
        snapshot: &Snapshot,
        detail: Detail,
    ) -> Forecast {
        let sets = outlook.sets.iter().zip(&self.resolved);
        let pod_sets: Vec<_> =
            sets.map(|(set, resolved)| set.report(&snapshot.nodes, detail, resolved.clone())).collect();
        let mut warnings: Vec<_> = self.warnings.iter().chain(&outlook.warnings).cloned().collect();
        let advised = outlook.sets.iter().filter(|_| self.is_advised);
        warnings.extend(advised.flat_map(|set| tolerations::in_templates(set, &self.namespace, snapshot)));
        let mut fixes = Vec::new();
        for Hazard { warning, fix } in suggest::hazards(self, outlook, snapshot) {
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
        let errors: Vec<_> = self.errors.iter().chain(&self.rejections).chain(&outlook.errors).cloned().collect();
        let findings: Vec<_> = errors.iter().chain(&warnings).collect();
        let answer = |verdict| Answer {
            verdict,
            summary: forecast::summarize(verdict, &starting, &outlook.scale_up, &findings),
        };
        let queue = self.queued.as_ref().map(|queued| {
            queued.assignment.report(answer(starting.iter().map(|set| set.verdict).fold(Verdict::Fits, Verdict::max)))
        });
        // Quota comes first, so it is the headline if it is no better than the nodes.
        let is_news = |queue: &&QueueForecast| queue.quota.verdict != Verdict::Fits || !queue.admits.is_empty();
        let by_quota =
            queue.as_ref().filter(is_news).map(|queue| &queue.quota).filter(|quota| quota.verdict == outlook.verdict);
        let Answer { summary, .. } = by_quota.cloned().unwrap_or_else(|| answer(outlook.verdict));
        let start = self.start_time(outlook, snapshot, earlier);
        let wait = start.as_ref().zip(snapshot.now).and_then(|(start, now)| start.phrase(now));
        Forecast {
            kind: self.workload.kind.clone(),
            name: self.workload.name.clone(),
            namespace: self.namespace.clone(),
            verdict: outlook.verdict,
            summary,
            scale_up: if outlook.verdict.blocks() { Vec::new() } else { outlook.scale_up.clone() },
            queue,
            start,
            cost: self.cost(outlook, snapshot),
            completed: self.completed.clone(),
            pod_sets,
            conflicts: self.conflicts.clone(),
            victims: Victims::hidden(outlook.victims.clone()),
            errors,
            warnings,
            suggestions: effort::budgeted(snapshot, 1, || suggest::suggestions(self, outlook, wait, fixes, snapshot)),
        }
    }
}
