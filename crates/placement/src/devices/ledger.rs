//! What claims hold of an inventory.

use berth_k8s::devices::ResourceClaim;
use berth_model::quantity::Quantity;

use super::inventory::{DeviceId, Inventory};

#[derive(Clone)]
pub(crate) struct Ledger {
    /// By device.
    users: Vec<u32>,
    /// By stock.
    left: Vec<Quantity>,
}

/// A device, or a share of one.
#[derive(Clone)]
pub(super) struct Holding {
    pub device: DeviceId,
    /// How much of each capacity, if claims can share the device.
    pub shares: Vec<Quantity>,
}

impl Ledger {
    pub fn of<'a>(inventory: &Inventory, claims: impl Iterator<Item = &'a ResourceClaim>) -> Self {
        let mut ledger = Self { users: vec![0; inventory.len()], left: inventory.stocks.clone() };
        claims.flat_map(|claim| holdings(inventory, claim)).for_each(|holding| ledger.take(inventory, &holding));
        ledger
    }

    /// How many of these devices, of which no claim has any part, could be had together. It is left as it was.
    pub fn room_among(&mut self, inventory: &Inventory, devices: impl Iterator<Item = DeviceId>) -> i64 {
        let mut taken = Vec::new();
        for holding in devices.map(|device| Holding { device, shares: Vec::new() }) {
            if self.is_unused(holding.device) && self.allows(inventory, &holding) {
                self.take(inventory, &holding);
                taken.push(holding);
            }
        }
        taken.iter().for_each(|holding| self.give_back(inventory, holding));
        taken.len() as i64
    }

    pub(super) fn release(&mut self, inventory: &Inventory, claim: &ResourceClaim) {
        holdings(inventory, claim).for_each(|holding| self.give_back(inventory, &holding));
    }

    pub(super) fn is_unused(&self, device: DeviceId) -> bool {
        self.users[device] == 0
    }

    pub(super) fn allows(&self, inventory: &Inventory, Holding { device, shares }: &Holding) -> bool {
        let entry = inventory.entry(*device);
        let has_counters = || entry.counters.iter().all(|(stock, amount)| *amount <= self.left[*stock]);
        let is_unused = self.is_unused(*device);
        match &entry.shares {
            None => is_unused && has_counters(),
            Some(stocks) => {
                (!is_unused || has_counters())
                    && self.left[stocks.clone()].iter().zip(shares).all(|(left, own)| own <= left)
            }
        }
    }

    pub(super) fn take(&mut self, inventory: &Inventory, holding: &Holding) {
        self.change(inventory, holding, |left, amount| left - amount);
        self.users[holding.device] += 1;
    }

    pub(super) fn give_back(&mut self, inventory: &Inventory, holding: &Holding) {
        self.users[holding.device] = self.users[holding.device].saturating_sub(1);
        self.change(inventory, holding, |left, amount| left + amount);
    }

    fn change(&mut self, inventory: &Inventory, holding: &Holding, by: fn(Quantity, Quantity) -> Quantity) {
        let entry = inventory.entry(holding.device);
        let counters = entry.counters.iter().copied().filter(|_| self.users[holding.device] == 0);
        let shares = entry.shares.clone().into_iter().flatten().zip(holding.shares.iter().copied());
        for (stock, amount) in counters.chain(shares) {
            self.left[stock] = by(self.left[stock], amount);
        }
    }
}

/// Admin access keeps no one else from a device.
fn holdings<'a>(inventory: &'a Inventory, claim: &'a ResourceClaim) -> impl Iterator<Item = Holding> + 'a {
    let results = claim.status.allocation.iter().flat_map(|allocation| &allocation.devices.results);
    results.filter(|result| !result.admin_access).filter_map(|result| {
        let id = inventory.find(result)?;
        let device = inventory.get(id).1;
        let capacities = device.capacity.iter().filter(|_| device.allow_multiple_allocations);
        let shares = capacities.map(|(name, capacity)| match result.share_id {
            Some(_) => result.consumed_capacity.get(name).copied().unwrap_or_default(),
            None => capacity.value,
        });
        Some(Holding { device: id, shares: shares.collect() })
    })
}
