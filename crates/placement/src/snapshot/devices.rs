//! The inventory of devices, its ledger and its totals, each worked out when it is first needed.

use std::sync::{Arc, OnceLock};

use berth_k8s::{Kind, Object};
use itertools::Itertools;

use super::{Index, Namespaced, Snapshot};
use crate::{
    devices::{Inventory, Ledger, held_by},
    hardware::{DeviceCount, count_devices},
};

/// Copies of a snapshot share each part until what it rests on changes.
#[derive(Clone, Default)]
pub(super) struct Devices {
    inventory: Arc<OnceLock<Arc<Inventory>>>,
    ledger: Arc<OnceLock<Ledger>>,
    counts: Arc<OnceLock<Vec<DeviceCount>>>,
}

impl Devices {
    pub fn note_change(&mut self, kind: Kind) {
        match kind {
            Kind::ResourceSlice | Kind::DeviceTaintRule => *self = Self::default(),
            Kind::ResourceClaim => (self.ledger, self.counts) = Default::default(),
            Kind::DeviceClass => self.counts = Arc::default(),
            _ => {}
        }
    }
}

impl Snapshot {
    pub(crate) fn inventory(&self) -> &Arc<Inventory> {
        self.devices.inventory.get_or_init(|| {
            let objects = self.objects.get(&Kind::ResourceSlice).into_iter().flat_map(Namespaced::values);
            let slices =
                objects.filter_map(|object| if let Object::ResourceSlice(slice) = object { Some(slice) } else { None });
            Inventory::of(slices, &self.every().collect_vec()).into()
        })
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        self.devices.ledger.get_or_init(|| Ledger::of(self.inventory(), self.every()))
    }

    /// Those of one kind stand together.
    pub(crate) fn device_counts(&self) -> &[DeviceCount] {
        self.devices.counts.get_or_init(|| count_devices(self))
    }
}

impl Index {
    /// Does for a pod that is about to go what the controller of claims would.
    pub(super) fn free_devices(&mut self, namespace: &str, pod: &str) {
        for mut claim in held_by(namespace, pod, &self.snapshot).into_iter().cloned().collect_vec() {
            claim.status.reserved_for.retain(|user| user.name != pod);
            claim.status.allocation.take_if(|_| claim.status.reserved_for.is_empty());
            self.apply(Object::ResourceClaim(claim.into()));
        }
    }
}
