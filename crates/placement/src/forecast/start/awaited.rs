//! What a workload waits for, once a play has ended.

use berth_model::{forecast::Awaited, workload::NamespacedName};
use itertools::Itertools;

use super::play::{Leaver, Play};
use crate::{
    runs::{self, Member, Run},
    snapshot::{NodeId, NodeSet},
};

impl Play<'_> {
    /// After a start: the runs that could not have stayed, the last to end first.
    pub fn needed(&mut self) -> Vec<usize> {
        let (line, classes) = (self.line, self.classes);
        let (own, namespace) = (&self.states[line.own().run].placed, line.runs[line.own().run].namespace);
        let nodes: NodeSet = own.iter().map(|(_, node)| *node).collect();
        let floor = &mut self.floor;
        // Each pod is put back if it still fits, so of several that would do only the last to leave is named.
        let mut is_crowded_out = |size: Vec<(usize, i64)>, node: NodeId| {
            let fits = size.iter().all(|(resource, amount)| *amount <= floor.free(*resource, node).max(0));
            floor.shift(size.into_iter(), node, -i64::from(fits));
            !fits
        };
        let on_nodes = self.left.iter().rev().filter(|Leaver { run: number, pod }| {
            let (run, state) = (&line.runs[*number], &self.states[*number]);
            let places = pod.map_or(0..run.pods.len(), |pod| pod..pod + 1);
            let members = places.filter(|place| pod.is_some() || !state.early.contains(place)).map(|at| &run.pods[at]);
            let mut is_needed = self.quotas.is_some() && run.namespace == namespace;
            for (member, node) in members.filter_map(|member| Some((member, member.info.seat()?))) {
                let is_near = nodes.contains(node);
                is_needed |= is_near && is_crowded_out(classes.size_of(member.info).collect(), node);
                is_needed |=
                    line.own().sets.iter().any(|(class, _)| classes.obstructs(*class, run.namespace, member, is_near));
            }
            for &(class, node) in state.placed.iter().filter(|(_, node)| pod.is_none() && nodes.contains(*node)) {
                is_needed |= is_crowded_out(classes.needs(class).collect(), node) || classes.is_gated(class);
            }
            is_needed
        });
        let all = on_nodes.map(|leaver| leaver.run).take(Awaited::MOST).chain(self.freed_quota.iter().copied());
        all.unique().filter(|run| !line.replaced.contains(run)).take(Awaited::MOST).collect()
    }

    /// Where it never starts: what is still there and holds what it lacks.
    pub fn endless(&self) -> Vec<NamespacedName> {
        let (line, snapshot, own) = (self.line, self.line.snapshot, self.line.own().run);
        let staying = (0..line.runs.len()).filter(|run| *run != own && !self.states[*run].has_ended);
        if let Some(turns) = self.turns.as_ref().filter(|_| !self.is_admitted()) {
            let holders = staying.filter(|run| turns.is_in_the_way(*run, self.holder(*run)));
            return holders.map(|run| name(&line.runs[run])).take(Awaited::MOST).collect();
        }

        let (lacking, possible) = (self.lacking().collect_vec(), self.wanted_nodes());
        let is_lacked = |(resource, amount): (usize, i64), node: NodeId| {
            let mut needs = lacking.iter().flat_map(|class| self.classes.needs(*class));
            amount > 0
                && possible.contains(node)
                && needs.any(|(own, needs)| own == resource && self.floor.free(own, node) < needs)
        };
        let lacks_quota = self.quotas.as_ref().is_some_and(|(quotas, counts)| quotas.lacks(counts));
        let is_in_the_way =
            |namespace: &str, member: &Member| match member.info.seat().filter(|_| !member.info.is_daemon) {
                _ if lacks_quota => namespace == line.runs[own].namespace,
                None => false,
                Some(node) => {
                    self.classes.size_of(member.info).any(|one| is_lacked(one, node))
                        || lacking
                            .iter()
                            .any(|class| self.classes.obstructs(*class, namespace, member, possible.contains(node)))
                }
            };
        let jobs = staying.filter(|number| {
            let (run, state) = (&line.runs[*number], &self.states[*number]);
            let mut members = run.pods.iter().enumerate().filter(|(place, _)| !state.early.contains(place));
            members.any(|(_, member)| is_in_the_way(run.namespace, member))
                || state.placed.iter().any(|&(class, node)| self.classes.needs(class).any(|one| is_lacked(one, node)))
        });
        let services = snapshot.busy_namespaces().flat_map(|it| runs::runs(it, snapshot, runs::is_endless));
        let services = services.filter(|run| run.pods.iter().any(|member| is_in_the_way(run.namespace, member)));
        let all = jobs.map(|run| name(&line.runs[run])).chain(services.map(|run| name(&run)));
        all.filter(|one| *one != name(&line.runs[own])).unique().take(Awaited::MOST).collect()
    }

    /// Those that would take its pods that are left over. A head that has room does not wait for its own nodes.
    fn wanted_nodes(&self) -> NodeSet {
        let sets = &self.question.outlook.sets;
        let is_any_short = sets.iter().any(|set| set.placed < set.count);
        let short = sets.iter().filter(|set| set.placed < set.count || !is_any_short);
        short.fold(NodeSet::default(), |nodes, set| &nodes | &set.possible())
    }

    /// How many of those ahead of it still wait.
    pub fn passed(&self) -> usize {
        let for_nodes =
            self.line.rivals(self.classes).filter(|(waiter, one)| one.since.is_some() && !self.has_started(*waiter));
        for_nodes.count() + self.turns.as_ref().map_or(0, |turns| turns.passed())
    }
}

pub(super) fn name(run: &Run) -> NamespacedName {
    NamespacedName::new(run.namespace, run.kind, run.name)
}
