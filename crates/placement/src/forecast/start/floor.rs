//! The room on the nodes as pods come and go, by the scheduler's own filters.
//!
//! All classes of pods are judged as the sets of one workload, so each gate knows what the others' pods mean to it. They
//! share one account of each resource, which keeps a step cheap however many classes there are.

use berth_k8s::devices::ResourceClaim;
use berth_model::forecast::Cause;
use itertools::Itertools;

use super::line::Line;
use crate::{
    devices::held_by,
    effort,
    filters::{Case, Check, When},
    gates::{Budget, Gate},
    runs::Member,
    snapshot::{NodeId, NodeSet, PodInfo, Snapshot},
};

/// What the filters say today.
pub(super) struct Classes<'a> {
    snapshot: &'a Snapshot,
    all: Vec<Class>,
    resources: Vec<(String, Budget)>,
    /// Those beyond resources, each with the class that it is for. Most classes have none.
    checks: Vec<(usize, Check<'a>)>,
    /// The nodes that the workload which is asked about could use.
    contested: NodeSet,
}

struct Class {
    /// The nodes that no barrier rules out.
    open: NodeSet,
    /// By a resource's place among all.
    needs: Vec<(usize, i64)>,
    is_gated: bool,
}

pub(super) struct Floor<'a> {
    classes: &'a Classes<'a>,
    free: Vec<Budget>,
    /// One for each of the checks.
    gates: Vec<Gate>,
    /// How many of its pods each claim has lost.
    leavers: foldhash::HashMap<*const ResourceClaim, usize>,
    /// By class, what a pod takes of a contested node, where that is more than it needs.
    spoils: Vec<Option<Vec<(usize, i64)>>>,
}

impl<'a> Classes<'a> {
    pub fn of(line: &'a Line, snapshot: &'a Snapshot) -> Self {
        let (among, contested) = (snapshot.nodes.all(), NodeSet::default());
        let mut classes = Self { snapshot, all: Vec::new(), resources: Vec::new(), checks: Vec::new(), contested };
        for set in 0..line.pods.len() {
            effort::spend(snapshot.nodes.positions() * 10 + line.pods.len() * 20);
            let case = Case { snapshot, among, workload: &line.pods, set, when: When::Now };
            let mut class = Class { open: NodeSet::default(), needs: Vec::new(), is_gated: false };
            if !effort::is_spent() {
                class.open = among.without(case.barriers().iter().map(|barrier| &barrier.nodes));
                case.checks().into_iter().for_each(|(cause, check)| classes.add(&mut class, set, cause, check));
            }
            // Devices are what usually runs out, and their names come last.
            class.needs.reverse();
            classes.all.push(class);
        }
        line.own().sets.iter().for_each(|(class, _)| classes.contested |= &classes.all[*class].open);
        classes
    }

    fn add(&mut self, class: &mut Class, set: usize, cause: Cause, check: Check<'a>) {
        if let (Cause::Insufficient { resource, .. }, Some(budget)) = (cause, check.gate.local()) {
            let place = self.resources.iter().position(|(own, _)| *own == resource).unwrap_or_else(|| {
                self.resources.push((resource, budget.clone()));
                self.resources.len() - 1
            });
            class.needs.push((place, budget.cost(set)));
        } else {
            class.is_gated = true;
            self.checks.push((set, check));
        }
    }

    pub fn competes(&self, class: usize) -> bool {
        self.all[class].open.meets(&self.contested)
    }

    pub fn open(&self, class: usize) -> &NodeSet {
        &self.all[class].open
    }

    /// Whether a pod's coming or going on one node may open another for it.
    pub fn is_gated(&self, class: usize) -> bool {
        self.all[class].is_gated
    }

    /// Whether a pod stands in the way of a class by more than its resources.
    pub fn obstructs(&self, class: usize, namespace: &str, Member { name, info, .. }: &Member, is_near: bool) -> bool {
        self.checks.iter().filter(|(own, _)| *own == class).any(|(_, check)| match check.gate {
            Gate::Devices(_) => is_near && !held_by(namespace, name, self.snapshot).is_empty(),
            Gate::Attraction(_) => false,
            _ => (is_near || check.gate.local().is_none()) && (check.weigh)(namespace, info) > 0,
        })
    }

    /// By resource, what a pod that exists takes.
    pub fn size_of(&self, pod: &PodInfo) -> impl Iterator<Item = (usize, i64)> {
        self.resources.iter().map(|(name, _)| pod.footprint.request(name)).enumerate()
    }

