//! Adding nodes to a copy of the snapshot, until the workload fits or no pool can help.

use std::collections::HashSet;

use berth_model::resources::Resources;
use itertools::Itertools;

use super::offers::{Offer, Offers, measure};
use crate::{
    effort,
    filters::When,
    forecast::{Workload, playout},
    packing::{Board, Packing},
    pools::Pool,
    snapshot::{NodeId, NodeSet, Snapshot},
};

/// These keep a plan to a fraction of a second.
pub(super) const MOST_NODES: usize = 1_000;
const MOST_REHEARSALS: usize = 4;
const MOST_ROUNDS: usize = 48;

/// A cluster with new nodes, and the workload packed onto it.
pub(in crate::forecast) struct Plan {
    pub snapshot: Snapshot,
    pub packing: Packing,
    pub(super) added: Vec<(NodeId, NewNode)>,
}

#[derive(Clone)]
pub(super) struct NewNode {
    /// The set that it was added for, and the position of the offer among that set's.
    pub set: usize,
    pub offer: usize,
    /// How many pods it is meant for. One of no known size is made to hold just these.
    pub share: u32,
}

pub(super) struct Planner<'a> {
    pub workload: &'a Workload<'a>,
    pub pools: &'a [Pool],
    /// For each set.
    pub offers: &'a [Offers],
    /// Once other workloads have left, a pool is also free to replace its nodes, and has got over its troubles.
    pub when: When,
}

