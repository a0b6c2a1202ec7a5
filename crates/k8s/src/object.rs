use std::{fmt, sync::Arc};

use berth_model::{StringMap, webhook};
use serde::Serialize;
use serde_json::Value;

use crate::{
    AutoscalerStatus, BadField, CSINode, ClusterFacts, DaemonSet, DeclaredPool, LimitRange, Meta, Node, NodePool,
    PersistentVolume, PersistentVolumeClaim, PlacementRule, Pod, PriorityClass, RayCluster, ResourceQuota,
    RuntimeClass, StorageClass, VolumeAttachment, api_structs,
    kueue::{AdmissionCheck, ClusterQueue, Cohort, LocalQueue, ResourceFlavor},
    read,
};

api_structs! {
    pub struct Namespace {
        pub metadata: Meta,
    }

    /// Berth's setting of where shared templates are: its name is that namespace's.
    pub struct Catalog {
        pub metadata: Meta,
    }

    pub struct ConfigMap {
        pub metadata: Meta,
        pub data: StringMap,
    }
}

impl Namespace {
    /// `None` if it has not opted in to Berth's webhook.
    pub fn webhook_mode(&self) -> Option<webhook::Mode> {
        webhook::Mode::named(self.metadata.labels.get(webhook::LABEL)?)
    }
}

/// How the API server addresses a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
}

/// Some of the objects of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only<'a> {
    /// By key and value.
    Labelled((&'a str, &'a str)),
    Named(&'a str),
}

/// The type of one kind of [`Object`].
pub trait Stored {
    const KIND: Kind;

    fn of(object: &Object) -> Option<&Self>;
}

/// Declares [`Kind`] and [`Object`] from one table, so that a new kind is one new row.
macro_rules! kinds {
    ($($kind:ident in $api_version:literal as $plural:literal $(of $served:literal)?,)*) => {
        /// The kinds that a snapshot holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($kind,)*
        }

        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "kind")]
        pub enum Object {
            $($(#[serde(rename = $served)])? $kind(Arc<$kind>),)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub const fn resource(self) -> Resource {
                match self {
                    $(Self::$kind => Resource {
                        api_version: $api_version,
                        kind: [$($served,)? stringify!($kind)][0],
                        plural: $plural,
                    },)*
                }
            }

            fn parse(self, value: Value) -> Result<Object, BadField> {
                match self {
                    $(Self::$kind => read(value).map(Object::$kind),)*
                }
            }
        }

        $(impl Stored for $kind {
            const KIND: Kind = Kind::$kind;

            fn of(object: &Object) -> Option<&Self> {
                if let Object::$kind(object) = object { Some(object) } else { None }
            }
        })*

        impl Object {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$kind(_) => Kind::$kind,)*
                }
            }

            pub fn metadata(&self) -> &Meta {
                match self {
                    $(Self::$kind(object) => &object.metadata,)*
                }
            }
        }
    };
}

kinds! {
    Namespace in "v1" as "namespaces",
    ConfigMap in "v1" as "configmaps",
    Node in "v1" as "nodes",
    Pod in "v1" as "pods",
    LimitRange in "v1" as "limitranges",
    ResourceQuota in "v1" as "resourcequotas",
    PriorityClass in "scheduling.k8s.io/v1" as "priorityclasses",
    RuntimeClass in "node.k8s.io/v1" as "runtimeclasses",
    PersistentVolumeClaim in "v1" as "persistentvolumeclaims",
    PersistentVolume in "v1" as "persistentvolumes",
    StorageClass in "storage.k8s.io/v1" as "storageclasses",
    CSINode in "storage.k8s.io/v1" as "csinodes",
    VolumeAttachment in "storage.k8s.io/v1" as "volumeattachments",
    RayCluster in "ray.io/v1" as "rayclusters",
    PlacementRule in "berth.dev/v1alpha1" as "placementrules",
    LocalQueue in "kueue.x-k8s.io/v1beta2" as "localqueues",
    ClusterQueue in "kueue.x-k8s.io/v1beta2" as "clusterqueues",
    Cohort in "kueue.x-k8s.io/v1beta2" as "cohorts",
    ResourceFlavor in "kueue.x-k8s.io/v1beta2" as "resourceflavors",
    AdmissionCheck in "kueue.x-k8s.io/v1beta2" as "admissionchecks",
    NodePool in "karpenter.sh/v1" as "nodepools",
    DeclaredPool in "berth.dev/v1alpha1" as "declaredpools",
    DaemonSet in "apps/v1" as "daemonsets",
    AutoscalerStatus in "v1" as "configmaps" of "ConfigMap",
    ClusterFacts in "berth.dev/v1alpha1" as "clusterfacts",
    Catalog in "berth.dev/v1alpha1" as "catalogs",
}

