//! A workload's claims, with the devices that each request could have.

use std::{borrow::Cow, sync::Arc};

use berth_k8s::{
    Feature,
    devices::{Constraint, DeviceClass, DeviceRequest, Exactly, Selector, SelectorFault},
};
use berth_model::forecast::Cause;
use itertools::Itertools;

use super::{
    Inventory, Source, Wanted,
    inventory::{ByNode, DeviceId},
    ledger::Holding,
    selection::{Match, TooHard},
};
use crate::{
    effort,
    filters::{Case, IncomingPod, reached_by},
    snapshot::{NodeId, NodeSet, Nodes, Snapshot},
};

pub(crate) struct Demand {
    pub(super) inventory: Arc<Inventory>,
    pub(super) claims: Vec<Claim>,
    /// For each of the workload's sets, its positions in `claims`.
    pub(super) sets: Vec<Vec<usize>>,
    pub(super) nodes: Arc<Nodes>,
    own: ByNode,
    /// The nodes that reach each of the inventory's roaming runs.
    reaches: Vec<NodeSet>,
}

pub(super) struct Claim {
    /// Set if pods share it: its name, and how many use it already.
    pub shared: Option<(String, u32)>,
    /// The nodes on which a device plugin serves the pod instead.
    pub exempt: NodeSet,
    /// Empty if it has its devices.
    pub requests: Vec<Request>,
    pub constraints: Vec<Constraint>,
}

pub(super) struct Request {
    pub label: String,
    pub ways: Vec<Way>,
}

pub(super) struct Way {
    /// How a constraint may name it.
    pub names: [String; 2],
    pub spec: Exactly,
    /// Its class's and its own, each with its field.
    selectors: Vec<(String, Selector)>,
    /// By device.
    pub matches: Vec<Match>,
}

impl Demand {
    /// `None` if the case's set needs no devices. It fails if no node could give them.
    pub fn of(case: &Case) -> Result<Option<Self>, Cause> {
        if !Wanted::any(case.incoming(), case.snapshot) {
            return Ok(None);
        }
        let inventory = case.snapshot.inventory().clone();
        let reaches = inventory.roaming.iter().map(|run| match inventory.reach(run[0]) {
            reach if reach.all_nodes => case.nodes().all().clone(),
            reach => reach.node_selector.as_ref().map(|selector| reached_by(case, selector)).unwrap_or_default(),
        });
        let (reaches, nodes) = (reaches.collect(), case.snapshot.nodes.clone());
        let mut demand =
            Self { own: inventory.by_node(&nodes), inventory, claims: Vec::new(), sets: Vec::new(), nodes, reaches };
        for (set, incoming) in case.workload.iter().enumerate() {
            let claims = demand.add(incoming, case.snapshot);
            demand.sets.push(if set == case.set { claims? } else { claims.unwrap_or_default() });
        }
        Ok(Some(demand))
    }

    fn add(&mut self, incoming: &IncomingPod, snapshot: &Snapshot) -> Result<Vec<usize>, Cause> {
        let positions = Wanted::by(incoming, snapshot).map(|wanted| {
            effort::spend(self.claims.len());
            let claim = Claim::of(&wanted?, snapshot)?;
            let known = self.claims.iter().position(|own| own.shared.is_some() && own.shared == claim.shared);
            Ok(known.unwrap_or_else(|| {
                self.claims.push(claim);
                self.claims.len() - 1
            }))
        });
        positions.process_results(|positions| positions.unique().collect())
    }

    pub(super) fn devices_of(&self, node: NodeId) -> Cow<'_, [DeviceId]> {
        let own = &self.own[node.index()][..];
        let reached = self.inventory.roaming.iter().zip(&self.reaches).filter(|(_, nodes)| nodes.contains(node));
        let mut roaming = reached.flat_map(|(run, _)| run).peekable();
        if roaming.peek().is_none() { own.into() } else { roaming.merge(own).copied().collect() }
    }

    pub fn has_choices(&self) -> bool {
        self.all_ways().any(|way| !way.spec.name.is_empty())
    }

    pub fn has_failing_selector(&self) -> bool {
        self.all_ways().any(|way| way.matches.contains(&Match::Fails))
    }

    fn all_ways(&self) -> impl Iterator<Item = &Way> {
        self.claims.iter().flat_map(|claim| &claim.requests).flat_map(|request| &request.ways)
    }
}

impl Claim {
    fn of(wanted: &Wanted, snapshot: &Snapshot) -> Result<Self, Cause> {
        let mut claim = Self {
            shared: None,
            exempt: NodeSet::default(),
            requests: Vec::new(),
            constraints: wanted.devices.constraints.clone(),
        };
        let field = match wanted.source {
            Source::Template(template) => format!("ResourceClaimTemplate {}, spec.spec", template.metadata.name),
            Source::Claim(stored) => {
                let users = stored.status.reserved_for.len().try_into().unwrap_or(u32::MAX);
                claim.shared = Some((stored.metadata.name.clone(), users));
                if stored.status.allocation.is_some() {
                    return Ok(claim);
                }
                format!("ResourceClaim {}, spec", stored.metadata.name)
            }
            Source::Resource => {
                claim.exempt = snapshot.nodes.offering(snapshot.nodes.all(), wanted.name);
                String::new()
            }
        };
        for (index, request) in wanted.devices.requests.iter().enumerate() {
            let ways = request.ways().enumerate().map(|(rank, spec)| {
                let way =
                    if request.exactly.is_some() { "exactly".to_owned() } else { format!("firstAvailable[{rank}]") };
                Way::of(request, spec, &format!("{field}.devices.requests[{index}].{way}"), snapshot)
            });
            let label = match wanted.source {
                Source::Resource => wanted.name.to_owned(),
                _ => format!("{}/{}", wanted.name, request.name),
            };
            let mut request = Request { label, ways: ways.try_collect()? };
            if !snapshot.release().has(Feature::AllAsLaterChoice) {
                request.curtail_later_choices();
            }
            claim.requests.push(request);
        }
        Ok(claim)
    }
}

