//! What Kueue's workloads hold and which of them wait, kept up as each changes.

use std::sync::Arc;

use berth_k8s::{
    Pod,
    kueue::{PodSetAssignment, Workload, WorkloadPodSet},
};
use berth_model::resources::PODS;
use internment::ArcIntern;
use itertools::Itertools;
use jiff::Timestamp;

use super::{Footprint, Index, Namespaced, counter::Move, to_amount};
use crate::well_known::HOSTNAME;

/// In the scheduler's units, and wide enough for any number of pods.
pub(crate) type Amount = i128;
/// What one pod takes of a node.
pub(crate) type Size = Arc<[(Box<str>, i64)]>;

#[derive(Clone, Default)]
pub(crate) struct Admissions {
    /// By ClusterQueue.
    pub holders: Namespaced<Arc<Holder>>,
    /// By namespace.
    pub pending: Namespaced<Arc<Workload>>,
    /// What the seats in each leaf of a topology add up to.
    seated: imbl::HashMap<Arc<str>, Vec<(Box<str>, Amount)>>,
}

/// A workload that has quota.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holder {
    pub cluster_queue: String,
    pub namespace: String,
    /// That of its Workload.
    pub name: String,
    /// The kind and name of its job.
    pub job: (String, String),
    pub priority: i32,
    pub queued_since: Option<Timestamp>,
    pub reserved_since: Option<Timestamp>,
    /// It is on its way out already.
    pub is_evicted: bool,
    pub usage: Vec<Usage>,
    pub seats: Vec<Seat>,
}

/// A preemption reads those of every admitted workload. Shared names keep that within the processor's cache.
#[derive(Clone, Debug)]
pub(crate) struct Usage {
    pub flavor: ArcIntern<str>,
    pub resource: ArcIntern<str>,
    pub amount: Amount,
}

/// Room that Kueue keeps for pods in one leaf of a topology, whether or not they exist.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub leaf: Arc<str>,
    pub pods: u32,
    pub size: Size,
}

impl Seat {
    /// A host is the same leaf in every flavor. Kueue counts wider leaves for each flavor apart.
    pub fn leaf<'a>(flavor: &'a str, last_level: &str, values: impl Iterator<Item = &'a str>) -> Arc<str> {
        match last_level {
            HOSTNAME => values.last().unwrap_or_default().into(),
            _ => std::iter::once(flavor).chain(values).join("/").into(),
        }
    }
}

impl Holder {
    pub fn of(workload: &Workload) -> Option<Self> {
        let admission = workload.status.admission.as_ref().filter(|_| !workload.is("Finished"))?;
        let (kind, name) = workload.job();
        let mut holder = Self {
            cluster_queue: admission.cluster_queue.clone(),
            namespace: workload.metadata.namespace.clone(),
            name: workload.metadata.name.clone(),
            job: (kind.to_owned(), name.to_owned()),
            priority: workload.spec.priority,
            queued_since: workload.queued_since(),
            reserved_since: workload.condition("QuotaReserved").and_then(|reserved| reserved.last_transition_time),
            is_evicted: workload.is("Evicted"),
            ..Self::default()
        };
        for assignment in &admission.pod_set_assignments {
            let set = workload.spec.pod_sets.iter().find(|set| set.name == assignment.name);
            let counts = |set: &WorkloadPodSet| (workload.admitted_pods(set), workload.remaining_pods(set));
            let (admitted, remaining) = set.map(counts).filter(|(admitted, _)| *admitted > 0).unwrap_or((1, 1));
            holder.usage.extend(assignment.flavors.iter().filter_map(|(resource, flavor)| {
                let whole = Amount::from(to_amount(resource, *assignment.resource_usage.get(resource)?));
                let amount = whole * Amount::from(remaining) / Amount::from(admitted);
                Some(Usage { flavor: flavor.as_str().into(), resource: resource.as_str().into(), amount })
            }));
            holder.seats.extend(set.into_iter().flat_map(|set| seats(assignment, &set.template, admitted)));
        }
        Some(holder)
    }

    pub fn key(namespace: &str, name: &str) -> String {
        format!("{namespace}/{name}")
    }
}

fn seats(assignment: &PodSetAssignment, template: &Pod, pods: u32) -> Vec<Seat> {
    let Some(last_level) = assignment.topology_assignment.levels.last() else { return Vec::new() };
    // What was charged has the limit range's defaults, which the template lacks.
    let charged = assignment.resource_usage.iter().filter(|(resource, _)| *resource != PODS);
    let charged =
        charged.map(|(resource, all)| (resource.as_str().into(), to_amount(resource, *all) / i64::from(pods)));
    let size: Size = charged.chain(Footprint::of(template).requests).unique_by(|(name, _)| name.clone()).collect();
    let mut seats = Vec::new();
    for domain in assignment.topology_assignment.domains() {
        let leaf = |flavor: &String| Seat::leaf(flavor, last_level, domain.values.iter().map(String::as_str));
        let leaves = assignment.flavors.values().map(leaf).unique();
        seats.extend(leaves.map(|leaf| Seat { leaf, pods: domain.count, size: size.clone() }));
    }
    seats
}

impl Admissions {
    pub fn holder_of(&self, Workload { metadata, status, .. }: &Workload) -> Option<&Arc<Holder>> {
        self.holders.get(&status.admission.as_ref()?.cluster_queue, &Holder::key(&metadata.namespace, &metadata.name))
    }

    pub fn seated(&self, leaf: &str) -> &[(Box<str>, Amount)] {
        self.seated.get(leaf).map_or(&[], Vec::as_slice)
    }

    pub(super) fn replace(&mut self, old: Option<&Workload>, new: Option<&Arc<Workload>>) {
        if let Some(old) = old {
            self.pending.set(&old.metadata.namespace, &old.metadata.name, None);
            self.holder_of(old).cloned().into_iter().for_each(|holder| self.release(&holder));
        }
        if let Some(new) = new {
            self.pending.set(&new.metadata.namespace, &new.metadata.name, new.is_pending().then(|| new.clone()));
            Holder::of(new).into_iter().for_each(|holder| self.hold(holder.into()));
        }
    }

    pub fn hold(&mut self, holder: Arc<Holder>) {
        self.release(&holder);
        self.count(&holder, Move::In);
        self.holders.set(&holder.cluster_queue, &Holder::key(&holder.namespace, &holder.name), Some(holder.clone()));
    }

    pub fn release(&mut self, Holder { cluster_queue, namespace, name, .. }: &Holder) {
        if let Some(stored) = self.holders.set(cluster_queue, &Holder::key(namespace, name), None) {
            self.count(&stored, Move::Out);
        }
    }

    fn count(&mut self, holder: &Holder, direction: Move) {
        for Seat { leaf, pods, size } in &holder.seats {
            let sums = self.seated.entry(leaf.clone()).or_default();
            for (resource, each) in size.iter() {
                let change = Amount::from(*each) * Amount::from(*pods) * direction as Amount;
                match sums.iter_mut().find(|(own, _)| own == resource) {
                    Some((_, sum)) => *sum += change,
                    None => sums.push((resource.clone(), change)),
                }
            }
            if sums.iter().all(|(_, sum)| *sum == 0) {
                self.seated.remove(leaf);
            }
        }
    }
}

impl Index {
    pub(crate) fn admissions(&mut self) -> &mut Admissions {
        &mut self.snapshot.admissions
    }
}
