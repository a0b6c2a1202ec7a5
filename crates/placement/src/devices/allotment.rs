//! The devices that a workload's pods get, as they come and go.

use std::{collections::HashMap, rc::Rc};

use berth_k8s::{
    Meta, NodeSelector, NodeTerm, Object, Relation, Requirement,
    devices::{Allocated, Allocation, Allocations, ResourceClaim},
};
use itertools::Itertools;

use super::{Demand, Ledger, Refusal, Source, Wanted, allocator::Grant};
use crate::{
    filters::{Case, When},
    snapshot::{NodeId, Snapshot},
};

/// The most alternatives that a request can have.
const MOST_WAYS: usize = 8;

#[derive(Clone)]
pub(crate) struct Allotment {
    pub demand: Rc<Demand>,
    ledger: Ledger,
    /// By set and node, what each pod has for itself. `None` for one that is there without its devices.
    pods: HashMap<(usize, NodeId), Vec<Option<Vec<Grant>>>>,
    /// By position among the demand's claims.
    shared: HashMap<usize, Shared>,
}

#[derive(Clone)]
struct Shared {
    /// The node of its first pod.
    home: NodeId,
    pods: u32,
    grants: Vec<Grant>,
}

impl Allotment {
    pub fn new(demand: Demand, case: &Case) -> Self {
        let ledger = match case.when {
            When::Now => case.snapshot.ledger().clone(),
            When::Vacated => Ledger::of(&demand.inventory, lasting_claims(case)),
        };
        Self { demand: demand.into(), ledger, pods: HashMap::new(), shared: HashMap::new() }
    }

    pub fn heeds(&self, set: usize) -> bool {
        !self.demand.sets[set].is_empty()
    }

    /// Whether the node of a set's first pod decides where the others can go.
    pub fn follows_first(&self, set: usize) -> bool {
        self.shared_by(set).any(|claim| !self.demand.claims[claim].requests.is_empty())
    }

    /// Whether a pod on one node makes no difference on any other.
    pub fn is_local(&self) -> bool {
        self.demand.inventory.is_local() && self.demand.claims.iter().all(|claim| claim.shared.is_none())
    }

