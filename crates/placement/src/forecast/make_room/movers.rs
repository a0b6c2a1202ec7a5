//! Which pods may be moved, and which of them stand in a waiting pod's way.

use std::{cmp::Reverse, collections::HashMap};

use berth_k8s::{Job, Kind, PodDisruptionBudget};
use berth_model::workload::PodPhase;
use itertools::Itertools;

use super::{on_todays_nodes, stored};
use crate::{
    devices::backing,
    effort,
    forecast::Outlook,
    snapshot::{Footprint, NodeId, NodeSet, PodInfo, Snapshot},
};

/// From here up a pod is one that the cluster itself needs.
const SYSTEM_PRIORITY: i32 = 2_000_000_000;
/// Of one node's pods, the largest so many are combined.
const MOST_CONSIDERED: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Mover<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub pod: &'a PodInfo,
    pub node: NodeId,
}

/// The pods on some nodes.
pub(super) struct Residents<'a> {
    movable: Vec<Vec<Mover<'a>>>,
    pub leaving: Vec<(&'a str, &'a str)>,
}

/// What one node lacks for one more waiting pod, and the pods that hold it.
pub(super) struct Shortfall<'a> {
    lacks: Vec<(&'a str, i64)>,
    /// Those whose move matters least come first.
    holders: Vec<Mover<'a>>,
    /// No fewer moves can do.
    pub fewest: usize,
}

impl<'a> Mover<'a> {
    pub fn key(&self) -> (&'a str, &'a str) {
        (self.namespace, self.name)
    }

    /// For the pod that its controller would make in its place.
    pub fn forecast(&self, cluster: &Snapshot) -> Outlook {
        on_todays_nodes(&cluster.without_pods([self.key()]), &[stored(1, self.pod.successor(self.namespace))])
    }

    fn may_move(&self) -> bool {
        let PodInfo { controller, is_daemon, constraints, footprint, .. } = self.pod;
        controller.is_some()
            && !is_daemon
            && !constraints.is_anchored
            && constraints.scheduler.is_empty()
            && footprint.priority < SYSTEM_PRIORITY
    }
}

impl<'a> Residents<'a> {
    pub fn on(nodes: &NodeSet, snapshot: &'a Snapshot) -> Self {
        let mut residents = Self { movable: vec![Vec::new(); snapshot.nodes.positions()], leaving: Vec::new() };
        for namespace in snapshot.pods.namespaces() {
            for (name, pod) in snapshot.pods.within(namespace) {
                let Some(node) = pod.seat().filter(|node| nodes.contains(*node)) else { continue };
                let mover = Mover { namespace, name, pod, node };
                if pod.phase == PodPhase::Terminating {
                    residents.leaving.push(mover.key());
                } else if mover.may_move() {
                    residents.movable[node.index()].push(mover);
                }
            }
        }
        residents
    }

    /// Those that have not `moved` yet.
    pub fn movable(&self, node: NodeId, moved: &[Mover]) -> impl Iterator<Item = Mover<'a>> {
        let all = self.movable.get(node.index()).into_iter().flatten().copied();
        all.filter(move |mover| !moved.iter().any(|gone| std::ptr::eq(gone.pod, mover.pod)))
    }
}

impl<'a> Shortfall<'a> {
    /// `None` if the node would lack room even without them all.
    pub fn of(
        wanted: &'a Footprint,
        node: NodeId,
        movable: impl Iterator<Item = Mover<'a>>,
        cluster: &Snapshot,
    ) -> Option<Self> {
        let counted = wanted.requests.iter().filter(|(resource, _)| backing(resource, cluster).is_none());
        let lacks = counted.map(|(resource, needs)| {
            (&**resource, needs.saturating_sub(cluster.load.free(&cluster.nodes, resource, node)))
        });
        let lacks = lacks.filter(|(_, amount)| *amount > 0).collect_vec();
        // In thousandths of each amount that is lacking.
        let relief = |mover: &Mover| -> i128 {
            let share = |(resource, lacks): &(&str, i64)| {
                i128::from(mover.pod.footprint.request(resource).min(*lacks)) * 1000 / i128::from(*lacks)
            };
            lacks.iter().map(share).sum()
        };
        // Devices, ports and anti-affinity are no amounts, and only a trial tells whether they are what stands in the way.
        let claims = |footprint: &Footprint| {
            !footprint.device_claims.is_empty()
                || footprint.requests.iter().any(|(resource, _)| backing(resource, cluster).is_some())
        };
        let wants_devices = claims(wanted);
        let may_obstruct = |other: &Footprint| {
            other.ports.iter().any(|port| wanted.ports.iter().any(|own| own.collides_with(port)))
                || (wants_devices && claims(other))
                || !(other.anti_affinity.is_empty() && wanted.anti_affinity.is_empty())
        };
        let useful = movable.map(|mover| (relief(&mover), mover));
        let useful = useful.filter(|(relief, mover)| *relief > 0 || may_obstruct(&mover.pod.footprint));
        let largest =
            useful.sorted_by_key(|(relief, _)| Reverse(*relief)).take(MOST_CONSIDERED).map(|(_, mover)| mover);
        let holders = largest.sorted_by_key(|it| (it.pod.footprint.priority, Reverse(it.pod.started))).collect_vec();
        let fewest_for = |(resource, lacks): &(&str, i64)| {
            let mut amounts = holders.iter().map(|mover| mover.pod.footprint.request(resource)).sorted().rev();
            let mut freed = 0_i64;
            let last = amounts.position(|amount| {
                freed = freed.saturating_add(amount);
                freed >= *lacks
            });
            last.map(|last| last + 1)
        };
        let fewest = lacks.iter().try_fold(1, |fewest, lack| Some(fewest_for(lack)?.max(fewest)))?;
        Some(Self { lacks, holders, fewest })
    }

    /// Each way to free enough with so many moves.
    pub fn choices(&self, size: usize) -> impl Iterator<Item = Vec<Mover<'a>>> {
        let combinations = self.holders.iter().copied().combinations(size).take_while(|_| !effort::is_spent());
        combinations.filter(|choice| {
            effort::spend(choice.len() * 50);
            self.lacks.iter().all(|(resource, lacks)| {
                choice.iter().map(|mover| mover.pod.footprint.request(resource)).fold(0, i64::saturating_add) >= *lacks
            })
        })
    }
}

/// Whether all of them could be evicted now, and no Job would fail of it. The API server evicts no pod that has two budgets.
pub(super) fn budgets_allow(movers: &[Mover], snapshot: &Snapshot) -> bool {
    let mut spent = HashMap::new();
    let mut spend = |account, allowed: i64| {
        let spent = spent.entry(account).or_insert(0);
        *spent += 1;
        *spent <= allowed
    };
    movers.iter().all(|&Mover { namespace, pod, .. }| {
        let owner = pod.controller.as_ref().filter(|owner| owner.kind == "Job");
        let job = owner.and_then(|owner| snapshot.get::<Job>(namespace, &owner.name));
        let budgets = snapshot.within::<PodDisruptionBudget>(namespace);
        let budgets = budgets.filter(|budget| budget.spec.selector.matches(|key| pod.labels.get(key)));
        let Ok(budget) = budgets.at_most_one() else { return false };
        job.is_none_or(|job| spend((Kind::Job, namespace, &job.metadata.name), job.retries_left()))
            && budget.is_none_or(|it| {
                spend((Kind::PodDisruptionBudget, namespace, &it.metadata.name), it.status.disruptions_allowed)
            })
    })
}
