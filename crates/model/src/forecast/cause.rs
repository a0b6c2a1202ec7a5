use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    quantity::Quantity,
    resources::{self, CPU, MEMORY, PODS},
    taints::Taint,
};

/// kube-scheduler's filter plugins, in the order in which it runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub enum Filter {
    NodeUnschedulable,
    NodeName,
    TaintToleration,
    NodeAffinity,
    NodePorts,
    NodeResourcesFit,
    VolumeRestrictions,
    NodeVolumeLimits,
    VolumeBinding,
    VolumeZone,
    PodTopologySpread,
    InterPodAffinity,
    DynamicResources,
    NodeDeclaredFeatures,
}

/// How near a node comes to taking a pod, nearest first. It is as far as the farthest filter that it fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Nearness {
    Selected,
    /// The pod selects it, but a taint or a cordon keeps the pod out.
    Barred,
    /// The pod does not select it.
    Elsewhere,
}

impl Filter {
    pub fn nearness(self) -> Nearness {
        match self {
            Self::NodeName | Self::NodeAffinity => Nearness::Elsewhere,
            Self::NodeUnschedulable | Self::TaintToleration => Nearness::Barred,
            _ => Nearness::Selected,
        }
    }
}

/// Why a node would not take a pod. None of it names another pod, which may be another tenant's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Cause {
    Cordoned,
    OtherNode {
        node: String,
    },
    Taint {
        taint: Taint,
    },
    Selector {
        key: String,
        value: String,
    },
    NodeAffinity {
        requirement: String,
    },
    Port {
        port: u16,
        protocol: String,
    },
    Insufficient {
        resource: String,
        needs: Quantity,
    },
    DiskInUse {
        disk: String,
    },
    ClaimInUse {
        claim: String,
    },
    VolumeLimit {
        driver: String,
    },
    Claim {
        claim: String,
        state: ClaimState,
    },
    VolumeAffinity {
        claim: String,
    },
    NoVolume {
        claim: String,
        /// The claim names no StorageClass, and none is the default.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        classless: bool,
        /// Set if the claim's class makes no volumes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        class: Option<String>,
    },
    NoClass {
        claim: String,
        class: String,
    },
    NoCapacity {
        claim: String,
        class: String,
    },
    VolumeZone {
        claim: String,
        key: String,
        values: Vec<String>,
    },
    #[schema(rename_all = "camelCase")]
    NoTopology {
        topology_key: String,
    },
    #[schema(rename_all = "camelCase")]
    Skew {
        topology_key: String,
        max_skew: u32,
    },
    #[schema(rename_all = "camelCase")]
    PodAffinity {
        selector: String,
        topology_key: String,
    },
    #[schema(rename_all = "camelCase")]
    PodAntiAffinity {
        selector: String,
        topology_key: String,
    },
    /// Another pod's anti-affinity keeps this one away.
    #[schema(rename_all = "camelCase")]
    Repelled {
        topology_key: String,
    },
    NoDriver {
        driver: String,
    },
    NoFeature {
        feature: String,
    },
    /// A claim, a template or a class that the pod's devices rest on is missing or on its way out.
    DeviceObject {
        kind: String,
        name: String,
    },
    DeviceSelector {
        field: String,
        error: String,
        /// Whether the scheduler fails on it too.
        certain: bool,
    },
    /// The claim has its devices already, and the node cannot use them.
    DevicesElsewhere {
        claim: String,
    },
    /// The pod names its node, so no scheduler sees it.
    Unallocated {
        claim: String,
    },
    Devices {
        /// Like `gpus/big`: the claim and its request. For an extended resource it is that.
        request: String,
        lack: Lack,
    },
}

/// Why a node has too few devices for a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Lack {
    Selector,
    Taint,
    Constraint,
    Use,
}

/// What keeps a claim from being used on any node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum ClaimState {
    Missing,
    Unbound,
    Deleting,
    VolumeLost,
}

