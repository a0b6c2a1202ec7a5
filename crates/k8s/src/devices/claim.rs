//! What asks for devices.

use berth_model::{resources::Resources, taints::Toleration};

use super::Selector;
use crate::{Meta, NodeSelector, api_structs};

/// Every class answers to this, followed by its name.
const CLASS_RESOURCE: &str = "deviceclass.resource.kubernetes.io/";

api_structs! {
    pub struct DeviceClass {
        pub metadata: Meta,
        pub spec: ClassSpec,
    }

    pub struct ClassSpec {
        pub selectors: Vec<Selector>,
        pub extended_resource_name: String,
    }

    /// An entry of a pod's `resourceClaims`.
    #[derive(Hash)]
    pub struct PodClaim {
        pub name: String,
        pub resource_claim_name: String,
        pub resource_claim_template_name: String,
    }

    pub struct ResourceClaimTemplate {
        pub metadata: Meta,
        pub spec: TemplateSpec,
    }

    pub struct TemplateSpec {
        pub spec: ClaimSpec,
    }

    pub struct ResourceClaim {
        pub metadata: Meta,
        pub spec: ClaimSpec,
        pub status: ClaimStatus,
        /// Whether it comes with what is being forecast, and so no quota counts it yet.
        #[serde(skip)]
        pub is_new: bool,
    }

    pub struct ClaimSpec {
        pub devices: DeviceClaim,
    }

    pub struct DeviceClaim {
        pub requests: Vec<DeviceRequest>,
        pub constraints: Vec<Constraint>,
    }

    pub struct DeviceRequest {
        pub name: String,
        pub exactly: Option<Exactly>,
        pub first_available: Vec<Exactly>,
    }

    /// One way to meet a request.
    pub struct Exactly {
        /// Only those of `firstAvailable` have one.
        pub name: String,
        pub device_class_name: String,
        pub selectors: Vec<Selector>,
        pub allocation_mode: String,
        pub count: u32,
        pub admin_access: bool,
        pub tolerations: Vec<Toleration>,
        pub capacity: CapacityRequests,
    }

    pub struct CapacityRequests {
        pub requests: Resources,
    }

    pub struct Constraint {
        /// Empty stands for all.
        pub requests: Vec<String>,
        pub match_attribute: String,
        pub distinct_attribute: String,
    }

    pub struct ClaimStatus {
        pub allocation: Option<Allocation>,
        pub reserved_for: Vec<Consumer>,
    }

    pub struct Allocation {
        pub devices: Allocations,
        /// `None` is every node.
        pub node_selector: Option<NodeSelector>,
    }

    pub struct Allocations {
        pub results: Vec<Allocated>,
    }

    pub struct Allocated {
        pub driver: String,
        pub pool: String,
        pub device: String,
        pub admin_access: bool,
        /// Set for a share of a device.
        #[serde(rename = "shareID")]
        pub share_id: Option<String>,
        pub consumed_capacity: Resources,
    }

    pub struct Consumer {
        pub name: String,
    }
}

impl DeviceClass {
    /// The resource that every class answers to.
    pub fn as_resource(&self) -> String {
        format!("{CLASS_RESOURCE}{}", self.metadata.name)
    }

    /// Whether a container may ask for its devices under this name.
    pub fn backs(&self, resource: &str) -> bool {
        self.spec.extended_resource_name == resource
            || resource.strip_prefix(CLASS_RESOURCE) == Some(&self.metadata.name)
    }
}

impl DeviceClaim {
    pub const MOST_DEVICES: u32 = 32;

    /// The claim that the scheduler makes for an extended resource.
    pub fn of(class: &str, count: u32) -> Self {
        let exactly = Exactly { device_class_name: class.to_owned(), count, ..Exactly::default() };
        let request = DeviceRequest { name: class.to_owned(), exactly: Some(exactly), first_available: Vec::new() };
        Self { requests: vec![request], constraints: Vec::new() }
    }

    /// What a quota charges for it: the most devices of a class that it could get.
    pub fn most_of(&self, class: &str) -> u32 {
        let most = self.requests.iter().filter_map(|request| {
            let ways = request.ways().filter(|way| way.device_class_name == class);
            ways.map(|way| way.count().unwrap_or(Self::MOST_DEVICES)).max()
        });
        most.fold(0, u32::saturating_add)
    }
}

impl DeviceRequest {
    /// In the order in which they are tried.
    pub fn ways(&self) -> impl Iterator<Item = &Exactly> {
        self.exactly.iter().chain(&self.first_available)
    }
}

impl Exactly {
    /// `None` if it asks for all.
    pub fn count(&self) -> Option<u32> {
        (self.allocation_mode != "All").then_some(self.count.max(1))
    }
}

impl ResourceClaim {
    pub const MOST_CONSUMERS: u32 = 256;
}
