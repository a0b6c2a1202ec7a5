//! What a cloud's instance types offer, as far as their names tell.

mod aws;
mod azure;
mod gcp;

use std::sync::LazyLock;

use berth_model::{
    StringMap,
    quantity::Quantity,
    resources::{CPU, EPHEMERAL_STORAGE, MEMORY, NVIDIA_GPU as NVIDIA, PODS, Resources},
};

use super::Size;
use crate::well_known::{ARCH, INSTANCE_TYPE};

/// One of Karpenter's providers.
pub(crate) struct Provider {
    /// The API group of its node classes.
    group: &'static str,
    /// What its labels for an instance type begin with.
    prefix: &'static str,
    /// The ends of those labels that a name decides, be it by leaving them out.
    labels: &'static [&'static str],
    parse: fn(&str) -> Option<InstanceType>,
    /// The names in a family.
    family: fn(&str) -> Vec<String>,
    /// The families that every region has.
    usual: &'static [&'static str],
}

pub(super) struct InstanceType {
    /// Without the provider's prefix.
    labels: Vec<(&'static str, String)>,
    cpus: u32,
    mebibytes: u32,
    pods: u32,
    is_arm: bool,
    accelerator: Option<Accelerator>,
}

#[derive(Clone, Copy)]
struct Accelerator {
    resource: &'static str,
    model: &'static str,
    count: u32,
}

static PROVIDERS: [Provider; 4] = [
    aws::provider("karpenter.k8s.aws", "karpenter.k8s.aws/instance-"),
    aws::provider("eks.amazonaws.com", "eks.amazonaws.com/instance-"),
    azure::PROVIDER,
    gcp::PROVIDER,
];

/// For each provider.
static USUAL: LazyLock<Vec<Vec<Size>>> = LazyLock::new(|| {
    PROVIDERS.iter().map(|one| one.usual.iter().flat_map(|family| one.sizes_in(family)).collect()).collect()
});

impl Provider {
    pub fn of(group: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.group == group)
    }

    pub fn usual(&self) -> &'static [Size] {
        PROVIDERS.iter().position(|one| one.group == self.group).map_or(&[], |index| &USUAL[index])
    }

    pub fn family_label(&self) -> String {
        format!("{}family", self.prefix)
    }

    /// The labels that a name decides.
    pub fn keys(&self) -> Vec<String> {
        let own = self.labels.iter().map(|end| format!("{}{end}", self.prefix));
        own.chain([ARCH, INSTANCE_TYPE].map(str::to_owned)).collect()
    }

    pub fn sizes_in(&self, family: &str) -> Vec<Size> {
        (self.family)(family).iter().filter_map(|name| self.size(name)).collect()
    }

    /// What the system keeps for itself is reckoned as Karpenter does by default.
    pub fn size(&self, name: &str) -> Option<Size> {
        let InstanceType { mut labels, cpus, mebibytes, pods, is_arm, accelerator } = (self.parse)(name)?;
        labels.extend([("cpu", cpus.to_string()), ("memory", mebibytes.to_string())]);
        if let Some(Accelerator { model, count, .. }) = accelerator.filter(|one| one.resource == NVIDIA) {
            labels.extend([
                ("gpu-name", model.to_owned()),
                ("gpu-manufacturer", "nvidia".to_owned()),
                ("gpu-count", count.to_string()),
            ]);
        }
        let mut labels: StringMap =
            labels.into_iter().map(|(end, value)| (format!("{}{end}", self.prefix), value)).collect();
        labels.insert(INSTANCE_TYPE.to_owned(), name.to_owned());
        labels.insert(ARCH.to_owned(), if is_arm { "arm64" } else { "amd64" }.to_owned());

        let amounts = |millicores: u32, mebibytes: u32| -> Resources {
            let amounts = [
                (CPU, Quantity::millis(millicores.into())),
                (MEMORY, Quantity::mebibytes(mebibytes)),
                (PODS, Quantity::units(pods.into())),
                (EPHEMERAL_STORAGE, Quantity::mebibytes(17 << 10)),
            ];
            let devices = accelerator.map(|one| (one.resource, Quantity::units(one.count.into())));
            amounts.into_iter().chain(devices).map(|(name, amount)| (name.to_owned(), amount)).collect()
        };
        let visible = mebibytes - mebibytes / 40 * 3;
        Some(Size {
            labels,
            allocatable: amounts(cpus * 1000 - 70 - cpus * 5 / 2, visible.saturating_sub(355 + 11 * pods)),
            capacity: amounts(cpus * 1000, visible),
            daemons: Resources::new(),
            is_derived: true,
        })
    }
}

/// The model that an instance type of any cloud offers as this resource.
pub(crate) fn accelerator_of_type(name: &str, resource: &str) -> Option<&'static str> {
    let mut accelerators = PROVIDERS.iter().filter_map(|provider| (provider.parse)(name)?.accelerator);
    accelerators.find(|one| one.resource.split('/').next() == resource.split('/').next()).map(|one| one.model)
}

/// No instance has more, and sums of it cannot overflow.
fn cpus(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number| (1..=2048).contains(number))
}

fn nvidia(model: &'static str, count: u32) -> Accelerator {
    Accelerator { resource: NVIDIA, model, count }
}
