//! Adding nodes to a copy of the snapshot, until the workload fits or no pool can help.

use std::collections::HashSet;

use berth_model::{
    quantity::Quantity,
    resources::{CPU, Resources},
};
use itertools::Itertools;

use super::offers::{Offer, Offers, measure};
use crate::{
    filters::When,
    forecast::{Judgement, Workload},
    packing::Packing,
    pools::{NODES, Pool, well_known},
    snapshot::{NodeId, NodeSet, Snapshot},
};

/// These keep a plan to a fraction of a second.
pub(super) const MOST_NODES: usize = 1_000;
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
    /// How many pods it is made to hold, if it has no known size.
    share: u32,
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
        for _ in 0..MOST_ROUNDS + self.offers.len() {
            let batches = (0..self.offers.len()).map(|set| self.batch(&plan, set, &useless));
            // Small pods may then fit into what large ones leave.
            let Some(batch) = batches.filter(|batch| !batch.is_empty()).min_by_key(|batch| self.offer(&batch[0]).pods)
            else {
                break;
            };
            let grown = self.pack(plan.nodes().chain(&batch).cloned().collect());
            if grown.packing.board.total() > plan.packing.board.total() {
                plan = self.without_idle(grown);
            } else {
                useless.extend(batch.iter().map(|node| (node.set, node.offer)));
            }
        }
        plan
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

    fn charge(&self, used: &mut [Resources], node: &NewNode) {
        for (name, amount) in self.cost(node) {
            *used[self.offer(node).pool].entry(name).or_default() += amount;
        }
    }

    fn cost(&self, node: &NewNode) -> Resources {
        self.offer(node).blueprint.cost(&measure(&self.workload.case(node.set), node.share))
    }

    /// The next nodes to try for a set: from the first pool that has room, the fewest and then the smallest.
    fn batch(&self, plan: &Plan, set: usize, useless: &HashSet<(usize, usize)>) -> Vec<NewNode> {
        let (waiting, offers) = (plan.packing.board.waiting(set), &self.offers[set].offers);
        if waiting == 0 {
            return Vec::new();
        }
        let mut used = self.used(plan.nodes());
        let headroom = |used: &[Resources], node: &NewNode| {
            let pool = self.offer(node).pool;
            self.pools[pool].headroom(&used[pool], &self.cost(node)).0
        };
        let open = (0..offers.len()).map(|offer| NewNode { set, offer, share: 1 }).filter(|node| {
            let is_halted = self.when == When::Now && self.pools[self.offer(node).pool].halt.is_some();
            !is_halted && !useless.contains(&(set, node.offer)) && headroom(&used, node) > 0
        });
        let ranked = open.sorted_by_key(|node| {
            let Offer { pool, blueprint, pods, obstacle } = self.offer(node);
            let cpu = blueprint.size.as_ref().and_then(|size| size.capacity.get(CPU).copied());
            (obstacle.is_some(), *pool, waiting.div_ceil(*pods), cpu)
        });

        // Pods that keep apart need nodes in every domain at once.
        let spec = &self.workload.case(set).pod().spec;
        let apart = spec
            .hard_spread()
            .map(|one| &one.topology_key)
            .chain(spec.anti_affinity().iter().map(|one| &one.topology_key));
        let apart = apart.filter(|key| *key != well_known::HOSTNAME).collect_vec();
        let domains = ranked
            .unique_by(|node| apart.iter().map(|key| offers[node.offer].blueprint.labels.get(*key)).collect_vec());
        let domains = domains.take(waiting as usize).collect_vec();
        let each = waiting.div_ceil(domains.len().max(1) as u32);

        let wanted = domains.into_iter().map(|node| {
            let Offer { pool, blueprint, pods, .. } = self.offer(&node);
            let only_nodes = [(NODES.to_owned(), Quantity::units(1))].into();
            let allowed = self.pools[*pool].headroom(&used[*pool], &only_nodes).0.clamp(1, MOST_NODES as u32);
            let share = if blueprint.size.is_some() { *pods } else { each.div_ceil(allowed) };
            (NewNode { share, ..node }, each.div_ceil(share))
        });
        let wanted = wanted.collect_vec();
        let mut batch = Vec::new();
        for turn in 0..MOST_NODES as u32 {
            let before = batch.len();
            for (node, _) in wanted.iter().filter(|(_, nodes)| turn < *nodes) {
                if plan.added.len() + batch.len() < MOST_NODES && headroom(&used, node) > 0 {
                    self.charge(&mut used, node);
                    batch.push(node.clone());
                }
            }
            if batch.len() == before {
                break;
            }
        }
        batch
    }

    fn without_idle(&self, plan: Plan) -> Plan {
        let landings = (0..self.offers.len()).flat_map(|set| plan.packing.board.landing(set, u32::MAX));
        let in_use: NodeSet = landings.map(|(node, _)| node).collect();
        let kept = plan.added.iter().filter(|(id, _)| in_use.contains(*id)).map(|(_, node)| node.clone()).collect_vec();
        let lean = (kept.len() < plan.added.len()).then(|| self.pack(kept));
        lean.filter(|lean| lean.packing.board.total() >= plan.packing.board.total()).unwrap_or(plan)
    }

    fn pack(&self, nodes: Vec<NewNode>) -> Plan {
        let Workload { snapshot: today, counts, sets, .. } = self.workload;
        // The copy may be grown again, so the names go on from those that it has.
        let names = (today.nodes.positions()..).map(|number| format!("new/{number:06}"));
        let names = names.filter(|name| today.nodes.find(name).is_none()).take(nodes.len()).collect_vec();
        let built = nodes.iter().zip(&names).map(|(node, name)| {
            self.offer(node).blueprint.build(name, &measure(&self.workload.case(node.set), node.share))
        });
        let snapshot = today.imagine(built);
        let replaceable = self.offers.iter().flat_map(|set| &set.offers).map(|offer| &self.pools[offer.pool]);
        let replaceable = replaceable.filter(|pool| self.when == When::Vacated && !pool.limits.is_empty());
        let among = snapshot.nodes.all().without(replaceable.map(|pool| &pool.members));
        let seatings = (0..sets.len()).map(|set| {
            let case = self.workload.case(set).on(&snapshot, &among);
            let (_, now, vacated) = Judgement::of(&case, counts[set], sets[set].per_node.is_some());
            if self.when == When::Now { now } else { vacated }
        });
        let packing = Packing::best(seatings.collect());
        let added =
            names.iter().zip(nodes).filter_map(|(name, node)| Some((snapshot.nodes.find(name)?, node))).collect();
        Plan { snapshot, packing, added }
    }
}

impl Plan {
    pub(super) fn nodes(&self) -> impl Iterator<Item = &NewNode> {
        self.added.iter().map(|(_, node)| node)
    }

    pub fn new_nodes(&self) -> NodeSet {
        self.added.iter().map(|(id, _)| *id).collect()
    }
}