impl Planner<'_> {
    pub fn plan(&self) -> Plan {
        let (mut plan, mut useless) = (self.pack(Vec::new()), HashSet::new());
        for set in 0..self.offers.len() {
            let level = self.levelling(&plan, set);
            let grown = (!level.is_empty()).then(|| self.pack(plan.nodes().chain(&level).cloned().collect()));
            plan = grown.filter(|grown| grown.packing.board.total() > plan.packing.board.total()).unwrap_or(plan);
        }
        for _ in (0..MOST_ROUNDS + self.offers.len()).take_while(|_| !effort::is_spent()) {
            let batches = (0..self.offers.len()).map(|set| self.batch(&plan, set, &useless));
            // Small pods may then fit into what large ones leave.
            let Some(batch) = batches.filter(|batch| !batch.is_empty()).min_by_key(|batch| batch[0].share) else {
                break;
            };
            let grown = self.pack(plan.nodes().chain(&batch).cloned().collect());
            if grown.packing.board.total() > plan.packing.board.total() {
                plan = self.without_idle(grown);
            } else {
                useless.extend(batch.iter().map(|node| self.likeness(node)));
            }
        }
        plan
    }

    /// The scheduler may waste some of the new nodes' room, and the autoscaler then adds more.
    /// The plan stays uncertain if that does not help, and better luck would.
    pub fn rehearse(&self, mut plan: Plan) -> Plan {
        for round in 0.. {
            let Some((packing, is_mixed)) = self.worst_case(&plan) else { break };
            plan.packing = Packing { is_uncertain: is_mixed, ..packing };
            let more = (0..self.offers.len())
                .map(|set| self.batch(&plan, set, &HashSet::new()))
                .find(|batch| !batch.is_empty());
            let Some(more) = more.filter(|_| round < MOST_REHEARSALS) else { return plan };
            plan = self.pack(plan.nodes().chain(&more).cloned().collect());
        }
        plan.packing.is_uncertain = false;
        plan
    }

    /// How the scheduler may place the pods on a plan's nodes, where that is not certain to be as well as the plan does.
    fn worst_case(&self, plan: &Plan) -> Option<(Packing, bool)> {
        let Packing { board, is_uncertain } = &plan.packing;
        (*is_uncertain && board.is_complete() && !plan.added.is_empty()).then_some(())?;
        let grown =
            Workload { snapshot: &plan.snapshot, among: plan.snapshot.nodes.all().clone(), ..self.workload.clone() };
        let seatings = (0..self.offers.len()).map(|set| grown.judge(&grown.case(set)).1).collect_vec();
        let played = playout::play(&grown, When::Now, &seatings, &plan.packing)?;
        Some((Packing::replay(seatings, played.worst), played.is_mixed))
    }

    pub fn offer(&self, node: &NewNode) -> &Offer {
        &self.offers[node.set].offers[node.offer]
    }

    /// How much of each pool's limits is taken once `nodes` are added.
    pub fn used<'a>(&self, nodes: impl Iterator<Item = &'a NewNode>) -> Vec<Resources> {
        let at_first =
            self.pools.iter().map(|pool| if self.when == When::Now { pool.used.clone() } else { Resources::new() });
        let mut used = at_first.collect_vec();
        nodes.for_each(|node| self.charge(&mut used, node));
        used
    }

    pub fn charge(&self, used: &mut [Resources], node: &NewNode) {
        for (name, amount) in self.cost(node) {
            *used[self.offer(node).pool].entry(name).or_default() += amount;
        }
    }

    pub fn cost(&self, node: &NewNode) -> Resources {
        self.offer(node).blueprint.cost(&measure(&self.workload.case(node.set), node.share))
    }

    fn without_idle(&self, plan: Plan) -> Plan {
        let landings = (0..self.offers.len()).flat_map(|set| plan.packing.board.landing(set, u32::MAX));
        let in_use: NodeSet = landings.map(|(node, _)| node).collect();
        let kept = plan.added.iter().filter(|(id, _)| in_use.contains(*id)).map(|(_, node)| node.clone()).collect_vec();
        let lean = (kept.len() < plan.added.len()).then(|| self.pack(kept));
        lean.filter(|lean| lean.packing.board.total() >= plan.packing.board.total()).unwrap_or(plan)
    }

    fn pack(&self, nodes: Vec<NewNode>) -> Plan {
        effort::spend(nodes.len() * 1_000);
        let Workload { snapshot: today, sets, .. } = self.workload;
        // The copy may be grown again, so the names go on from those that it has.
        let names = (today.nodes.positions()..).map(|number| format!("new/{number:06}"));
        let names = names.filter(|name| today.nodes.find(name).is_none()).take(nodes.len()).collect_vec();
        let built = nodes.iter().zip(&names).map(|(node, name)| {
            self.offer(node).blueprint.build(name, &measure(&self.workload.case(node.set), node.share))
        });
        let snapshot = today.imagine(built);
        let replaceable = self.offers.iter().flat_map(|set| &set.offers).map(|offer| &self.pools[offer.pool]);
        let replaceable = replaceable.filter(|pool| self.when == When::Vacated && !pool.limits.is_empty());
        let irreplaceable = self.offers.iter().filter(|_| self.when == When::Vacated).map(|set| &set.irreplaceable);
        let among = snapshot.nodes.all().without(replaceable.map(|pool| &pool.members).chain(irreplaceable));
        let seatings = (0..sets.len()).map(|set| {
            let case = self.workload.case(set).on(&snapshot, &among);
            let (_, now, vacated) = self.workload.judge(&case);
            if self.when == When::Now { now } else { vacated }
        });
        let packing = Packing::best(seatings.collect());
        let added =
            names.iter().zip(nodes).filter_map(|(name, node)| Some((snapshot.nodes.find(name)?, node))).collect();
        Plan { snapshot, packing, added }
    }
}

impl Plan {
    /// It adds nothing to the pods' places on today's nodes.
    pub(super) fn none(today: &Snapshot, now: &Board) -> Self {
        Self {
            snapshot: today.clone(),
            packing: Packing { board: now.clone(), is_uncertain: false },
            added: Vec::new(),
        }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &NewNode> {
        self.added.iter().map(|(_, node)| node)
    }

    pub fn new_nodes(&self) -> NodeSet {
        self.added.iter().map(|(id, _)| *id).collect()
    }
}
