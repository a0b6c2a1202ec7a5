//! A node that a pool could add, with the pods that DaemonSets would put on it.

use berth_k8s::{Container, DaemonSet, Meta, Node, Owner, Pod};
use berth_model::{
    StringMap,
    pool::PoolSource,
    quantity::Quantity,
    resources::{CPU, MEMORY, PODS, Resources},
    taints::Taint,
};
use itertools::Itertools;

use super::{
    NODES, Pool, Size, declared,
    labelling::{Labelling, Wishes},
    shortlist::Shortlist,
};
use crate::{
    admission,
    filters::{Case, IncomingPod, When},
    snapshot::Snapshot,
    well_known,
};

#[derive(Clone)]
pub(crate) struct Blueprint {
    pub labels: StringMap,
    /// As `key=value`: the labels that the cloud may not offer.
    pub assumed: Vec<String>,
    pub taints: Vec<Taint>,
    /// `None` if no size is known. The node is then made to measure.
    pub size: Option<Size>,
    /// Why the autoscaler would not add it for this pod, as a clause that follows the pool's name.
    pub veto: Option<String>,
    /// One container for all its DaemonSets' pods, with `pods` among its requests.
    daemons: Container,
}

impl Pool {
    /// The nodes worth trying for a pod.
    pub(crate) fn blueprints(&self, pod: &Pod, snapshot: &Snapshot) -> Vec<Blueprint> {
        let mut drafts = Vec::new();
        for wishes in Wishes::of(pod, snapshot) {
            let is_wanted = |size: &&Size| size.labels.iter().all(|(key, value)| wishes.accept(key, Some(value)));
            let known =
                self.sizes.iter().filter(|size| self.source == PoolSource::Declared || is_wanted(size)).collect_vec();
            let Shortlist { sizes: derived, assumed: given, is_partial, veto } = self.shortlist(pod, &wishes);
            let veto = if self.source == PoolSource::Declared { declared::veto(pod) } else { veto };
            let instance_type = |size: &Size| size.labels.get(well_known::INSTANCE_TYPE).cloned();
            let as_seen =
                |size| self.sizes.iter().find(|own| instance_type(own) == instance_type(size)).unwrap_or(size);
            let to_measure = (is_partial && known.is_empty()).then_some(None);
            let sizes = known.into_iter().chain(derived.iter().map(as_seen)).map(Some).chain(to_measure);
            for size in sizes.pad_using(1, |_| None) {
                let labels = size.map(|size| size.labels.clone()).unwrap_or_default();
                for Labelling { labels, mut assumed } in self.labellings(&labels, &wishes, snapshot) {
                    assumed.extend(given.iter().filter(|_| size.is_some_and(|size| size.is_derived)).cloned());
                    let (taints, size, veto) = (self.taints.clone(), size.cloned(), veto.clone());
                    drafts.push(Blueprint { labels, assumed, taints, size, veto, daemons: Container::default() });
                }
            }
        }
        let drafts = drafts
            .into_iter()
            .unique_by(|one| (one.labels.clone(), one.size.as_ref().map(|size| size.allocatable.clone())));
        with_daemons(drafts.collect(), snapshot)
    }
}

fn with_daemons(mut blueprints: Vec<Blueprint>, snapshot: &Snapshot) -> Vec<Blueprint> {
    let bare =
        blueprints.iter().enumerate().map(|(index, one)| (one.node(&index.to_string(), &Resources::new()), None));
    let bare = Snapshot::default().imagine(bare);
    for set in snapshot.every::<DaemonSet>() {
        let mut pod = set.spec.template.clone();
        pod.metadata.namespace.clone_from(&set.metadata.namespace);
        admission::admit(&mut pod, "", snapshot);
        let (requests, workload) = (pod.requests(), [IncomingPod::new(pod)]);
        let case = Case { snapshot: &bare, among: bare.nodes.all(), workload: &workload, set: 0, when: When::Now };
        // Nodes take their positions in the order in which they come.
        for node in case.daemon_targets().iter() {
            let daemons = &mut blueprints[node.index()].daemons;
            for (name, amount) in requests.clone().into_iter().chain([(PODS.to_owned(), Quantity::units(1))]) {
                *daemons.resources.requests.entry(name).or_default() += amount;
            }
            daemons.ports.extend(case.incoming().footprint.ports.iter().map(Into::into));
        }
    }
    // Static pods have no DaemonSet, and Berth may not be allowed to read those that do.
    for Blueprint { size, daemons, .. } in &mut blueprints {
        for (name, held) in size.iter().flat_map(|size| &size.daemons) {
            let request = daemons.resources.requests.entry(name.clone()).or_default();
            *request = (*request).max(*held);
        }
    }
    blueprints
}

impl Blueprint {
    /// What a node offers beside its DaemonSets.
    pub fn room(&self) -> Option<Resources> {
        let room =
            self.size.as_ref()?.allocatable.iter().map(|(name, amount)| (name.clone(), *amount - self.held(name)));
        Some(room.filter(|(_, amount)| *amount > Quantity::ZERO).collect())
    }

    pub fn held(&self, resource: &str) -> Quantity {
        self.daemons.resources.requests.get(resource).copied().unwrap_or_default()
    }

    /// What a node counts against its pool's limits. `measure` is the room of one that has no known size.
    pub fn cost(&self, measure: &Resources) -> Resources {
        let mut cost = self.size.as_ref().map_or(measure, |size| &size.capacity).clone();
        // No node is without these, so a limit on them that is used up stops any.
        for name in [CPU, MEMORY] {
            cost.entry(name.to_owned()).or_insert(Quantity::millis(1));
        }
        cost.insert(NODES.to_owned(), Quantity::units(1));
        cost
    }

    /// What its DaemonSets request is already taken off it.
    pub fn node(&self, name: &str, measure: &Resources) -> Node {
        let mut node = Node::default();
        name.clone_into(&mut node.metadata.name);
        node.metadata.labels.clone_from(&self.labels);
        node.metadata.labels.insert(well_known::HOSTNAME.to_owned(), name.to_owned());
        node.spec.taints.clone_from(&self.taints);
        node.status.capacity = self.room().unwrap_or_else(|| measure.clone());
        node
    }

    /// The same with a pod that stands for its DaemonSets', and holds their host ports.
    pub fn build(&self, name: &str, measure: &Resources) -> (Node, Option<Pod>) {
        let mut node = self.node(name, measure);
        *node.status.capacity.entry(PODS.to_owned()).or_default() += Quantity::units(1);

        let owner = Owner { kind: "DaemonSet".to_owned(), controller: true, ..Owner::default() };
        let mut pod = Pod {
            metadata: Meta { name: name.to_owned(), owner_references: vec![owner], ..Meta::default() },
            ..Pod::default()
        };
        name.clone_into(&mut pod.spec.node_name);
        pod.spec.priority = Some(i32::MAX);
        pod.spec.containers.push(Container { ports: self.daemons.ports.clone(), ..Container::default() });
        (node, Some(pod))
    }
}