impl Cause {
    pub fn filter(&self) -> Filter {
        match self {
            Self::Cordoned => Filter::NodeUnschedulable,
            Self::OtherNode { .. } => Filter::NodeName,
            Self::Taint { .. } => Filter::TaintToleration,
            Self::Selector { .. } | Self::NodeAffinity { .. } => Filter::NodeAffinity,
            Self::Port { .. } => Filter::NodePorts,
            Self::Insufficient { .. } => Filter::NodeResourcesFit,
            Self::DiskInUse { .. } | Self::ClaimInUse { .. } => Filter::VolumeRestrictions,
            Self::VolumeLimit { .. } | Self::NoDriver { .. } => Filter::NodeVolumeLimits,
            Self::Claim { .. }
            | Self::VolumeAffinity { .. }
            | Self::NoVolume { .. }
            | Self::NoClass { .. }
            | Self::NoCapacity { .. } => Filter::VolumeBinding,
            Self::VolumeZone { .. } => Filter::VolumeZone,
            Self::NoTopology { .. } | Self::Skew { .. } => Filter::PodTopologySpread,
            Self::PodAffinity { .. } | Self::PodAntiAffinity { .. } | Self::Repelled { .. } => Filter::InterPodAffinity,
            Self::DeviceObject { .. }
            | Self::DeviceSelector { .. }
            | Self::DevicesElsewhere { .. }
            | Self::Unallocated { .. }
            | Self::Devices { .. } => Filter::DynamicResources,
            Self::NoFeature { .. } => Filter::NodeDeclaredFeatures,
        }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cordoned => write!(f, "is cordoned"),
            Self::OtherNode { node } => write!(f, "is not {node}"),
            Self::Taint { taint } => write!(f, "has the taint {taint}"),
            Self::Selector { key, value } => write!(f, "does not match {key}={value}"),
            Self::NodeAffinity { requirement } => write!(f, "does not match {requirement}"),
            Self::Port { port, protocol } => write!(f, "has the port {port}/{protocol} in use"),
            Self::Insufficient { resource, needs } => match resource.as_str() {
                PODS => write!(f, "has no room for another pod"),
                CPU | MEMORY => write!(f, "needs {}", resources::describe_alone(resource, *needs)),
                _ => write!(f, "needs {needs} {resource}"),
            },
            Self::DiskInUse { disk } => write!(f, "has the disk {disk} in use"),
            Self::ClaimInUse { claim } => write!(f, "cannot have the ReadWriteOncePod claim {claim}, which is in use"),
            Self::VolumeLimit { driver } => write!(f, "can attach no more volumes of {driver}"),
            Self::Claim { claim, state } => write!(f, "needs the claim {claim}, {state}"),
            Self::VolumeAffinity { claim } => write!(f, "cannot reach the volume of the claim {claim}"),
            Self::NoVolume { claim, classless: true, .. } => {
                write!(f, "can get no volume for the claim {claim}, as there is no default storage class")
            }
            Self::NoVolume { claim, class: None, .. } => write!(f, "can get no volume for the claim {claim}"),
            Self::NoVolume { claim, class: Some(class), .. } => {
                write!(f, "has no free volume for the claim {claim}, and the class {class} makes none")
            }
            Self::NoClass { claim, class } => write!(f, "needs the claim {claim}, whose class {class} does not exist"),
            Self::NoCapacity { claim, class } => {
                write!(f, "has too little storage of the class {class} for the claim {claim}")
            }
            Self::VolumeZone { claim, values, .. } => {
                write!(f, "is not in {}, as the claim {claim} is", values.join(" or "))
            }
            Self::NoTopology { topology_key } => write!(f, "has no {topology_key} to spread over"),
            Self::Skew { topology_key, max_skew } => {
                write!(f, "would skew the spread over {topology_key} by more than {max_skew}")
            }
            Self::PodAffinity { selector, topology_key } => {
                write!(f, "shares no {topology_key} with pods of {selector}")
            }
            Self::PodAntiAffinity { selector, topology_key } => {
                write!(f, "shares its {topology_key} with pods of {selector}")
            }
            Self::Repelled { topology_key } => {
                write!(f, "shares its {topology_key} with a pod that keeps this one away")
            }
            Self::NoDriver { driver } => write!(f, "lacks the CSI driver {driver}"),
            Self::NoFeature { feature } => write!(f, "does not declare the feature {feature}"),
            Self::DeviceObject { kind, name } => write!(f, "needs the {kind} {name}, which does not exist"),
            Self::DeviceSelector { field, error, .. } => write!(f, "needs the selector at {field}, but {error}"),
            Self::DevicesElsewhere { claim } => write!(f, "cannot reach the devices of the claim {claim}"),
            Self::Unallocated { claim } => {
                write!(f, "gets no devices for {claim}, since the pod bypasses the scheduler")
            }
            Self::Devices { request, lack } => match lack {
                Lack::Selector => write!(f, "has too few devices that match {request}"),
                Lack::Taint => write!(f, "has too few devices for {request} that are not tainted"),
                Lack::Constraint => write!(f, "has no devices for {request} that meet its constraints"),
                Lack::Use => write!(f, "has too few free devices for {request}"),
            },
        }
    }
}

impl fmt::Display for ClaimState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "which does not exist",
            Self::Unbound => "which is not bound yet",
            Self::Deleting => "which is being deleted",
            Self::VolumeLost => "whose volume is gone",
        })
    }
}
