//! A flavor's nodes, arranged by its topology, with the room that Kueue counts in each leaf.

use std::{collections::HashMap, ops::Range, sync::Arc};

use berth_k8s::kueue::{ResourceFlavor, Topology};
use berth_model::StringMap;
use itertools::Itertools;

use crate::{
    effort,
    queue::books::Entry,
    snapshot::{Amount, LabelColumn, NodeId, NodeSet, Seat, Snapshot},
    well_known::HOSTNAME,
};

pub(in crate::queue) struct Site<'a> {
    pub flavor: &'a ResourceFlavor,
    pub snapshot: &'a Snapshot,
    /// From wide to narrow. There is at least one.
    pub levels: Vec<Level<'a>>,
    /// In the order of their labels.
    pub nodes: Vec<NodeId>,
    /// Those whose room is counted.
    resources: Vec<Box<str>>,
    /// The key of each leaf among Kueue's seats.
    keys: Vec<Arc<str>>,
    leaves: HashMap<Arc<str>, usize>,
    /// For each leaf, an amount of each resource.
    free: Vec<i64>,
}

pub(in crate::queue) struct Level<'a> {
    pub key: &'a str,
    column: Arc<LabelColumn>,
    /// In the order of their labels.
    pub domains: Vec<Domain>,
}

pub(in crate::queue) struct Domain {
    pub nodes: Range<usize>,
    /// In the next level.
    pub children: Range<usize>,
    pub leaves: Range<usize>,
}

impl<'a> Site<'a> {
    /// `None` for a flavor without a topology.
    pub fn of(flavor: &'a ResourceFlavor, resources: &[Box<str>], snapshot: &'a Snapshot) -> Option<Self> {
        let (all, topology) = (&snapshot.nodes, snapshot.named::<Topology>(&flavor.spec.topology_name)?);
        let level = |key: &'a str| Level { key, column: all.column(key), domains: Vec::new() };
        let mut levels = topology.spec.levels.iter().map(|one| level(&one.node_label)).collect_vec();
        let last = levels.last()?.key;
        let members = all.selected(&flavor.spec.node_labels).without([&all.cordoned, &all.down, &all.imagined]);
        let members = levels.iter().fold(members, |left, level| level.column.select(&left, |own| own.is_some()));
        let mut nodes = all.in_order(&members).collect_vec();
        effort::spend(50 * nodes.len());
        let parting =
            |levels: &[Level], a, b| levels.iter().position(|it| it.column.domain_of(a) != it.column.domain_of(b));
        nodes.sort_by(|a, b| match parting(&levels, *a, *b).map(|at| &levels[at].column) {
            Some(column) => column.value_of(*a).cmp(&column.value_of(*b)),
            None => std::cmp::Ordering::Equal,
        });
        for (rank, node) in nodes.iter().enumerate() {
            let first_new = rank.checked_sub(1).map_or(Some(0), |last| parting(&levels, nodes[last], *node));
            enroll(&mut levels, rank, first_new);
        }
        let key = |leaf: &Domain| {
            let values = levels.iter().filter_map(|level| level.column.value_of(nodes[leaf.nodes.start]));
            Seat::leaf(&flavor.metadata.name, last, values)
        };
        let keys = levels.last()?.domains.iter().map(key).collect_vec();
        let leaves = keys.iter().cloned().zip(0..).collect();
        let mut site =
            Self { flavor, snapshot, levels, nodes, resources: resources.into(), keys, leaves, free: Vec::new() };
        site.count_room(|resource| (snapshot.load.requested.of(resource), snapshot.load.seated.of(resource)));
        for leaf in 0..site.keys.len() {
            for (resource, amount) in snapshot.admissions.seated(&site.keys[leaf]) {
                site.take(leaf, resource, *amount);
            }
        }
        Some(site)
    }

    /// Only DaemonSets' pods stay.
    pub fn vacate(&mut self) {
        let daemons = &self.snapshot.daemon_load;
        self.count_room(|resource| (daemons.requested.of(resource), &[]));
    }

    /// `load` gives what pods request of each node, and the part of that which seats account for.
    fn count_room(&mut self, load: impl Fn(&str) -> (&'a [i64], &'a [i64])) {
        let columns = self.resources.iter().map(|name| (self.snapshot.nodes.allocatable.of(name), load(name)));
        let columns = columns.collect_vec();
        let leaves = self.levels.last().into_iter().flat_map(|level| &level.domains);
        let free = leaves.flat_map(|leaf| {
            let nodes = &self.nodes[leaf.nodes.clone()];
            columns.iter().map(move |(allocatable, (requested, seated))| {
                let on = |column: &[i64], node: &NodeId| column.get(node.index()).copied().unwrap_or_default();
                let free = |node| on(allocatable, node).saturating_sub(on(requested, node) - on(seated, node));
                nodes.iter().map(free).fold(0, i64::saturating_add)
            })
        });
        self.free = free.collect();
    }

