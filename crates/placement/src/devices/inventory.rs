//! Every device, numbered in the order in which the scheduler tries them.

use std::{collections::HashMap, ops::Range, sync::Arc};

use berth_k8s::devices::{Allocated, Device, DeviceTaint, DeviceTaintRule, Reach, ResourceSlice};
use berth_model::{quantity::Quantity, taints::Taint};
use itertools::Itertools;

use super::{Ledger, selection::Selections};
use crate::recent::Recent;
use crate::snapshot::{NodeId, Nodes, Positions};

pub(crate) type DeviceId = usize;
/// A counter that partitions share, or one capacity of a device that claims share.
pub(super) type StockId = usize;

#[derive(Default)]
pub(crate) struct Inventory {
    /// Only those of each pool's newest generation.
    slices: Vec<Arc<ResourceSlice>>,
    /// By device.
    places: Vec<Place>,
    /// Only for the devices that are not plain.
    entries: Vec<Entry>,
    pub(super) stocks: Vec<Quantity>,
    /// The devices of one node, by its name.
    local: HashMap<String, Vec<DeviceId>>,
    /// The others, in runs that the same nodes reach.
    pub(super) roaming: Vec<Vec<DeviceId>>,
    /// By driver and name.
    pools: HashMap<String, HashMap<String, Range<DeviceId>>>,
    /// Whether some slice has devices on several nodes.
    has_spanning_slice: bool,
    pub(super) selections: Selections,
    by_position: Recent<Positions, ByNode>,
}

/// By node position, the node's own devices.
pub(super) type ByNode = Arc<[Box<[DeviceId]>]>;

/// It is small, since a forecast reads that of every device.
struct Place {
    slice: u32,
    position: u32,
    entry: Option<u32>,
}

#[derive(PartialEq)]
pub(super) struct Entry {
    /// Whether all the slices of its pool are there.
    pub is_whole: bool,
    pub taints: Vec<Taint>,
    /// What it takes while any claim has it.
    pub counters: Vec<(StockId, Quantity)>,
    /// Its capacities in the order of their names, if claims can share it.
    pub shares: Option<Range<StockId>>,
}

static PLAIN: Entry = Entry { is_whole: true, taints: Vec::new(), counters: Vec::new(), shares: None };