impl Request {
    /// An older scheduler takes one device for a later choice of `All`, and then goes on with the first choice. That has
    /// just failed, so it comes to an end only if it asks for one.
    fn curtail_later_choices(&mut self) {
        let Some((first, later)) = self.ways.split_first_mut() else { return };
        for way in later.iter_mut().filter(|way| way.spec.count().is_none()) {
            way.spec.allocation_mode.clear();
            way.spec.count = 1;
            if first.spec.count() != Some(1) {
                way.matches.fill(Match::No);
            }
        }
    }
}

impl Way {
    fn of(request: &DeviceRequest, spec: &Exactly, field: &str, snapshot: &Snapshot) -> Result<Self, Cause> {
        let name = &spec.device_class_name;
        let missing = || Cause::DeviceObject { kind: "DeviceClass".to_owned(), name: name.clone() };
        let class: &DeviceClass = snapshot.named(name).ok_or_else(missing)?;
        let lists = [(format!("DeviceClass {name}, spec"), &class.spec.selectors), (field.to_owned(), &spec.selectors)];
        let selectors = lists.iter().flat_map(|(field, selectors)| {
            selectors.iter().enumerate().map(move |(index, one)| (format!("{field}.selectors[{index}]"), one))
        });
        let selectors = selectors.collect_vec();
        if let Some(cause) = selectors.iter().find_map(|(field, one)| Some(failure(field, one.fault()?.clone()))) {
            return Err(cause);
        }
        let mut way = Self {
            names: [request.name.clone(), format!("{}/{}", request.name, spec.name)],
            spec: spec.clone(),
            matches: select(&selectors, field, snapshot)?,
            selectors: selectors.into_iter().map(|(field, one)| (field, one.clone())).collect(),
        };
        let (inventory, needs_whole) = (snapshot.inventory(), snapshot.release().has(Feature::WholePoolsOnly));
        let is_plain = inventory.are_all_plain() && spec.capacity.requests.is_empty();
        for device in (0..inventory.len()).take_while(|_| !is_plain) {
            let has_capacity = || way.matches[device] != Match::Yes || way.is_large_enough(inventory, device);
            if (needs_whole && !inventory.entry(device).is_whole) || !has_capacity() {
                way.matches[device] = Match::No;
            }
        }
        Ok(way)
    }

    fn is_large_enough(&self, inventory: &Inventory, id: DeviceId) -> bool {
        let asked = &self.spec.capacity.requests;
        (asked.is_empty() && inventory.entry(id).shares.is_none()) || {
            let capacities = &inventory.get(id).1.capacity;
            asked.keys().all(|name| capacities.get(name).is_some())
                && capacities
                    .iter()
                    .all(|(name, it)| it.taken_by(asked.get(name).copied()).is_some_and(|own| own <= it.value))
        }
    }

    /// What it would take of a device.
    pub fn holding(&self, inventory: &Inventory, device: DeviceId) -> Holding {
        let capacities = inventory.entry(device).shares.iter().flat_map(|_| inventory.get(device).1.capacity.iter());
        let asked = |name| self.spec.capacity.requests.get(name).copied();
        Holding { device, shares: capacities.map(|(name, it)| it.taken_by(asked(name)).unwrap_or(it.value)).collect() }
    }

    pub fn tolerates(&self, inventory: &Inventory, device: DeviceId) -> bool {
        let tolerations = &self.spec.tolerations;
        inventory.entry(device).taints.iter().all(|taint| tolerations.iter().any(|one| one.tolerates(taint)))
    }

    /// For a device on which one of its selectors fails.
    pub fn failure(&self, inventory: &Inventory, device: DeviceId) -> Option<Cause> {
        let (slice, device) = inventory.get(device);
        self.selectors.iter().find_map(|(field, one)| Some(failure(field, one.holds(slice, device).err()?)))
    }
}

/// For each device, the answer of the first selector that does not choose it.
fn select(selectors: &[(String, &Selector)], field: &str, snapshot: &Snapshot) -> Result<Vec<Match>, Cause> {
    let inventory = snapshot.inventory();
    let too_hard = |field: &str| Cause::DeviceSelector {
        field: field.to_owned(),
        error: "it takes more work than Berth spends on one forecast".to_owned(),
        certain: false,
    };
    effort::spend((1_000 + inventory.len()) * (1 + selectors.len()));
    if effort::is_spent() {
        return Err(too_hard(field));
    }
    let mut all = vec![Match::Yes; inventory.len()];
    for (field, selector) in selectors {
        let answers = inventory.select(selector).map_err(|TooHard| too_hard(field))?;
        all.iter_mut().zip(&*answers).for_each(|(own, new)| *own = if *own == Match::Yes { *new } else { *own });
    }
    Ok(all)
}

fn failure(field: &str, fault: SelectorFault) -> Cause {
    let (error, certain) = match fault {
        SelectorFault::Wrong(error) => (error, true),
        SelectorFault::Unsupported(function) => (format!("Berth does not evaluate {function}"), false),
    };
    Cause::DeviceSelector { field: field.to_owned(), error, certain }
}