    /// Takes into account that `pods` of a set came to a node, or left it if negative.
    pub fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        for _ in 0..pods {
            if self.try_add(set, node).is_err() {
                self.pods.entry((set, node)).or_default().push(None);
            }
        }
        (pods..0).for_each(|_| self.remove(set, node));
    }

    /// Takes the last pod of a set off a node.
    fn remove(&mut self, set: usize, node: NodeId) {
        let Some(own) = self.pods.get_mut(&(set, node)).and_then(Vec::pop).flatten() else { return };
        self.demand.give_back(&own, &mut self.ledger);
        for claim in &self.demand.sets[set] {
            let Some(shared) = self.shared.get_mut(claim) else { continue };
            shared.pods -= 1;
            if shared.pods == 0 {
                self.demand.give_back(&shared.grants, &mut self.ledger);
                self.shared.remove(claim);
            }
        }
    }

    /// Frees the devices of a claim that is not the workload's.
    pub fn release(&mut self, claim: &ResourceClaim) {
        if self.demand.claims.iter().all(|own| own.shared.as_ref().is_none_or(|(name, _)| *name != claim.metadata.name))
        {
            self.ledger.release(&self.demand.inventory, claim);
        }
    }

    /// How many more pods of a set a node has devices for, counting no further than `most`.
    pub fn room(&mut self, set: usize, node: NodeId, most: u32) -> u32 {
        if let Some(room) = self.demand.room_by_counting(set, node, &self.ledger) {
            return room.min(most);
        }
        let (mut added, mut is_endless) = (0, false);
        while added < most && !is_endless && self.try_add(set, node).is_ok() {
            added += 1;
            is_endless = self.last(set, node).all(|grant| self.demand.is_admins(grant));
        }
        (0..added).for_each(|_| self.remove(set, node));
        if is_endless { self.shared_by(set).map(|claim| self.places(claim)).min().unwrap_or(u32::MAX) } else { added }
    }

    /// What the next pod of a set would get on a node: more for each request the earlier its way comes.
    pub fn preference(&mut self, set: usize, node: NodeId) -> Result<usize, Refusal> {
        self.try_add(set, node)?;
        let shared = self.shared_by(set).filter_map(|claim| self.shared.get(&claim)).flat_map(|shared| &shared.grants);
        let requests = self.last(set, node).chain(shared).dedup_by(|a, b| a.step == b.step);
        let preference = requests
            .filter(|grant| self.demand.is_choice(grant))
            .map(|grant| MOST_WAYS.saturating_sub(grant.rank))
            .sum();
        self.remove(set, node);
        Ok(preference)
    }

    /// The claims as they would be stored. Those of single pods are made one, under `name`.
    pub fn claims(&self, name: &str, namespace: &str, snapshot: &Snapshot) -> Vec<Object> {
        let metadata = Meta { name: name.to_owned(), namespace: namespace.to_owned(), ..Meta::default() };
        let mut own = ResourceClaim { metadata, ..ResourceClaim::default() };
        own.status.allocation = Some(self.allocation(self.pods.values().flatten().flatten().flatten(), None));
        let shared =
            self.shared.iter().filter(|(_, shared)| !shared.grants.is_empty()).filter_map(|(claim, shared)| {
                let (name, _) = self.demand.claims[*claim].shared.as_ref()?;
                let mut claim =
                    ResourceClaim { is_new: false, ..snapshot.get::<ResourceClaim>(namespace, name)?.clone() };
                claim.status.allocation = Some(self.allocation(shared.grants.iter(), self.confinement(shared)));
                Some(claim)
            });
        shared.chain([own]).map(|claim| Object::ResourceClaim(claim.into())).collect()
    }

    fn try_add(&mut self, set: usize, node: NodeId) -> Result<(), Refusal> {
        if let Some(claim) = self.shared_by(set).find(|claim| self.places(*claim) == 0 || !self.reaches(*claim, node)) {
            return Err(Refusal::Taken(claim));
        }
        let open = self.demand.sets[set].iter().copied().filter(|claim| !self.shared.contains_key(claim)).collect_vec();
        let mut grants = self.demand.allocate(&open, node, &mut self.ledger)?;
        for claim in self.shared_by(set).collect_vec() {
            let grants = grants.extract_if(.., |grant| grant.step.claim == claim).collect();
            self.shared.entry(claim).or_insert(Shared { home: node, pods: 0, grants }).pods += 1;
        }
        self.pods.entry((set, node)).or_default().push(Some(grants));
        Ok(())
    }

    fn last(&self, set: usize, node: NodeId) -> impl Iterator<Item = &Grant> {
        self.pods.get(&(set, node)).and_then(|pods| pods.last()?.as_ref()).into_iter().flatten()
    }

    fn shared_by(&self, set: usize) -> impl Iterator<Item = usize> {
        self.demand.sets[set].iter().copied().filter(|claim| self.demand.claims[*claim].shared.is_some())
    }

    /// How many more pods may use a shared claim.
    fn places(&self, claim: usize) -> u32 {
        let others = self.demand.claims[claim].shared.as_ref().map_or(0, |(_, users)| *users);
        let own = self.shared.get(&claim).map_or(0, |shared| shared.pods);
        ResourceClaim::MOST_CONSUMERS.saturating_sub(others).saturating_sub(own)
    }

    fn reaches(&self, claim: usize, node: NodeId) -> bool {
        self.shared.get(&claim).filter(|shared| shared.home != node).is_none_or(|shared| {
            let devices = self.demand.devices_of(node);
            shared.grants.iter().map(|grant| grant.holding.device).all(|device| {
                devices.binary_search(&device).is_ok() && !self.demand.inventory.get(device).1.binds_to_node
            })
        })
    }

    /// The nodes that can use all the devices of a shared claim.
    fn confinement(&self, shared: &Shared) -> Option<NodeSelector> {
        let (inventory, mut term) = (&self.demand.inventory, NodeTerm::default());
        for device in shared.grants.iter().map(|grant| grant.holding.device) {
            let reach = inventory.reach(device);
            if !reach.node_name.is_empty() || inventory.get(device).1.binds_to_node {
                let values = vec![self.demand.nodes.name(shared.home).to_string()];
                term.match_fields =
                    vec![Requirement { key: "metadata.name".to_owned(), operator: Relation::In, values }];
            }
            let terms = reach.node_selector.iter().flat_map(|selector| &selector.node_selector_terms);
            term.match_expressions.extend(terms.flat_map(|term| &term.match_expressions).cloned());
        }
        (term != NodeTerm::default()).then(|| NodeSelector { node_selector_terms: vec![term] })
    }

    fn allocation<'a>(
        &self,
        grants: impl Iterator<Item = &'a Grant>,
        node_selector: Option<NodeSelector>,
    ) -> Allocation {
        let results = grants.map(|grant| {
            let (slice, device) = self.demand.inventory.get(grant.holding.device);
            Allocated {
                driver: slice.spec.driver.clone(),
                pool: slice.spec.pool.name.clone(),
                device: device.name.clone(),
                admin_access: self.demand.is_admins(grant),
                share_id: device.allow_multiple_allocations.then(String::new),
                consumed_capacity: device
                    .capacity
                    .iter()
                    .map(|(name, _)| name.clone())
                    .zip(grant.holding.shares.iter().copied())
                    .collect(),
            }
        });
        Allocation { devices: Allocations { results: results.collect() }, node_selector }
    }
}

/// The claims that keep their devices once other workloads have left: the workload's own, and those of pods that stay.
fn lasting_claims<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a ResourceClaim> {
    let snapshot = case.snapshot;
    let wanted = case.workload.iter().flat_map(|incoming| Wanted::by(incoming, snapshot)).flatten();
    let own =
        wanted.filter_map(|one| if let Source::Claim(claim) = one.source { Some(claim) } else { None }).collect_vec();
    snapshot.every::<ResourceClaim>().filter(move |claim| {
        let stays = |pod: &str| snapshot.pods.get(&claim.metadata.namespace, pod).is_some_and(|pod| pod.is_daemon);
        own.iter().any(|own| std::ptr::eq(*own, *claim))
            || claim.status.reserved_for.iter().any(|user| stays(&user.name))
    })
}
