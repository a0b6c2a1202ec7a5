//! The labels that a cloud gives its nodes, whether or not their pool names them.

use berth_model::StringMap;

pub(crate) use berth_k8s::OS_LABEL as OS;

pub(crate) const ARCH: &str = "kubernetes.io/arch";
pub(crate) const HOSTNAME: &str = "kubernetes.io/hostname";
pub(crate) const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
pub(crate) const ZONE: &str = "topology.kubernetes.io/zone";
const REGION: &str = "topology.kubernetes.io/region";
pub(crate) const NODE_POOL: &str = "karpenter.sh/nodepool";
pub(crate) const REGISTERED: &str = "karpenter.sh/registered";
pub(crate) const INITIALIZED: &str = "karpenter.sh/initialized";

/// What a node has if nothing says otherwise.
pub(crate) const USUAL: [(&str, &str); 2] = [(OS, "linux"), (ARCH, "amd64")];

/// Older or driver-specific names, each with the label whose value it has.
const ALIASES: [(&str, &str); 8] = [
    ("beta.kubernetes.io/arch", ARCH),
    ("beta.kubernetes.io/os", OS),
    ("beta.kubernetes.io/instance-type", INSTANCE_TYPE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("topology.ebs.csi.aws.com/zone", ZONE),
    ("topology.disk.csi.azure.com/zone", ZONE),
    ("topology.gke.io/zone", ZONE),
];

/// Karpenter's providers add these to its own list.
const INSTANCE_PREFIXES: [&str; 4] = [
    "karpenter.k8s.aws/instance-",
    "eks.amazonaws.com/instance-",
    "karpenter.azure.com/sku-",
    "karpenter.k8s.gcp/instance-",
];

pub(crate) fn canonical(key: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, label)| label)
}

pub(crate) fn contains(key: &str) -> bool {
    const OF_OFFERING: [&str; 5] =
        [ZONE, REGION, "karpenter.sh/capacity-type", "topology.k8s.aws/zone-id", "node.kubernetes.io/windows-build"];
    OF_OFFERING.contains(&key) || is_of_instance(key)
}

pub(crate) fn is_of_instance(key: &str) -> bool {
    [OS, ARCH, INSTANCE_TYPE].contains(&key) || INSTANCE_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

/// The labels that every node of the same instance type has.
pub(crate) fn of_instance(labels: &StringMap) -> StringMap {
    labels.iter().filter(|(key, _)| is_of_instance(key)).map(|(key, value)| (key.clone(), value.clone())).collect()
}
