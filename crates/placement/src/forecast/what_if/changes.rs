//! A scenario's changes, read and made on a copy of the snapshot.

use berth_k8s::{CSINode, Kind, Meta, Node, Object, devices::ResourceSlice};
use berth_model::{fleet::Scenario, problem::FieldErrors};

use crate::{
    snapshot::{Index, NodeId, NodeSet, Nodes, Snapshot},
    well_known::HOSTNAME,
};

const MOST_ADDED: usize = 200;
const MOST_LISTED: usize = 100;

pub(super) struct Changes {
    /// Without those that are removed too.
    pub cordoned: NodeSet,
    pub removed: NodeSet,
    models: NodeSet,
    copies: usize,
}

impl Changes {
    pub fn read(Scenario { cordon, remove, add, count }: &Scenario, nodes: &Nodes) -> Result<Self, FieldErrors> {
        let mut errors = FieldErrors::default();
        let [cordoned, removed, models] = [("cordon", cordon), ("remove", remove), ("add", add)]
            .map(|(field, list)| errors.note(field, find_each(list, nodes)).unwrap_or_default());
        let union = |sets: Vec<NodeSet>| sets.iter().flat_map(NodeSet::iter).collect::<NodeSet>();
        let models: NodeSet = models.iter().filter_map(|set| nodes.in_order(set).next()).collect();

        let most = MOST_ADDED / models.len().max(1);
        let copies = if count.trim().is_empty() { Some(1) } else { count.trim().parse().ok() };
        let copies = copies.filter(|copies| (1..=most).contains(copies));
        let copies = errors.note("count", copies.ok_or(format!("Enter a whole number from 1 to {most}.")));
        let removed = union(removed);
        errors.into_result(Self { cordoned: &union(cordoned) - &removed, removed, models, copies: copies.unwrap_or(1) })
    }

    pub fn added(&self) -> usize {
        self.models.len() * self.copies
    }

    /// A removed node's pods stay in the copy, where no filter finds them on any node.
    pub fn apply(&self, today: &Snapshot) -> Snapshot {
        let (nodes, mut index) = (&today.nodes, Index::resume(today.clone()));
        self.removed.iter().for_each(|node| index.remove(Kind::Node, "", nodes.name(node)));
        // No real node has a space in its name.
        let names = |model| (1..=self.copies).map(move |number| format!("{} copy {number}", nodes.name(model)));
        for model in self.models.iter() {
            names(model).for_each(|name| index.apply(Object::Node(copy(model, name, nodes).into())));
            let Some(drivers) = today.named::<CSINode>(nodes.name(model)) else { continue };
            let copies =
                names(model).map(|name| CSINode { metadata: Meta { name, ..Meta::default() }, ..drivers.clone() });
            copies.for_each(|copy| index.apply(Object::CSINode(copy.into())));
        }
        for slice in today.within::<ResourceSlice>("") {
            let model = nodes.find(&slice.spec.reach.node_name).filter(|node| self.models.contains(*node));
            model
                .into_iter()
                .flat_map(names)
                .for_each(|name| index.apply(Object::ResourceSlice(copy_devices(slice, name).into())));
        }
        for namespace in today.pods.namespaces().filter(|_| !self.models.is_empty()) {
            for (daemon, info) in today.pods.within(namespace).filter(|(_, pod)| pod.is_daemon) {
                for node in info.seat().filter(|node| self.models.contains(*node)).into_iter().flat_map(names) {
                    let mut pod = info.successor(namespace);
                    (pod.metadata.name, pod.spec.node_name) = (format!("{daemon} on {node}"), node);
                    index.apply(Object::Pod(pod.into()));
                }
            }
        }
        let changed = index.snapshot();
        let cordoned = &changed.nodes.cordoned | &self.cordoned;
        changed.with_cordons(cordoned)
    }
}

/// The nodes that each entry of a list stands for: it is a label, or names a node or else a pool.
fn find_each(list: &str, nodes: &Nodes) -> Result<Vec<NodeSet>, String> {
    let entries = list.split([',', ' ']).filter(|entry| !entry.is_empty());
    if entries.clone().count() > MOST_LISTED {
        return Err(format!("List at most {MOST_LISTED}. A label, as key=value, stands for any number of nodes."));
    }
    let named = |name: &str| nodes.all() & &nodes.find(name).into_iter().collect();
    let in_pool = |name: &str| nodes.all().select(|node| nodes.pools.value_of(node) == Some(name));
    let find = |entry: &str| {
        let (found, lacking) = match entry.split_once('=') {
            Some((key, value)) => (nodes.with_label(nodes.all(), key, value), "has the label"),
            None => (Some(named(entry)).filter(|it| !it.is_empty()).unwrap_or_else(|| in_pool(entry)), "is named"),
        };
        if found.is_empty() { Err(format!("No node {lacking} {entry}.")) } else { Ok(found) }
    };
    entries.map(find).collect()
}

/// As it would be when new: open, and in good health.
fn copy(model: NodeId, name: String, nodes: &Nodes) -> Node {
    let label = |(key, value): (&str, &str)| {
        let is_own = key == HOSTNAME || *value == **nodes.name(model);
        (key.to_owned(), if is_own { name.clone() } else { value.to_owned() })
    };
    let mut node = Node::default();
    node.metadata.labels = nodes.labels_of(model).map(label).collect();
    node.metadata.name = name;
    node.spec.taints = nodes.taints_of(model).filter(|taint| !taint.is_passing()).cloned().collect();
    node.status.capacity = nodes.allocatable.quantities_on(model);
    let features = nodes.features.iter().filter(|(_, holders)| holders.contains(model));
    node.status.declared_features = features.map(|(feature, _)| feature.clone()).collect();
    node
}

fn copy_devices(slice: &ResourceSlice, node: String) -> ResourceSlice {
    let mut copy = slice.clone();
    copy.metadata.name = format!("{} on {node}", slice.metadata.name);
    copy.spec.pool.name = format!("{} on {node}", slice.spec.pool.name);
    copy.spec.devices.iter_mut().for_each(|device| device.taints.clear());
    copy.spec.reach.node_name = node;
    copy
}