    pub fn needs(&self, class: usize) -> impl Iterator<Item = (usize, i64)> {
        self.all[class].needs.iter().copied()
    }
}

impl<'a> Floor<'a> {
    pub fn new(classes: &'a Classes<'a>) -> Self {
        let free = classes.resources.iter().map(|(_, budget)| budget.clone()).collect();
        let gates = classes.checks.iter().map(|(_, check)| check.gate.clone()).collect();
        Self { classes, free, gates, leavers: Default::default(), spoils: Vec::new() }
    }

    /// Small pods may be spread so that each keeps a large one off a node. So of whatever could run out, a pod of another
    /// workload takes at least as much as a pod of the one that is asked about.
    pub fn fragmented(classes: &'a Classes<'a>, line: &Line) -> Self {
        let (floor, own) = (Self::new(classes), &line.own().sets);
        let pods: i64 = line.waiters.iter().flat_map(|one| &one.sets).map(|(_, pods)| i64::from(*pods)).sum();
        let places = |resource, amount: i64| {
            let each = classes.contested.iter().map(|node| floor.free(resource, node).max(0) / amount.max(1));
            each.fold(0, i64::saturating_add)
        };
        let mut scarce = own.iter().flat_map(|(class, _)| classes.needs(*class)).into_grouping_map().max();
        scarce.retain(|resource, amount| places(*resource, *amount) < pods);
        let spoils = (0..classes.all.len()).map(|class| {
            let at_least = |(resource, amount): (usize, i64)| {
                (resource, scarce.get(&resource).map_or(amount, |own| amount.max(*own)))
            };
            own.iter().all(|(own, _)| *own != class).then(|| classes.needs(class).map(at_least).collect())
        });
        Self { spoils: spoils.collect(), ..floor }
    }

    /// By resource, what a pod of a class takes of a node.
    fn takes(&self, class: usize, node: NodeId) -> &[(usize, i64)] {
        let spoils = self.spoils.get(class).and_then(Option::as_ref).filter(|_| self.classes.contested.contains(node));
        spoils.unwrap_or(&self.classes.all[class].needs)
    }

    pub fn free(&self, resource: usize, node: NodeId) -> i64 {
        self.free[resource].left(node)
    }

    pub fn has_resources(&self, class: usize, node: NodeId) -> bool {
        self.takes(class, node).iter().all(|(resource, amount)| self.free(*resource, node) >= *amount)
    }

    pub fn lets_in(&self, class: usize, node: NodeId) -> bool {
        let mut own = self.classes.checks.iter().zip(&self.gates).filter(|((own, _), _)| *own == class);
        !self.classes.is_gated(class) || own.all(|(_, gate)| gate.room(node) > 0)
    }

    /// Pods of a class come to a node, or leave it if negative.
    pub fn observe(&mut self, class: usize, node: NodeId, pods: i64) {
        self.shift(self.takes(class, node).to_vec().into_iter(), node, -pods);
        effort::spend(10 * self.gates.len());
        self.gates.iter_mut().for_each(|gate| gate.observe(class, node, pods));
    }

    /// A pod that exists today leaves.
    pub fn relieve(&mut self, namespace: &str, Member { name, info, .. }: &Member, node: NodeId) {
        let Classes { snapshot, checks, .. } = self.classes;
        self.shift(self.classes.size_of(info), node, 1);
        effort::spend(20 + 20 * checks.len());
        checks
            .iter()
            .zip(&mut self.gates)
            .for_each(|((_, check), gate)| gate.relieve(node, (check.weigh)(namespace, info)));

        let devices =
            self.gates.iter_mut().filter_map(|gate| if let Gate::Devices(it) = gate { Some(it) } else { None });
        let mut devices = devices.collect_vec();
        for claim in if devices.is_empty() { Vec::new() } else { held_by(namespace, name, snapshot) } {
            let leavers = self.leavers.entry(claim).or_default();
            *leavers += 1;
            if *leavers == claim.status.reserved_for.len() {
                effort::spend(devices.len() * snapshot.nodes.positions() / 8);
                devices.iter_mut().for_each(|gate| gate.release(claim));
            }
        }
    }

    /// Frees amounts so many times, or takes them if negative.
    pub fn shift(&mut self, amounts: impl Iterator<Item = (usize, i64)>, node: NodeId, times: i64) {
        amounts.for_each(|(resource, amount)| self.free[resource].refund(node, amount.saturating_mul(times)));
    }
}
