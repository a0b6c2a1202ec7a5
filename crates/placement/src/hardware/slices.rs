//! The accelerators among the devices that drivers publish.

use std::{collections::BTreeMap, sync::Arc};

use berth_k8s::devices::{Device, DeviceClass, ResourceSlice};
use berth_model::{accelerator::Accelerator, quantity::Quantity};
use itertools::Itertools;

use super::names;
use crate::snapshot::Snapshot;

/// The first word of an accelerator's driver, as in `gpu.nvidia.com`.
const DRIVERS: [&str; 3] = ["gpu", "tpu", "neuron"];
const PRODUCT: [&str; 3] = ["productName", "model", "tpuGen"];

/// Devices that are alike.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeviceKind {
    pub accelerator: Accelerator,
    pub driver: String,
    /// One that selects them.
    pub class: Option<String>,
    /// The attributes that tell them from the driver's other devices.
    pub traits: Vec<(&'static str, String)>,
}

/// The devices of one kind on one node.
pub(crate) struct DeviceCount {
    pub kind: Arc<DeviceKind>,
    /// Empty for those that several nodes reach.
    pub node: String,
    /// One of them, by its place in the inventory.
    pub sample: usize,
    pub total: i64,
    pub free: i64,
}

/// What a [`DeviceKind`] is worked out from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look<'a> {
    driver: &'a str,
    product: Option<(&'static str, &'a str)>,
    profile: Option<&'a str>,
    memory: Option<Quantity>,
}

/// Partitions overlap, so each kind counts as many as could be had if no other were taken.
pub(crate) fn count_devices(snapshot: &Snapshot) -> Vec<DeviceCount> {
    let (inventory, mut kinds, mut alike) = (snapshot.inventory(), BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (id, slice, device) in inventory.devices() {
        let Some(look) = Look::of(slice, device) else { continue };
        kinds.entry(look).or_insert_with(|| Arc::new(look.kind(class_of(slice, device, snapshot))));
        alike.entry((look, &slice.reach_of(device).node_name)).or_default().push(id);
    }
    let (mut unused, mut present) = (inventory.unused(), snapshot.ledger().clone());
    let counts = alike.into_iter().map(|((look, node), ids)| DeviceCount {
        kind: kinds[&look].clone(),
        node: node.clone(),
        sample: ids[0],
        total: unused.room_among(inventory, ids.iter().copied()),
        free: present.room_among(inventory, ids.iter().copied().filter(|id| inventory.is_sound(*id))),
    });
    counts.collect()
}

/// `None` for another sort of device, such as a network card.
pub(crate) fn accelerator_of(slice: &ResourceSlice, device: &Device) -> Option<Accelerator> {
    Look::of(slice, device).map(|look| look.kind(None).accelerator)
}

impl<'a> Look<'a> {
    fn of(slice: &'a ResourceSlice, device: &'a Device) -> Option<Self> {
        let driver = slice.spec.driver.as_str();
        let text = |name: &str| device.attributes.get(name)?.string.as_deref();
        // A card that is passed through to a virtual machine is listed a second time.
        let counts = DRIVERS.contains(&driver.split('.').next()?) && text("type") != Some("vfio");
        counts.then(|| Self {
            driver,
            product: PRODUCT.into_iter().find_map(|name| Some((name, text(name)?))),
            profile: text("profile"),
            memory: device.capacity.get("memory").map(|memory| memory.value),
        })
    }

    fn kind(self, class: Option<&DeviceClass>) -> DeviceKind {
        let mebibytes = self.memory.and_then(|memory| memory.holds(Quantity::mebibytes(1)));
        let (family, product) = (self.driver.split('.').next().unwrap_or_default(), self.product.map(|(_, name)| name));
        let card = match family {
            "tpu" => names::tpu(product.unwrap_or_default()),
            _ => names::accelerator(product.unwrap_or(family), mebibytes),
        };
        let traits = self.product.into_iter().chain(self.profile.map(|profile| ("profile", profile)));
        DeviceKind {
            accelerator: names::sliced(card, self.profile),
            driver: self.driver.to_owned(),
            class: class.map(|class| class.metadata.name.clone()),
            traits: traits.map(|(name, value)| (name, value.to_owned())).collect(),
        }
    }
}

/// One that also serves a resource comes first, and then the one that is named after the driver.
fn class_of<'a>(slice: &ResourceSlice, device: &Device, snapshot: &'a Snapshot) -> Option<&'a DeviceClass> {
    let rank = |class: &&DeviceClass| {
        let DeviceClass { metadata, spec } = class;
        (spec.extended_resource_name.is_empty(), spec.selectors.is_empty(), metadata.name != slice.spec.driver)
    };
    let mut classes = snapshot.within::<DeviceClass>("").sorted_by_key(rank);
    classes.find(|class| class.spec.selectors.iter().all(|selector| selector.holds(slice, device) == Ok(true)))
}
