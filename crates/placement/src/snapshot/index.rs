use std::{
    collections::{BTreeMap, HashSet},
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use berth_k8s::{ClusterFacts, Kind, Malformed, Node, Object, Owner, Pod, Recipe, Stored, kueue::Workload};
use berth_model::workload::PodPhase;

use super::{
    Constraints, Experience, Footprint, Labels, NodeId, PodInfo, Snapshot, counter::Move, interner::Interner,
    node_set::Column,
};
use crate::runs;

/// A sweep visits every shared value, so it waits until this many may have become unused.
const DEPARTURES_PER_SWEEP: usize = 10_000;

/// The writer's side of a [`Snapshot`].
#[derive(Default)]
pub struct Index {
    pub(super) snapshot: Snapshot,
    strings: Interner<str>,
    labels: Interner<Labels>,
    owners: Interner<Owner>,
    footprints: Interner<Footprint>,
    constraints: Interner<Constraints>,
    recipes: Interner<Recipe>,
    departures: usize,
    /// How many pods name each node, finished ones too.
    tenants: Column<u32>,
    /// For each kind being listed, hashes of the keys seen so far.
    listings: BTreeMap<Kind, HashSet<u64>>,
    hasher: RandomState,
}

impl Index {
    /// An index for changing a copy of a snapshot. It never gives up a position that the snapshot has.
    pub fn resume(snapshot: Snapshot) -> Self {
        let mut tenants = Column::default();
        for position in (0..snapshot.nodes.positions()).rev() {
            *tenants.get_mut(NodeId::at(position)) = u32::MAX / 2;
        }
        Self { snapshot, tenants, ..Self::default() }
    }

    /// Remembers the size of a node that is gone.
    pub fn recall(&mut self, node: &Node) {
        self.snapshot.remember_size(node, false);
    }

    pub fn learn(&mut self, experience: Arc<Experience>) {
        self.snapshot.experience = experience;
    }

    pub fn snapshot(&self) -> Snapshot {
        self.snapshot.clone().renewed()
    }

    /// Adds an object, or replaces the one of its name.
    pub fn apply(&mut self, object: Object) {
        let (kind, metadata) = (object.kind(), object.metadata());
        let (namespace, name) = (metadata.namespace.clone(), metadata.name.clone());
        self.mark(kind, &namespace, &name, None);
        self.snapshot.devices.note_change(kind);
        // Each source knows only some of the facts.
        let object = match (object, self.snapshot.named::<ClusterFacts>(&name)) {
            (Object::ClusterFacts(new), Some(old)) => Object::ClusterFacts(new.or(old).into()),
            (object, _) => object,
        };
        match object {
            Object::Node(node) => {
                self.snapshot.remember_size(&node, true);
                self.set_node(&name, Some(&node));
            }
            Object::Pod(pod) => self.set_pod(&namespace, &name, Some(pod)),
            other => self.set_other(kind, &namespace, &name, Some(other)),
        }
    }

    /// Notes an object that cannot be read. Its last readable state stays, and forecasts warn of it.
    pub fn flag(&mut self, fault: Malformed) {
        let fault = Arc::new(fault);
        self.mark(fault.kind, &fault.namespace, &fault.name, Some(fault.clone()));
    }

    pub fn remove(&mut self, kind: Kind, namespace: &str, name: &str) {
        self.snapshot.unreadable.entry(kind).or_default().set(namespace, name, None);
        self.snapshot.devices.note_change(kind);
        if kind == Kind::NodePool {
            self.snapshot.forget_sizes(name);
        }
        match kind {
            Kind::Node => self.set_node(name, None),
            Kind::Pod => self.set_pod(namespace, name, None),
            _ => self.set_other(kind, namespace, name, None),
        }
    }

    /// Notes that a kind is not being watched, until its next listing finishes.
    pub fn report_outage(&mut self, kind: Kind, cause: String) {
        self.snapshot.outages.insert(kind, cause);
    }

    /// As [`report_outage`](Self::report_outage), for a kind that has never been listed.
    pub fn report_ignorance(&mut self, kind: Kind, cause: String) {
        self.snapshot.unlisted.insert(kind);
        self.report_outage(kind, cause);
    }

    /// Notes why the API server does not answer, or with `None` that it does.
    pub fn report_silence(&mut self, cause: Option<String>) {
        self.snapshot.silence = cause;
    }

    /// Starts to note which objects of a kind still exist. The old ones stay meanwhile.
    pub fn start_listing(&mut self, kind: Kind) {
        self.listings.insert(kind, HashSet::new());
    }

    /// Removes the objects of a kind that were not applied since [`start_listing`](Self::start_listing).
    pub fn finish_listing(&mut self, kind: Kind) {
        let Some(seen) = self.listings.remove(&kind) else { return };
        let gone = self.keys(kind).filter(|key| !seen.contains(&self.hasher.hash_one(key)));
        let gone: Vec<_> = gone.map(|(namespace, name)| (namespace.to_owned(), name.to_owned())).collect();
        for (namespace, name) in gone {
            self.remove(kind, &namespace, &name);
        }
        self.snapshot.outages.remove(&kind);
        self.snapshot.unlisted.remove(&kind);
    }

    fn mark(&mut self, kind: Kind, namespace: &str, name: &str, fault: Option<Arc<Malformed>>) {
        if let Some(seen) = self.listings.get_mut(&kind) {
            seen.insert(self.hasher.hash_one((namespace, name)));
        }
        self.snapshot.unreadable.entry(kind).or_default().set(namespace, name, fault);
    }

    fn keys(&self, kind: Kind) -> impl Iterator<Item = (&str, &str)> {
        let Snapshot { nodes, pods, objects, unreadable, .. } = &self.snapshot;
        let readable = match kind {
            Kind::Node => Box::new(nodes.all().iter().map(|node| ("", &**nodes.name(node)))),
            Kind::Pod => pods.keys(),
            _ => Box::new(objects.get(&kind).into_iter().flat_map(|of_kind| of_kind.keys())),
        };
        readable.chain(unreadable.get(&kind).into_iter().flat_map(|of_kind| of_kind.keys()))
    }

    pub(super) fn set_node(&mut self, name: &str, object: Option<&Node>) {
        let nodes = Arc::make_mut(&mut self.snapshot.nodes);
        let node = nodes.enroll(name);
        nodes.set(node, object);
        self.release_if_unused(node);
    }

    fn set_other(&mut self, kind: Kind, namespace: &str, name: &str, new: Option<Object>) {
        let old = self.snapshot.objects.entry(kind).or_default().set(namespace, name, new.clone());
        self.snapshot.settings.note_change(kind, old.as_ref(), new.as_ref());
        let new = if let Some(Object::Workload(new)) = &new { Some(new) } else { None };
        if kind == Kind::Workload {
            let pods = new.filter(|new| new.is_pending()).map(|new| &new.spec.pod_sets);
            let pods = pods.map(|sets| sets.iter().map(|set| self.info(&set.template)).collect());
            self.snapshot.queued.set(namespace, name, pods);
        }
        self.snapshot.admissions.replace(old.as_ref().and_then(Workload::of), new);
    }

    fn set_pod(&mut self, namespace: &str, name: &str, pod: Option<Arc<Pod>>) {
        let new = pod.as_deref().map(|pod| self.info(pod));
        if pod.as_deref().is_some_and(Pod::is_preempted)
            && let Some(old) = self.snapshot.pods.get(namespace, name).filter(|old| old.is_settled())
        {
            self.snapshot.note_preemption(namespace, name, old.clone());
        }
        let is_waiting = new.as_ref().is_some_and(|new| new.node.is_none() && new.phase == PodPhase::Pending);
        self.set_waiting(namespace, name, pod.filter(|_| is_waiting));
        self.set_info(namespace, name, new);
    }

    pub(super) fn set_info(&mut self, namespace: &str, name: &str, new: Option<PodInfo>) {
        // Most events are about a status that no filter reads.
        if self.snapshot.pods.get(namespace, name) == new.as_ref() {
            return;
        }
        if let Some(new) = &new {
            self.record(Move::In, namespace, new);
        }
        let is_alive = new.as_ref().is_some_and(|new| !new.has_ended());
        if let Some(old) = self.snapshot.pods.set(namespace, name, new) {
            if !is_alive && !old.has_ended() {
                self.snapshot.note_departure(namespace, &old);
            }
            self.record(Move::Out, namespace, &old);
            self.departures += 1;
        }
        if self.departures >= DEPARTURES_PER_SWEEP {
            self.sweep();
        }
    }

    pub(super) fn info(&mut self, pod: &Pod) -> PodInfo {
        let node = Some(&pod.spec.node_name).filter(|name| !name.is_empty()).map(|name| {
            self.snapshot.nodes.find(name).unwrap_or_else(|| Arc::make_mut(&mut self.snapshot.nodes).enroll(name))
        });
        let is_leaving = pod.metadata.deletion_timestamp.is_some() && !pod.is_finished();
        let (controller, footprint) = (pod.metadata.controller(), Footprint::of(pod));
        PodInfo {
            node,
            is_daemon: pod.is_daemon(),
            is_service: footprint.time_limit.is_none() && controller.is_some_and(|it| runs::is_service(&it.kind)),
            is_ready: pod.is_ready(),
            crashing_until: pod.crashing_until().map_or(0, |until| until.max(0).try_into().unwrap_or(u32::MAX)),
            started: pod.status.start_time.and_then(|time| time.as_second().try_into().ok()).unwrap_or(u32::MAX),
            recipe: self.recipes.share(if pod.is_finished() { Recipe::default() } else { Recipe::of(pod) }),
            phase: if is_leaving { PodPhase::Terminating } else { pod.status.phase },
            labels: self.labels.share(Labels::shared(&pod.metadata.labels, |text| self.strings.share(text))),
            controller: controller.map(|owner| self.owners.share(owner.clone())),
            footprint: self.footprints.share(footprint),
            constraints: self.constraints.share(Constraints::of(pod)),
        }
    }

    fn record(&mut self, direction: Move, namespace: &str, pod: &PodInfo) {
        if let Some(node) = pod.seat() {
            self.snapshot.load.record(direction, namespace, pod, node);
            if pod.is_daemon {
                self.snapshot.daemon_load.record(direction, namespace, pod, node);
            }
        }
        if let Some(node) = pod.node {
            let tenants = self.tenants.get_mut(node);
            *tenants = tenants.saturating_add_signed(direction as i32);
            self.release_if_unused(node);
        }
    }

    fn release_if_unused(&mut self, node: NodeId) {
        if self.tenants.get(node) == 0 && !self.snapshot.nodes.all().contains(node) {
            Arc::make_mut(&mut self.snapshot.nodes).release(node);
        }
    }

    fn sweep(&mut self) {
        self.departures = 0;
        self.footprints.sweep();
        self.constraints.sweep();
        self.recipes.sweep();
        self.owners.sweep();
        self.labels.sweep();
        self.strings.sweep();
        self.snapshot.load.requested.sweep();
        self.snapshot.load.seated.sweep();
        self.snapshot.daemon_load.requested.sweep();
        Arc::make_mut(&mut self.snapshot.nodes).allocatable.sweep();
    }
}
