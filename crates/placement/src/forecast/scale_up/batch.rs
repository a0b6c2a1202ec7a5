//! The next nodes for a plan to try.

use std::collections::{BTreeMap, HashSet};

use berth_model::{
    quantity::Quantity,
    resources::{CPU, Resources},
};
use itertools::Itertools;

use super::plan::{MOST_NODES, NewNode, Plan, Planner};
use crate::{
    filters::{Case, When},
    pools::NODES,
    well_known::HOSTNAME,
};

/// Where one node is of no use to a set, neither is another that is alike in this.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Likeness<'a> {
    Offer {
        set: usize,
        offer: usize,
    },
    /// For a workload of one set: whether other pods stand in the way, and the values of its topology keys.
    Place {
        is_obstructed: bool,
        domains: Vec<Option<&'a String>>,
    },
}

/// How far ahead of the emptiest node any other may get.
pub(super) fn host_skew(case: &Case) -> Option<u32> {
    let per_host = case.pod().spec.hard_spread().filter(|spread| spread.topology_key == HOSTNAME);
    per_host.map(|spread| spread.max_skew.max(1)).min()
}

impl Planner<'_> {
    /// From the pools in their order, the fewest nodes and then the smallest.
    /// Pods that keep apart need nodes in every domain at once.
    pub fn batch(&self, plan: &Plan, set: usize, useless: &HashSet<Likeness>) -> Vec<NewNode> {
        let waiting = plan.packing.board.waiting(set);
        let open = self.ranked(plan, set).filter(|node| !useless.contains(&self.likeness(node)));
        let mut domains = self.by_domain(set, open);
        domains.truncate(waiting as usize);
        let each = waiting.div_ceil(domains.len().max(1) as u32);
        let mut wanted = vec![each; domains.len()];
        let (mut used, mut batch) = (self.used(plan.nodes()), Vec::new());
        while wanted.iter().any(|pods| *pods > 0) && plan.added.len() + batch.len() < MOST_NODES {
            for (offers, pods) in domains.iter().zip(&mut wanted).filter(|(_, pods)| **pods > 0) {
                let node = self.take(offers, *pods, &mut used);
                *pods = node.as_ref().map_or(0, |node| pods.saturating_sub(node.share));
                batch.extend(node);
            }
        }
        batch.truncate(MOST_NODES.saturating_sub(plan.added.len()));
        batch
    }

    /// Pods that spread over zones and hosts at once get stuck where one zone has fewer nodes than another, however
    /// much room there is. These nodes make the zones equal.
    pub fn levelling(&self, plan: &Plan, set: usize) -> Vec<NewNode> {
        let (case, board) = (self.workload.case(set), &plan.packing.board);
        let wider = case.pod().spec.hard_spread().find(|spread| spread.topology_key != HOSTNAME);
        let Some(key) =
            wider.map(|spread| &spread.topology_key).filter(|_| board.waiting(set) > 0 && host_skew(&case).is_some())
        else {
            return Vec::new();
        };
        let column = plan.snapshot.nodes.column(key);
        let landing = self.workload.landing(board, set, u32::MAX);
        let sizes = landing.iter().filter_map(|(node, _)| column.value_of(*node)).counts();
        let most = sizes.values().max().copied().unwrap_or_default();
        let (mut used, mut batch) = (self.used(plan.nodes()), Vec::new());
        for offers in self.by_domain(set, self.ranked(plan, set)) {
            let value = self.offer(&offers[0]).blueprint.labels.get(key);
            let size = value.and_then(|value| sizes.get(value.as_str())).copied().unwrap_or(most);
            batch.extend((size..most).map_while(|_| self.take(&offers, 1, &mut used)));
        }
        if batch.len() > MOST_NODES.saturating_sub(plan.added.len()).min(board.waiting(set) as usize) {
            Vec::new()
        } else {
            batch
        }
    }

    pub fn likeness(&self, node: &NewNode) -> Likeness<'_> {
        if self.offers.len() > 1 {
            return Likeness::Offer { set: node.set, offer: node.offer };
        }
        let (spec, offer) = (&self.workload.incoming[node.set].pod.spec, self.offer(node));
        let near = spec.pod_affinity().iter().map(|term| &term.topology_key);
        let domains = self.apart(node.set).chain(near).map(|key| offer.blueprint.labels.get(key));
        Likeness::Place { is_obstructed: offer.obstacle.is_some(), domains: domains.collect() }
    }

    /// One node of each offer, the best first.
    fn ranked(&self, plan: &Plan, set: usize) -> impl Iterator<Item = NewNode> {
        let (waiting, per_host) = (plan.packing.board.waiting(set), self.per_host(plan, set));
        let nodes =
            self.offers[set].offers.iter().enumerate().filter(|(_, offer)| {
                waiting > 0 && (self.when == When::Vacated || self.pools[offer.pool].halt.is_none())
            });
        let nodes = nodes.map(|(index, offer)| {
            let share = if offer.blueprint.size.is_some() { offer.pods.min(per_host) } else { per_host };
            (NewNode { set, offer: index, share }, offer)
        });
        let ranked = nodes.sorted_by_key(|(node, offer)| {
            let size = offer.blueprint.size.as_ref();
            let (is_derived, cpu) =
                (size.is_none_or(|size| size.is_derived), size.and_then(|size| size.capacity.get(CPU).copied()));
            (offer.obstacle.is_some(), offer.pool, is_derived, waiting.div_ceil(node.share), cpu)
        });
        ranked.map(|(node, _)| node)
    }

    /// How many pods a spread over hosts lets onto a new node.
    fn per_host(&self, plan: &Plan, set: usize) -> u32 {
        let case = self.workload.case(set);
        let Some(skew) = host_skew(&case) else { return u32::MAX };
        let landing = self.workload.landing(&plan.packing.board, set, u32::MAX);
        let floor = landing.iter().map(|(_, pods)| *pods).min().filter(|_| landing.len() >= case.among.len());
        skew.saturating_add(floor.unwrap_or_default())
    }

    /// The keys, other than the host's, over which a set's pods keep apart.
    fn apart(&self, set: usize) -> impl Iterator<Item = &String> {
        let spec = &self.workload.incoming[set].pod.spec;
        let keys = spec
            .hard_spread()
            .map(|one| &one.topology_key)
            .chain(spec.anti_affinity().iter().map(|one| &one.topology_key));
        keys.filter(|key| *key != HOSTNAME)
    }

    /// The domains are in the order of their best nodes.
    fn by_domain(&self, set: usize, nodes: impl Iterator<Item = NewNode>) -> Vec<Vec<NewNode>> {
        let (mut places, mut domains) = (BTreeMap::new(), Vec::<Vec<_>>::new());
        for node in nodes {
            let values = self.apart(set).map(|key| self.offer(&node).blueprint.labels.get(key)).collect_vec();
            let place = *places.entry(values).or_insert(domains.len());
            domains.resize_with(domains.len().max(place + 1), Vec::new);
            domains[place].push(node);
        }
        domains
    }

    /// The first of `offers` that its pool has room for, charged to that pool.
    fn take(&self, offers: &[NewNode], pods: u32, used: &mut [Resources]) -> Option<NewNode> {
        let node = offers.iter().find_map(|node| {
            let (offer, one_node) = (self.offer(node), [(NODES.to_owned(), Quantity::units(1))].into());
            let headroom = |cost: &Resources| self.pools[offer.pool].headroom(&used[offer.pool], cost).0;
            let nodes = Some(headroom(&one_node).min(MOST_NODES as u32)).filter(|nodes| *nodes > 0)?;
            let share = if offer.blueprint.size.is_some() { node.share } else { pods.div_ceil(nodes).min(node.share) };
            Some(NewNode { share, ..node.clone() }).filter(|node| headroom(&self.cost(node)) > 0)
        })?;
        self.charge(used, &node);
        Some(node)
    }
}