impl Inventory {
    pub fn of<'a>(slices: impl Iterator<Item = &'a Arc<ResourceSlice>>, rules: &[&DeviceTaintRule]) -> Self {
        let pool = |slice: &'a Arc<ResourceSlice>| (&slice.spec.driver, &slice.spec.pool.name);
        let mut inventory = Self::default();
        for ((driver, name), slices) in &slices.sorted_by_key(|slice| pool(slice)).chunk_by(|slice| pool(slice)) {
            let mut newest = slices.max_set_by_key(|slice| slice.spec.pool.generation);
            // Where no generation tells old from new, a pool still has no more slices than it says.
            let pool = &newest[0].spec.pool;
            if pool.generation == 0 && pool.resource_slice_count > 0 {
                newest.truncate(pool.resource_slice_count);
            }
            let devices = inventory.add_pool(&newest, rules);
            inventory.pools.entry(driver.clone()).or_default().insert(name.clone(), devices);
        }
        inventory
    }

    fn add_pool(&mut self, slices: &[&Arc<ResourceSlice>], rules: &[&DeviceTaintRule]) -> Range<DeviceId> {
        let (first, mut counters) = (self.len(), HashMap::new());
        for set in slices.iter().flat_map(|slice| &slice.spec.shared_counters) {
            counters.extend(set.counters.iter().map(|(name, it)| ((&set.name, name), self.add_stock(it.value))));
        }
        for slice in slices {
            self.slices.push(Arc::clone(slice));
            self.has_spanning_slice |= slice.spec.per_device_node_selection;
            for (position, device) in slice.spec.devices.iter().enumerate() {
                let ruled = rules.iter().filter(|rule| rule.covers(slice, device)).map(|rule| &rule.spec.taint);
                let consumed = device.consumes_counters.iter().flat_map(|set| {
                    set.counters.iter().map(|(name, counter)| ((&set.counter_set, name), counter.value))
                });
                let consumed = consumed.map(|(name, amount)| {
                    (*counters.entry(name).or_insert_with(|| self.add_stock(Quantity::ZERO)), amount)
                });
                let entry = Entry {
                    counters: consumed.collect(),
                    is_whole: [0, slices.len()].contains(&slice.spec.pool.resource_slice_count),
                    taints: device.taints.iter().chain(ruled).filter_map(DeviceTaint::refusing).collect(),
                    shares: device.allow_multiple_allocations.then(|| {
                        let first = self.stocks.len();
                        self.stocks.extend(device.capacity.iter().map(|(_, capacity)| capacity.value));
                        first..self.stocks.len()
                    }),
                };
                self.add_device(position, entry, slice.reach_of(device));
            }
        }
        first..self.len()
    }

    fn add_stock(&mut self, amount: Quantity) -> StockId {
        self.stocks.push(amount);
        self.stocks.len() - 1
    }

    fn add_device(&mut self, position: usize, entry: Entry, reach: &Reach) {
        let id = self.len();
        let own = (entry != PLAIN).then(|| {
            self.entries.push(entry);
            self.entries.len() as u32 - 1
        });
        self.places.push(Place { slice: self.slices.len() as u32 - 1, position: position as u32, entry: own });
        if !reach.node_name.is_empty() {
            return self.local.entry(reach.node_name.clone()).or_default().push(id);
        }
        if self.roaming.last().is_none_or(|run| self.reach(run[0]) != reach) {
            self.roaming.push(Vec::new());
        }
        self.roaming.last_mut().into_iter().for_each(|run| run.push(id));
    }

    pub fn get(&self, id: DeviceId) -> (&ResourceSlice, &Device) {
        let slice = &self.slices[self.places[id].slice as usize];
        (slice, &slice.spec.devices[self.places[id].position as usize])
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn entry(&self, id: DeviceId) -> &Entry {
        self.places[id].entry.map_or(&PLAIN, |entry| &self.entries[entry as usize])
    }

    /// Whether it is not tainted, shared, partitioned or in a pool that lacks a slice.
    pub(super) fn is_plain(&self, id: DeviceId) -> bool {
        self.places[id].entry.is_none()
    }

    pub(super) fn are_all_plain(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn by_node(&self, nodes: &Nodes) -> ByNode {
        let own = |position| self.local.get(&**nodes.name(NodeId::at(position))).cloned().unwrap_or_default().into();
        self.by_position.get(nodes.assignment(), || (0..nodes.positions()).map(own).collect())
    }

    pub fn devices(&self) -> impl Iterator<Item = (DeviceId, &ResourceSlice, &Device)> {
        (0..self.len()).map(|id| (id, self.get(id).0, self.get(id).1))
    }

    /// Whether a request that tolerates nothing could have it.
    pub fn is_sound(&self, id: DeviceId) -> bool {
        self.entry(id).is_whole && self.entry(id).taints.is_empty()
    }

    pub fn unused(&self) -> Ledger {
        Ledger::of(self, std::iter::empty())
    }

    pub(super) fn reach(&self, id: DeviceId) -> &Reach {
        let (slice, device) = self.get(id);
        slice.reach_of(device)
    }

    pub fn find(&self, allocated: &Allocated) -> Option<DeviceId> {
        let mut pool = self.pools.get(&allocated.driver)?.get(&allocated.pool)?.clone();
        pool.find(|id| self.get(*id).1.name == allocated.device)
    }

    pub fn may_serve(&self, node: &str) -> bool {
        self.local.contains_key(node) || !self.roaming.is_empty()
    }

    /// Whether a device that is taken on one node makes no difference on any other.
    pub(super) fn is_local(&self) -> bool {
        self.roaming.is_empty() && !self.has_spanning_slice
    }
}
