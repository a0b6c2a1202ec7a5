//! The fields of Kubernetes objects that a forecast reads, and no others.
//!
//! Unlike k8s-openapi's types these hold exact quantities and enums, and they cannot hold environment values or
//! commands.

// Lets `api_structs!` name this crate the same way inside and outside it.
extern crate self as berth_k8s;

mod affinity;
mod autoscaling;
mod container_status;
mod controllers;
pub mod devices;
mod disruption;
mod expression;
mod facts;
pub mod kserve;
pub mod kueue;
mod meta;
mod node;
mod object;
mod pod;
mod policy;
mod price_list;
mod ray;
mod recipe;
mod release;
mod requests;
mod resource;
mod rule;
mod scheduler;
mod selector;
mod storage;
mod time_limit;
pub mod trainer;
pub mod workload_kind;

use berth_model::problem::Problem;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::{
    affinity::{Affinity, Inclusion, OS_LABEL, OS_LABELS, PodTerm, SpreadConstraint},
    autoscaling::{AutoscalerStatus, DaemonSet, DeclaredPool, NodeGroup, NodePool, PoolRequirement},
    container_status::ContainerStatus,
    controllers::{Deployment, Job, JobSet, PodDisruptionBudget, ReplicaSet, Service, StatefulSet},
    disruption::{DO_NOT_DISRUPT, SAFE_TO_EVICT},
    expression::{Expression, Scope},
    facts::ClusterFacts,
    meta::{Meta, Owner},
    node::{Image, KARPENTER_SPOT, Node, SPOT_LABELS, is_spot},
    object::{Catalog, ConfigMap, Kind, Malformed, Namespace, Need, Object, Stored},
    pod::{Condition, Container, ContainerPort, HostPort, Pod, PodSpec, Requirements},
    policy::{LimitItem, LimitRange, PriorityClass, QuotaScope, ResourceQuota, RuntimeClass, ScopeName, Scopes},
    price_list::PriceList,
    ray::RayCluster,
    recipe::Recipe,
    release::{Feature, Release},
    resource::{Only, Resource, is_custom_group, kind_of, qualified},
    rule::PlacementRule,
    scheduler::{KubeSchedulerConfiguration, PluginArgs, Profile, ShapePoint, Strategy, Weighted},
    selector::{LabelSelector, NodeSelector, NodeTerm, Relation, Requirement},
    storage::{
        CSIDriver, CSINode, CSIStorageCapacity, ClaimName, ClaimSpec, Disk, Ephemeral, PersistentVolume,
        PersistentVolumeClaim, StorageClass, Volume, VolumeAttachment,
    },
    time_limit::{RayJob, TimeLimit, TrainJob},
    workload_kind::WorkloadKind,
};

/// A value that is not what its field needs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct BadField {
    /// Like `spec.containers[0].resources`.
    pub path: String,
    pub cause: String,
}

impl From<BadField> for Problem {
    fn from(BadField { path, cause }: BadField) -> Self {
        Self::at(path, cause)
    }
}

/// Reads JSON as Kubernetes does: `null` means absent, and unknown fields are passed over.
pub fn read<T: DeserializeOwned>(mut value: Value) -> Result<T, BadField> {
    drop_nulls(&mut value);
    serde_path_to_error::deserialize(value)
        .map_err(|error| BadField { path: error.path().to_string(), cause: error.into_inner().to_string() })
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            drop_nulls(field);
            !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Whether a field is at its zero value, which Kubernetes leaves out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Go's structs cannot tell an empty text from one that was left out.
pub fn or_default<'a>(text: &'a str, default: &'a str) -> &'a str {
    if text.is_empty() { default } else { text }
}

/// Declares structs in Kubernetes' JSON style: camelCase names, every field optional, zero values left out.
#[macro_export]
macro_rules! api_structs {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    )*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $(#[$attribute])*
        $visibility struct $name {$(
            $(#[$field_attribute])*
            #[serde(skip_serializing_if = "berth_k8s::is_default")]
            $field_visibility $field: $type,
        )*}
    )*};
}
