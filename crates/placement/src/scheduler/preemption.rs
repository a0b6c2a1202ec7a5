//! `DefaultPreemption`: which pods of a lower priority the scheduler evicts for one that has no node.

use std::{cmp::Reverse, collections::HashMap};

use berth_k8s::PodDisruptionBudget;
use itertools::Itertools;

use super::{Scheduler, Turn};
use crate::{
    effort,
    filters::Case,
    snapshot::{NodeId, PodInfo, Snapshot},
};

/// The scheduler stops looking once it has this many nodes to choose from, or a tenth of those that it could try.
const FEWEST_CANDIDATES: usize = 100;

#[derive(Clone, Copy)]
pub(crate) struct Victim<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub pod: &'a PodInfo,
}

/// The fewest evictions that would make room on one node.
#[derive(Clone)]
struct Eviction<'a> {
    victims: Vec<Victim<'a>>,
    harm: Harm,
}

/// The node with the least is picked. Each field counts only where those before it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Harm {
    violated_budgets: usize,
    highest_priority: i32,
    /// Of priorities that are shifted above zero, so that more victims never weigh less.
    sum_of_priorities: i64,
    victims: usize,
    /// When the oldest victim of the highest priority started.
    started: Reverse<u32>,
}

/// Whether it is worth looking for victims.
pub(crate) fn may_preempt(case: &Case) -> bool {
    let spec = &case.pod().spec;
    spec.preemption_policy != "Never"
        && spec.node_name.is_empty()
        && case.load().lowest_priority().is_some_and(|lowest| lowest < case.incoming().footprint.priority)
        && case.snapshot.profile(spec).is_none_or(|profile| profile.preempts())
}

impl<'a> Scheduler<'a> {
    /// Binds up to `pods` more of a set, by evicting others where need be. `victims` has those evicted so far.
    pub fn preempt(&mut self, set: usize, pods: u32, victims: &mut Vec<Victim<'a>>) {
        let mut lower = self.sets[set].lower_pods(victims);
        let is_local = self.sets[set].checks.iter().all(|check| check.gate.local().is_some());
        let mut known: HashMap<NodeId, Option<Eviction>> = HashMap::new();
        for _ in (0..pods).take_while(|_| !effort::is_spent()) {
            let node = self.schedule(set).or_else(|| {
                let (node, eviction) = self.pick_node(set, &lower, &mut known)?;
                for victim in &eviction {
                    self.evict(victim.namespace, victim.pod);
                    lower[node.index()].retain(|other| !std::ptr::eq(other.pod, victim.pod));
                }
                victims.extend(eviction);
                self.bind(set, node);
                Some(node)
            });
            let Some(node) = node else { return };
            known.retain(|other, _| is_local && *other != node);
        }
    }

    fn pick_node(
        &mut self,
        set: usize,
        lower: &[Vec<Victim<'a>>],
        known: &mut HashMap<NodeId, Option<Eviction<'a>>>,
    ) -> Option<(NodeId, Vec<Victim<'a>>)> {
        let turn = &mut self.sets[set];
        let tried = turn.open.iter().copied().filter(|node| !lower[node.index()].is_empty()).collect_vec();
        let enough = (turn.open.len() / 10).max(FEWEST_CANDIDATES);
        let mut harms = tried.iter().filter_map(|&node| {
            let eviction = known.entry(node).or_insert_with(|| turn.select_victims(node, &lower[node.index()]));
            Some((node, eviction.as_ref()?.harm))
        });
        let least = harms.by_ref().take(enough).min_set_by_key(|(_, harm)| *harm);
        let is_sampled = harms.next().is_some();
        effort::spend(tried.len() * 2 + enough * 6);
        if is_sampled || least.len() > 1 {
            let others = if is_sampled { tried } else { least.iter().map(|(node, _)| *node).collect() };
            self.alternatives[set] |= &others.into_iter().collect();
        }
        let (node, _) = *least.first()?;
        Some((node, known.remove(&node)??.victims))
    }
}

impl<'a> Turn<'a> {
    /// By node position, the pods that this one outranks, on the nodes that are large enough for it.
    fn lower_pods(&self, gone: &[Victim]) -> Vec<Vec<Victim<'a>>> {
        let (footprint, Snapshot { pods, nodes, .. }) = (&self.case.incoming().footprint, self.case.snapshot);
        let worthwhile = footprint.requests.iter().fold(self.is_open.clone(), |left, (resource, needs)| {
            left.select_by(nodes.allocatable.of(resource), |amount| amount >= *needs)
        });
        let mut lower = vec![Vec::new(); nodes.positions()];
        for namespace in pods.namespaces().filter(|_| !worthwhile.is_empty()) {
            for (name, pod) in pods.within(namespace) {
                let node = pod.seat().filter(|node| worthwhile.contains(*node));
                if let Some(node) = node.filter(|_| pod.footprint.priority < footprint.priority) {
                    lower[node.index()].push(Victim { namespace, name, pod });
                }
            }
        }
        for (node, victim) in gone.iter().filter_map(|victim| Some((victim.pod.seat()?, victim))) {
            lower[node.index()].retain(|other| !std::ptr::eq(other.pod, victim.pod));
        }
        effort::spend(pods.count() * 8);
        lower
    }

