//! Playing the scheduler: one pod after another, each to the feasible node that scores best.

mod defaults;
mod preemption;
mod sampling;
mod victims;

use berth_k8s::devices::ResourceClaim;
use fastrand::Rng;

pub(crate) use self::{defaults::complete, preemption::may_preempt, sampling::Choice};
use crate::{
    effort,
    filters::{Case, Check},
    gates::Gate,
    scores::Scores,
    snapshot::{NodeId, NodeSet, PodInfo},
};

pub(crate) struct Scheduler<'a> {
    sets: Vec<Turn<'a>>,
    /// Each pod that was bound, as its set and its node.
    pub moves: Vec<(usize, NodeId)>,
    /// For each set, the nodes that another tie-break or another sample could have given a pod.
    pub alternatives: Vec<NodeSet>,
    /// With one, ties and samples are left to chance as they really are. Without, a tie goes to the first name.
    pub dice: Option<Rng>,
    /// The most nodes to score for one pod, where that is fewer than the scheduler would.
    pub most_scored: usize,
}

/// All that it takes to place the next pod of one set.
struct Turn<'a> {
    case: Case<'a>,
    /// The nodes that no barrier rules out, in the order of their names.
    open: Vec<NodeId>,
    /// Those of them that the local gates let the pod onto.
    roomy: NodeSet,
    is_open: NodeSet,
    checks: Vec<Check<'a>>,
    scores: Scores<'a>,
}

impl<'a> Scheduler<'a> {
    /// For each set: its case, the nodes that no barrier rules out, and whether it has one pod on each node.
    pub fn new(sets: impl Iterator<Item = (Case<'a>, NodeSet, bool)>) -> Self {
        let sets = sets.map(|(case, is_open, is_per_node)| {
            let mut checks: Vec<_> = case.checks().into_iter().map(|(_, check)| check).collect();
            checks.extend(is_per_node.then(|| Check::new(case.one_per_node(), |_, _| 0)));
            let local = checks.iter().filter(|check| check.gate.local().is_some());
            let roomy = local.fold(is_open.clone(), |roomy, check| &roomy - &check.gate.refused(&roomy));
            effort::spend(case.nodes().positions() * 10);
            Turn {
                open: case.nodes().in_order(&is_open).collect(),
                roomy,
                is_open,
                checks,
                scores: Scores::of(&case),
                case,
            }
        });
        let sets: Vec<_> = sets.collect();
        let alternatives = vec![NodeSet::default(); sets.len()];
        Self { sets, moves: Vec::new(), alternatives, dice: None, most_scored: usize::MAX }
    }

    /// Schedules the pods of `queue`, each given as its set, and tries those that fail again while that helps.
    /// Returns `None` if the budget ran out, and else those that are left.
    pub fn run(&mut self, mut queue: Vec<usize>) -> Option<Vec<usize>> {
        loop {
            let (before, mut failed) = (queue.len(), Vec::new());
            queue.retain(|&set| {
                if failed.contains(&set) || effort::is_spent() {
                    return true;
                }
                let is_placed = self.schedule(set).is_some();
                if is_placed {
                    failed.clear()
                } else {
                    failed.push(set)
                }
                !is_placed
            });
            if queue.is_empty() || queue.len() == before {
                return (queue.is_empty() || !effort::is_spent()).then_some(queue);
            }
        }
    }

    /// Binds one pod, if a node takes it.
    pub fn schedule(&mut self, set: usize) -> Option<NodeId> {
        let turn = &mut self.sets[set];
        let across_nodes = turn.checks.iter().filter(|check| check.gate.local().is_none());
        let is_feasible = across_nodes.fold(turn.roomy.clone(), |left, check| &left - &check.gate.refused(&left));
        let mut feasible: Vec<_> = turn.open.iter().copied().filter(|node| is_feasible.contains(*node)).collect();
        if feasible.len() > self.most_scored {
            let start = self.moves.len() * self.most_scored % feasible.len();
            feasible.rotate_left(start);
            feasible.truncate(self.most_scored);
            self.alternatives[set] |= &is_feasible;
        }
        let Choice { node, others } = Choice::among(&turn.case, &mut turn.scores, feasible, self.dice.as_mut())?;
        effort::spend(turn.open.len() + self.sets.len() * 20);
        self.alternatives[set] |= &others;
        self.bind(set, node);
        Some(node)
    }

    pub fn bind(&mut self, set: usize, node: NodeId) {
        self.observe(set, node, 1);
        self.moves.push((set, node));
    }

    /// Takes back every pod that was bound, and gives their moves.
    pub fn rewind(&mut self) -> Vec<(usize, NodeId)> {
        let moves = std::mem::take(&mut self.moves);
        moves.iter().for_each(|&(set, node)| self.observe(set, node, -1));
        moves
    }

    /// Takes pods of the workload into account, without making that a move.
    pub fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        for turn in &mut self.sets {
            turn.checks.iter_mut().for_each(|check| check.gate.observe(set, node, pods));
            turn.scores.observe(set, node, pods);
            turn.look_again(node);
        }
    }

    /// For a pod that leaves of its own accord. Preemption frees no devices.
    pub fn release(&mut self, claim: &ResourceClaim) {
        for check in self.sets.iter_mut().flat_map(|turn| &mut turn.checks) {
            if let Gate::Devices(devices) = &mut check.gate {
                devices.release(claim);
            }
        }
    }

    pub fn evict(&mut self, namespace: &str, pod: &PodInfo) {
        let Some(node) = pod.seat() else { return };
        for turn in &mut self.sets {
            turn.checks.iter_mut().for_each(|check| check.gate.relieve(node, (check.weigh)(namespace, pod)));
            turn.scores.relieve(node, pod);
            turn.look_again(node);
        }
    }
}

impl Turn<'_> {
    fn look_again(&mut self, node: NodeId) {
        let mut local = self.checks.iter().filter_map(|check| check.gate.local());
        self.roomy.set(node, self.is_open.contains(node) && local.all(|budget| budget.room(node) > 0));
    }
}
