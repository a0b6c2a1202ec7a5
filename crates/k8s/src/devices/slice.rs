//! What drivers publish.

use std::collections::BTreeMap;

use berth_model::{
    quantity::Quantity,
    taints::{Effect, Taint},
};

use super::table::Table;
use crate::{Meta, NodeSelector, api_structs};

api_structs! {
    pub struct ResourceSlice {
        pub metadata: Meta,
        pub spec: SliceSpec,
    }

    pub struct SliceSpec {
        pub driver: String,
        pub pool: Pool,
        #[serde(flatten)]
        pub reach: Reach,
        pub per_device_node_selection: bool,
        pub devices: Vec<Device>,
        pub shared_counters: Vec<CounterSet>,
    }

    pub struct Pool {
        pub name: String,
        pub generation: i64,
        pub resource_slice_count: usize,
    }

    /// The nodes that can use a device.
    pub struct Reach {
        pub node_name: String,
        pub node_selector: Option<NodeSelector>,
        pub all_nodes: bool,
    }

    pub struct Device {
        pub name: String,
        pub attributes: Table<Attribute>,
        pub capacity: Table<Capacity>,
        pub consumes_counters: Vec<Consumption>,
        #[serde(flatten)]
        pub reach: Reach,
        pub taints: Vec<DeviceTaint>,
        pub binds_to_node: bool,
        pub allow_multiple_allocations: bool,
    }

    /// It has one of these.
    #[derive(Hash)]
    pub struct Attribute {
        pub int: Option<i64>,
        pub bool: Option<bool>,
        pub string: Option<Box<str>>,
        pub version: Option<Box<str>>,
    }

    #[derive(Hash)]
    pub struct Capacity {
        pub value: Quantity,
        pub request_policy: Option<Box<RequestPolicy>>,
    }

    #[derive(Hash)]
    pub struct RequestPolicy {
        pub default: Option<Quantity>,
        pub valid_values: Vec<Quantity>,
        pub valid_range: Option<ValidRange>,
    }

    #[derive(Hash)]
    pub struct ValidRange {
        pub min: Quantity,
        pub max: Option<Quantity>,
        pub step: Option<Quantity>,
    }

    pub struct CounterSet {
        pub name: String,
        pub counters: BTreeMap<String, Counter>,
    }

    pub struct Consumption {
        pub counter_set: String,
        pub counters: BTreeMap<String, Counter>,
    }

    pub struct Counter {
        pub value: Quantity,
    }

    pub struct DeviceTaint {
        pub key: String,
        pub value: String,
        pub effect: String,
    }

    pub struct DeviceTaintRule {
        pub metadata: Meta,
        pub spec: TaintRuleSpec,
    }

    pub struct TaintRuleSpec {
        /// `None` is no device.
        pub device_selector: Option<TaintedDevices>,
        pub taint: DeviceTaint,
    }

    pub struct TaintedDevices {
        pub driver: Option<String>,
        pub pool: Option<String>,
        pub device: Option<String>,
    }
}

impl ResourceSlice {
    pub fn reach_of<'a>(&'a self, device: &'a Device) -> &'a Reach {
        if self.spec.per_device_node_selection { &device.reach } else { &self.spec.reach }
    }

    /// By `DOMAIN/NAME`. A device may leave out its driver's own domain.
    pub fn attribute<'a>(&self, device: &'a Device, name: &str) -> Option<&'a Attribute> {
        let bare = || name.strip_prefix(&self.spec.driver)?.strip_prefix('/');
        device.attributes.get(name).or_else(|| device.attributes.get(bare()?))
    }
}

impl Device {
    /// Two devices of one driver give the same if they agree in the attributes and capacities of these names, or with
    /// `None` in all. That holds for as long as both exist.
    pub fn fingerprint(&self, names: Option<&[String]>) -> impl Iterator<Item = usize> {
        let is_named = move |own: &str| names.is_none_or(|names| names.iter().any(|name| own.ends_with(name)));
        let entries = self.attributes.addresses(is_named).chain(self.capacity.addresses(is_named));
        entries.chain([self.allow_multiple_allocations.into()])
    }
}

impl Capacity {
    /// How much a request takes. `None` if the policy does not allow it.
    pub fn taken_by(&self, asked: Option<Quantity>) -> Option<Quantity> {
        let Some(policy) = &self.request_policy else { return Some(asked.unwrap_or(self.value)) };
        let Some(asked) = asked else { return Some(policy.default.unwrap_or(self.value)) };
        match &policy.valid_range {
            Some(range) => Some(range.round_up(asked)).filter(|taken| range.max.is_none_or(|max| *taken <= max)),
            None if policy.valid_values.is_empty() => Some(asked),
            None => policy.valid_values.iter().copied().find(|valid| asked <= *valid),
        }
    }
}

impl ValidRange {
    fn round_up(&self, asked: Quantity) -> Quantity {
        let (above, step) = ((asked - self.min).to_units(), self.step.map_or(0, Quantity::to_units));
        if above <= 0 || step <= 0 {
            return asked.max(self.min);
        }
        self.min + Quantity::units(((above - 1) / step + 1).saturating_mul(step))
    }
}

impl DeviceTaint {
    /// `None` for one that only informs, or whose effect a later release adds.
    pub fn refusing(&self) -> Option<Taint> {
        let effect = self.effect.parse().ok().filter(|effect: &Effect| effect.refuses_pods())?;
        Some(Taint { key: self.key.clone(), value: self.value.clone(), effect })
    }
}

impl DeviceTaintRule {
    pub fn covers(&self, slice: &ResourceSlice, device: &Device) -> bool {
        self.spec.device_selector.as_ref().is_some_and(|only| {
            [(&only.driver, &slice.spec.driver), (&only.pool, &slice.spec.pool.name), (&only.device, &device.name)]
                .iter()
                .all(|(wanted, own)| wanted.as_ref().is_none_or(|wanted| wanted == *own))
        })
    }
}