    /// Takes all of `lower` off the node, and then lets back each that leaves the pod its room: first those that a
    /// budget protects, and among equals the more important.
    fn select_victims(&mut self, node: NodeId, lower: &[Victim<'a>]) -> Option<Eviction<'a>> {
        effort::spend(lower.len() * self.checks.len() * 20);
        let importance = |victim: &Victim| (Reverse(victim.pod.footprint.priority), victim.pod.started);
        let lower = lower.iter().copied().sorted_by_key(importance).collect_vec();
        lower.iter().for_each(|victim| self.shift(node, victim, 1));
        if !self.has_room(node) {
            lower.iter().for_each(|victim| self.shift(node, victim, -1));
            return None;
        }
        let (mut victims, mut violated_budgets) = (Vec::new(), 0);
        let protected = protected(&lower, self.case.snapshot);
        for (victim, is_protected) in lower.into_iter().zip(protected).sorted_by_key(|(_, is_protected)| !is_protected)
        {
            self.shift(node, &victim, -1);
            if !self.has_room(node) {
                self.shift(node, &victim, 1);
                victims.push(victim);
                violated_budgets += usize::from(is_protected);
            }
        }
        victims.iter().for_each(|victim| self.shift(node, victim, -1));
        let (Reverse(highest_priority), started) = victims.iter().map(importance).min()?;
        let shifted = |victim: &Victim| i64::from(victim.pod.footprint.priority) - i64::from(i32::MIN);
        let harm = Harm {
            violated_budgets,
            highest_priority,
            sum_of_priorities: victims.iter().map(shifted).sum(),
            victims: victims.len(),
            started: Reverse(started),
        };
        Some(Eviction { victims, harm })
    }

    /// With 1 the pod leaves, and with -1 it comes back.
    fn shift(&mut self, node: NodeId, victim: &Victim, direction: i64) {
        for check in &mut self.checks {
            check.gate.relieve(node, direction * (check.weigh)(victim.namespace, victim.pod));
        }
    }

    fn has_room(&self, node: NodeId) -> bool {
        self.checks.iter().all(|check| check.gate.room(node) > 0)
    }
}

/// For each pod, whether a disruption budget would be overdrawn if it went after all those before it.
fn protected(pods: &[Victim], snapshot: &Snapshot) -> Vec<bool> {
    let mut spent = HashMap::new();
    let is_protected = |Victim { namespace, name, pod }: &Victim| {
        let budgets = snapshot.within::<PodDisruptionBudget>(namespace).filter(|budget| {
            let selector = &budget.spec.selector;
            !pod.labels.is_empty()
                && !selector.is_empty()
                && selector.matches(|key| pod.labels.get(key))
                && !budget.status.disrupted_pods.contains_key(*name)
        });
        let overdrawn = budgets.filter(|budget| {
            let spent = spent.entry((&budget.metadata.namespace, &budget.metadata.name)).or_insert(0);
            *spent += 1;
            *spent > budget.status.disruptions_allowed
        });
        overdrawn.count() > 0
    };
    pods.iter().map(is_protected).collect()
}
