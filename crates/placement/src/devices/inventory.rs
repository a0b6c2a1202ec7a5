//! Every device, numbered in the order in which the scheduler tries them.

use std::{collections::HashMap, ops::Range, sync::Arc};

use berth_k8s::devices::{Allocated, Device, DeviceTaint, DeviceTaintRule, Reach, ResourceSlice};
use berth_model::{quantity::Quantity, taints::Taint};
use itertools::Itertools;

use super::Ledger;

pub(crate) type DeviceId = usize;
/// A counter that partitions share, or one capacity of a device that claims share.
pub(super) type StockId = usize;

#[derive(Default)]
pub(crate) struct Inventory {
    /// Only those of each pool's newest generation.
    pub(super) slices: Vec<Arc<ResourceSlice>>,
    pub(super) entries: Vec<Entry>,
    pub(super) stocks: Vec<Quantity>,
    /// The devices of one node, by its name.
    pub(super) local: HashMap<String, Vec<DeviceId>>,
    /// The others, in runs that the same nodes reach.
    pub(super) roaming: Vec<Vec<DeviceId>>,
    /// By driver and name.
    pools: HashMap<String, HashMap<String, Range<DeviceId>>>,
}

pub(super) struct Entry {
    slice: usize,
    position: usize,
    /// Whether all the slices of its pool are there.
    pub is_whole: bool,
    pub taints: Box<[Taint]>,
    /// What it takes while any claim has it.
    pub counters: Box<[(StockId, Quantity)]>,
    /// Its capacities in the order of their names, if claims can share it.
    pub shares: Option<Range<StockId>>,
}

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
        let (first, mut counters) = (self.entries.len(), HashMap::new());
        for set in slices.iter().flat_map(|slice| &slice.spec.shared_counters) {
            counters.extend(set.counters.iter().map(|(name, it)| ((&set.name, name), self.add_stock(it.value))));
        }
        for slice in slices {
            self.slices.push(Arc::clone(slice));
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
                    slice: self.slices.len() - 1,
                    position,
                    is_whole: [0, slices.len()].contains(&slice.spec.pool.resource_slice_count),
                    taints: device.taints.iter().chain(ruled).filter_map(DeviceTaint::refusing).collect(),
                    shares: device.allow_multiple_allocations.then(|| {
                        let first = self.stocks.len();
                        self.stocks.extend(device.capacity.iter().map(|(_, capacity)| capacity.value));
                        first..self.stocks.len()
                    }),
                };
                self.add_device(entry, slice.reach_of(device));
            }
        }
        first..self.entries.len()
    }

    fn add_stock(&mut self, amount: Quantity) -> StockId {
        self.stocks.push(amount);
        self.stocks.len() - 1
    }

    fn add_device(&mut self, entry: Entry, reach: &Reach) {
        let id = self.entries.len();
        self.entries.push(entry);
        if !reach.node_name.is_empty() {
            return self.local.entry(reach.node_name.clone()).or_default().push(id);
        }
        if self.roaming.last().is_none_or(|run| self.reach(run[0]) != reach) {
            self.roaming.push(Vec::new());
        }
        self.roaming.last_mut().into_iter().for_each(|run| run.push(id));
    }

    pub fn get(&self, id: DeviceId) -> (&ResourceSlice, &Device) {
        let slice = &self.slices[self.entries[id].slice];
        (slice, &slice.spec.devices[self.entries[id].position])
    }

    pub fn devices(&self) -> impl Iterator<Item = (DeviceId, &ResourceSlice, &Device)> {
        (0..self.entries.len()).map(|id| (id, self.get(id).0, self.get(id).1))
    }

    /// Whether a request that tolerates nothing could have it.
    pub fn is_sound(&self, id: DeviceId) -> bool {
        self.entries[id].is_whole && self.entries[id].taints.is_empty()
    }

    pub fn unused(&self) -> Ledger {
        Ledger::of(self, std::iter::empty())
    }

    pub(super) fn reach(&self, id: DeviceId) -> &Reach {
        let (slice, device) = self.get(id);
        slice.reach_of(device)
    }

    pub(super) fn find(&self, allocated: &Allocated) -> Option<DeviceId> {
        let mut pool = self.pools.get(&allocated.driver)?.get(&allocated.pool)?.clone();
        pool.find(|id| self.get(*id).1.name == allocated.device)
    }

    pub fn may_serve(&self, node: &str) -> bool {
        self.local.contains_key(node) || !self.roaming.is_empty()
    }

    /// Whether a device that is taken on one node makes no difference on any other.
    pub(super) fn is_local(&self) -> bool {
        self.roaming.is_empty() && self.slices.iter().all(|slice| !slice.spec.per_device_node_selection)
    }
}
