//! The pods that preemption would evict from one node.

use std::{cmp::Reverse, collections::HashMap};

use berth_k8s::PodDisruptionBudget;
use itertools::Itertools;

use super::Turn;
use crate::{
    effort,
    snapshot::{NodeId, PodInfo, Snapshot},
};

#[derive(Clone, Copy)]
pub(crate) struct Victim<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub pod: &'a PodInfo,
}

/// The fewest evictions that would make room on one node.
#[derive(Clone)]
pub(super) struct Eviction<'a> {
    pub victims: Vec<Victim<'a>>,
    pub harm: Harm,
}

/// The node with the least is picked. Each field counts only where those before it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Harm {
    violated_budgets: usize,
    highest_priority: i32,
    /// Of priorities that are shifted above zero, so that more victims never weigh less.
    sum_of_priorities: i64,
    victims: usize,
    /// When the oldest victim of the highest priority started.
    started: Reverse<u32>,
}

impl<'a> Turn<'a> {
    /// Takes all of `lower` off the node, and then lets back each that leaves the pod its room: first those that a
    /// budget protects, and among equals the more important.
    pub(super) fn select_victims(&mut self, node: NodeId, lower: &[Victim<'a>]) -> Option<Eviction<'a>> {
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
