//! `DefaultPreemption`: which pods of a lower priority the scheduler evicts for one that has no node.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    Choice, Scheduler, Turn,
    victims::{Eviction, Victim},
};
use crate::{
    devices::backing,
    effort,
    filters::Case,
    snapshot::{NodeId, NodeSet},
};

/// The scheduler stops looking once it has this many nodes to choose from, or a tenth of those that it could try.
const FEWEST_CANDIDATES: usize = 100;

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
        let turn = &self.sets[set];
        let is_local = turn.checks.iter().all(|check| check.gate.local().is_some());
        let mut search = Search::new(turn);
        for _ in (0..pods).take_while(|_| !effort::is_spent()) {
            let node = self.schedule(set).or_else(|| {
                let (Choice { node, others }, eviction) = search.pick_node(&mut self.sets[set], victims)?;
                self.alternatives[set] |= &others;
                for victim in &eviction {
                    self.evict(victim.namespace, victim.pod);
                    search.forget(victim);
                }
                victims.extend(eviction);
                self.bind(set, node);
                Some(node)
            });
            let Some(node) = node else { return };
            search.known.retain(|other, _| is_local && *other != node);
        }
    }
}

/// The search for victims on behalf of one set.
struct Search<'a> {
    /// The nodes that are large enough for its pods, in the order of their names.
    nodes: Vec<NodeId>,
    /// How many of them `lower` covers. In a large cluster the first few mostly do.
    covered: usize,
    /// By node position, the pods that it outranks.
    lower: Vec<Vec<Victim<'a>>>,
    known: HashMap<NodeId, Option<Eviction<'a>>>,
}

impl<'a> Search<'a> {
    fn new(Turn { case, open, is_open, .. }: &Turn<'a>) -> Self {
        let requests =
            case.incoming().footprint.requests.iter().filter(|(name, _)| backing(name, case.snapshot).is_none());
        let large = requests.fold(is_open.clone(), |left, (resource, needs)| {
            left.select_by(case.nodes().allocatable.of(resource), |amount| amount >= *needs)
        });
        let nodes = open.iter().copied().filter(|node| large.contains(*node)).collect();
        Self { nodes, covered: 0, lower: vec![Vec::new(); case.nodes().positions()], known: HashMap::new() }
    }

    fn pick_node(&mut self, turn: &mut Turn<'a>, gone: &[Victim]) -> Option<(Choice, Vec<Victim<'a>>)> {
        let enough = (turn.open.len() / 10).max(FEWEST_CANDIDATES);
        let mut harms = Vec::new();
        for position in 0..self.nodes.len() {
            if position == self.covered {
                self.cover(&turn.case, if position == 0 { 2 * enough } else { usize::MAX }, gone);
            }
            let node = self.nodes[position];
            let eviction =
                self.known.entry(node).or_insert_with(|| turn.select_victims(node, &self.lower[node.index()]));
            harms.extend(eviction.as_ref().map(|eviction| (node, eviction.harm)));
            if harms.len() > enough {
                break;
            }
        }
        effort::spend(self.covered * 2 + enough * 6);
        let least = harms.iter().take(enough).min_set_by_key(|(_, harm)| *harm);
        let others = match least.len() {
            _ if harms.len() > enough => self.nodes.iter().copied().collect(),
            2.. => least.iter().map(|(node, _)| *node).collect(),
            _ => NodeSet::default(),
        };
        let (node, _) = **least.first()?;
        Some((Choice { node, others }, self.known.remove(&node)??.victims))
    }

    /// Finds the pods of the first `most` nodes, which takes a walk over all pods.
    fn cover(&mut self, case: &Case<'a>, most: usize, gone: &[Victim]) {
        let (pods, priority) = (&case.snapshot.pods, case.incoming().footprint.priority);
        let new: NodeSet = self.nodes.iter().copied().take(most).skip(self.covered).collect();
        self.covered = self.nodes.len().min(most);
        for namespace in pods.namespaces() {
            for (name, pod) in pods.within(namespace) {
                if let Some(node) = pod.seat().filter(|node| new.contains(*node) && pod.footprint.priority < priority) {
                    self.lower[node.index()].push(Victim { namespace, name, pod });
                }
            }
        }
        gone.iter().for_each(|victim| self.forget(victim));
        effort::spend(pods.count() * 8);
    }

    fn forget(&mut self, victim: &Victim) {
        if let Some(node) = victim.pod.seat() {
            self.lower[node.index()].retain(|other| !std::ptr::eq(other.pod, victim.pod));
        }
    }
}