/// An object of a known kind that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} {namespace}{}{name}: {field}", if namespace.is_empty() { "" } else { "/" })]
pub struct Malformed {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    pub field: BadField,
}

impl Kind {
    /// The label, as key and value, that marks a ConfigMap as a compute template.
    pub const TEMPLATE_LABEL: (&str, &str) = ("ray.io/config-type", "compute-template");

    /// The kinds that the API server holds. [`ClusterFacts`] and the [`Catalog`] are Berth's own.
    pub fn served() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| !matches!(kind, Self::ClusterFacts | Self::Catalog))
    }

    /// Which objects a snapshot holds, if not all.
    pub fn only(self) -> Option<Only<'static>> {
        match self {
            Self::ConfigMap => Some(Only::Labelled(Self::TEMPLATE_LABEL)),
            Self::AutoscalerStatus => Some(Only::Named("cluster-autoscaler-status")),
            _ => None,
        }
    }

    /// The kind that a snapshot would hold an object as.
    pub fn of(object: &Value) -> Option<Self> {
        let metadata = &object["metadata"];
        Self::ALL.iter().copied().filter(|kind| kind.resource().describes(object)).find(|kind| match kind.only() {
            Some(Only::Labelled((key, value))) => metadata["labels"][key] == value,
            Some(Only::Named(name)) => metadata["name"] == name,
            None => true,
        })
    }

    /// Whether it bears only on forecasts that today's nodes do not settle.
    pub fn is_about_pools(self) -> bool {
        matches!(self, Self::NodePool | Self::DeclaredPool | Self::DaemonSet | Self::AutoscalerStatus)
    }

    /// Whether a forecast is worthless without this kind, and not merely less sure.
    pub fn is_essential(self) -> bool {
        matches!(self, Self::Namespace | Self::ConfigMap | Self::Node | Self::Pod)
    }

    /// Whether many forecasts can do without this kind.
    pub fn is_optional(self) -> bool {
        !self.is_essential() && !matches!(self, Self::LimitRange | Self::ResourceQuota | Self::PlacementRule)
    }

    pub fn is_namespaced(self) -> bool {
        matches!(
            self,
            Self::ConfigMap
                | Self::Pod
                | Self::LimitRange
                | Self::ResourceQuota
                | Self::PersistentVolumeClaim
                | Self::RayCluster
                | Self::LocalQueue
                | Self::DaemonSet
                | Self::AutoscalerStatus
        )
    }

    pub fn read(self, value: Value) -> Result<Object, Malformed> {
        let text = |field: &str| value["metadata"][field].as_str().unwrap_or_default().to_owned();
        let (namespace, name) = (text("namespace"), text("name"));
        self.parse(value).map_err(|field| Malformed { kind: self, namespace, name, field })
    }
}

impl Catalog {
    pub fn at(namespace: &str) -> Object {
        Object::Catalog(Arc::new(Self { metadata: Meta { name: namespace.to_owned(), ..Meta::default() } }))
    }
}

impl Resource {
    pub fn group(&self) -> &'static str {
        group_of(self.api_version)
    }

    /// The version to use on a cluster that does not serve this one.
    pub fn older(self) -> Option<Self> {
        (self.api_version == "kueue.x-k8s.io/v1beta2").then_some(Self { api_version: "kueue.x-k8s.io/v1beta1", ..self })
    }

    /// Whether a cluster has it only once its definition is installed.
    pub fn is_custom(&self) -> bool {
        is_custom_group(self.group())
    }

    /// Whether an object is of this kind, in any version.
    pub fn describes(&self, object: &Value) -> bool {
        object["kind"] == self.kind
            && object["apiVersion"].as_str().is_none_or(|version| group_of(version) == self.group())
    }
}

/// Whether a cluster serves the group only once a definition in it is installed.
pub fn is_custom_group(group: &str) -> bool {
    group.contains('.') && !group.ends_with(".k8s.io")
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

impl Object {
    /// As a document that [`Kind::read`] reads back.
    pub fn document(&self) -> impl Serialize {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Document<'a> {
            api_version: &'static str,
            #[serde(flatten)]
            object: &'a Object,
        }
        Document { api_version: self.kind().resource().api_version, object: self }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.resource().kind)
    }
}