    fn take(&mut self, leaf: usize, resource: &str, amount: Amount) {
        if let Some(column) = self.resources.iter().position(|own| **own == *resource) {
            let free = &mut self.free[leaf * self.resources.len() + column];
            // Wrapping, so that giving an absurd amount back restores the room.
            *free = free.wrapping_sub(amount as i64);
        }
    }

    /// The leaf whose room has changed, if the seat is here.
    pub fn book(&mut self, seat: &Seat, entry: Entry) -> Option<usize> {
        let (leaf, pods) = (*self.leaves.get(&seat.leaf)?, Amount::from(seat.pods) * entry as Amount);
        seat.size.iter().for_each(|(resource, each)| self.take(leaf, resource, Amount::from(*each) * pods));
        Some(leaf)
    }

    pub fn name(&self) -> &'a str {
        &self.flavor.metadata.name
    }

    pub fn level(&self, key: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.key == key)
    }

    pub fn lowest(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn ends_in_hosts(&self) -> bool {
        self.levels[self.lowest()].key == HOSTNAME
    }

    pub fn leaf_count(&self) -> usize {
        self.keys.len()
    }

    pub fn key(&self, leaf: usize) -> &Arc<str> {
        &self.keys[leaf]
    }

    pub fn first_node(&self, leaf: usize) -> NodeId {
        self.nodes[self.levels[self.lowest()].domains[leaf].nodes.start]
    }

    /// The labels that select a leaf.
    pub fn selector(&self, leaf: usize) -> StringMap {
        let label =
            |level: &Level| Some((level.key.to_owned(), level.column.value_of(self.first_node(leaf))?.to_owned()));
        self.levels.iter().filter_map(label).collect()
    }

    pub fn label(&self, level: usize, domain: &Domain) -> &str {
        self.levels[level].column.value_of(self.nodes[domain.nodes.start]).unwrap_or_default()
    }

    /// A pod's size in the order in which room is counted.
    pub fn row(&self, size: &[(Box<str>, i64)]) -> Vec<i64> {
        let amount = |name: &str| size.iter().find(|(own, _)| **own == *name).map_or(0, |(_, amount)| *amount);
        self.resources.iter().map(|name| amount(name)).collect()
    }

    /// How many pods of one size a leaf holds, beside one of another.
    pub fn holds(&self, leaf: usize, size: &[i64], beside: &[i64]) -> i64 {
        let free = self.free[leaf * size.len()..].iter().zip(size).enumerate().filter(|(_, (_, each))| **each > 0);
        let pods =
            free.map(|(at, (free, each))| free.saturating_sub(beside.get(at).copied().unwrap_or_default()) / each);
        pods.min().unwrap_or_default().clamp(0, u32::MAX.into())
    }

    pub fn free(&self, leaf: usize, resource: &str) -> i64 {
        let column = self.resources.iter().position(|own| **own == *resource);
        column.map_or(0, |column| self.free[leaf * self.resources.len() + column].max(0))
    }

    /// The card that these nodes give for a resource, if they agree on one.
    pub fn card(&self, resource: &str) -> Option<&'a str> {
        let members: NodeSet = self.nodes.iter().copied().collect();
        let offerings = self.snapshot.nodes.accelerators.iter();
        let own = offerings.filter(|(one, nodes)| one.resource == resource && !(&members & nodes).is_empty());
        let accelerator = own.map(|(one, _)| &one.accelerator).exactly_one().ok()?;
        Some(&*accelerator.card).filter(|card| !card.is_empty() && accelerator.mig.is_none())
    }
}

/// Adds the node at `rank`, which opens a domain at `first_new` and at each level below.
fn enroll(levels: &mut [Level], rank: usize, first_new: Option<usize>) {
    let (mut children, mut leaves) = (0, None);
    for (at, level) in levels.iter_mut().enumerate().rev() {
        let is_new = first_new.is_some_and(|first| at >= first);
        let leaves = *leaves.get_or_insert(level.domains.len() + usize::from(is_new));
        if is_new {
            let last = |count: usize| count.saturating_sub(1)..count;
            level.domains.push(Domain { nodes: last(rank + 1), children: last(children), leaves: last(leaves) });
        } else if let Some(domain) = level.domains.last_mut() {
            (domain.nodes.end, domain.children.end, domain.leaves.end) = (rank + 1, children, leaves);
        }
        children = level.domains.len();
    }
}
