use std::{fmt, sync::Arc};

use berth_model::{StringMap, webhook};
use serde::Serialize;
use serde_json::Value;

use crate::{
    AutoscalerStatus, BadField, CSIDriver, CSINode, CSIStorageCapacity, ClusterFacts, DaemonSet, DeclaredPool,
    Deployment, Job, JobSet, KubeSchedulerConfiguration, LimitRange, Meta, Node, NodePool, Only, PersistentVolume,
    PersistentVolumeClaim, PlacementRule, Pod, PodDisruptionBudget, PriceList, PriorityClass, RayCluster, RayJob,
    ReplicaSet, Resource, ResourceQuota, RuntimeClass, Service, StatefulSet, StorageClass, TrainJob, VolumeAttachment,
    WorkloadKind, api_structs,
    devices::{DeviceClass, DeviceTaintRule, ResourceClaim, ResourceClaimTemplate, ResourceSlice},
    kserve::{ClusterServingRuntime, KnativeFeatures, ServingConfig, ServingRuntime},
    kueue::{
        AdmissionCheck, ClusterQueue, Cohort, KueueConfig, LocalQueue, ResourceFlavor, Topology, Workload,
        WorkloadPriorityClass,
    },
    read,
    trainer::{ClusterTrainingRuntime, TrainJobDefinition, TrainingRuntime},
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

/// The type of one kind of [`Object`].
pub trait Stored {
    const KIND: Kind;

    fn of(object: &Object) -> Option<&Self>;
}

/// How much forecasts need a kind, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A forecast is worthless without it.
    Essential,
    /// Every forecast reads it, and is less sure without.
    Always,
    /// Many forecasts can do without.
    Sometimes,
    /// It bears only on forecasts that today's nodes do not settle.
    Pools,
    /// It bears only on the workloads of one kind.
    OneKind,
    /// It bears on where pods land, when or at what cost, but not on whether.
    Detail,
}

#[derive(PartialEq)]
enum Scope {
    Cluster,
    Namespaced,
}

/// Declares [`Kind`] and [`Object`] from one table, so that a new kind is one new row.
macro_rules! kinds {
    ($($kind:ident in $api_version:literal as $plural:literal $(of $served:literal)?: $scope:ident, $need:ident;)*) => {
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

            pub const fn resource(self) -> &'static Resource {
                match self {
                    $(Self::$kind => const {
                        &Resource::new($api_version, [$($served,)? stringify!($kind)][0], $plural)
                    },)*
                }
            }

            pub fn need(self) -> Need {
                match self {
                    $(Self::$kind => Need::$need,)*
                }
            }

            pub fn is_namespaced(self) -> bool {
                match self {
                    $(Self::$kind => Scope::$scope == Scope::Namespaced,)*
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
    Namespace in "v1" as "namespaces": Cluster, Essential;
    ConfigMap in "v1" as "configmaps": Namespaced, Essential;
    Node in "v1" as "nodes": Cluster, Essential;
    Pod in "v1" as "pods": Namespaced, Essential;
    LimitRange in "v1" as "limitranges": Namespaced, Always;
    ResourceQuota in "v1" as "resourcequotas": Namespaced, Always;
    PriorityClass in "scheduling.k8s.io/v1" as "priorityclasses": Cluster, Sometimes;
    RuntimeClass in "node.k8s.io/v1" as "runtimeclasses": Cluster, Sometimes;
    PersistentVolumeClaim in "v1" as "persistentvolumeclaims": Namespaced, Sometimes;
    PersistentVolume in "v1" as "persistentvolumes": Cluster, Sometimes;
    StorageClass in "storage.k8s.io/v1" as "storageclasses": Cluster, Sometimes;
    CSINode in "storage.k8s.io/v1" as "csinodes": Cluster, Sometimes;
    VolumeAttachment in "storage.k8s.io/v1" as "volumeattachments": Cluster, Sometimes;
    CSIDriver in "storage.k8s.io/v1" as "csidrivers": Cluster, Sometimes;
    CSIStorageCapacity in "storage.k8s.io/v1" as "csistoragecapacities": Namespaced, Sometimes;
    DeviceClass in "resource.k8s.io/v1" as "deviceclasses": Cluster, Sometimes;
    ResourceSlice in "resource.k8s.io/v1" as "resourceslices": Cluster, Sometimes;
    ResourceClaim in "resource.k8s.io/v1" as "resourceclaims": Namespaced, Sometimes;
    ResourceClaimTemplate in "resource.k8s.io/v1" as "resourceclaimtemplates": Namespaced, Sometimes;
    DeviceTaintRule in "resource.k8s.io/v1" as "devicetaintrules": Cluster, Sometimes;
    RayCluster in "ray.io/v1" as "rayclusters": Namespaced, Sometimes;
    PlacementRule in "berth.dev/v1alpha1" as "placementrules": Cluster, Always;
    LocalQueue in "kueue.x-k8s.io/v1beta2" as "localqueues": Namespaced, Sometimes;
    ClusterQueue in "kueue.x-k8s.io/v1beta2" as "clusterqueues": Cluster, Sometimes;
    Cohort in "kueue.x-k8s.io/v1beta2" as "cohorts": Cluster, Sometimes;
    ResourceFlavor in "kueue.x-k8s.io/v1beta2" as "resourceflavors": Cluster, Sometimes;
    AdmissionCheck in "kueue.x-k8s.io/v1beta2" as "admissionchecks": Cluster, Sometimes;
    Workload in "kueue.x-k8s.io/v1beta2" as "workloads": Namespaced, Sometimes;
    WorkloadPriorityClass in "kueue.x-k8s.io/v1beta2" as "workloadpriorityclasses": Cluster, Sometimes;
    Topology in "kueue.x-k8s.io/v1beta2" as "topologies": Cluster, Sometimes;
    KueueConfig in "v1" as "configmaps" of "ConfigMap": Namespaced, OneKind;
    NodePool in "karpenter.sh/v1" as "nodepools": Cluster, Pools;
    DeclaredPool in "berth.dev/v1alpha1" as "declaredpools": Cluster, Pools;
    DaemonSet in "apps/v1" as "daemonsets": Namespaced, Pools;
    AutoscalerStatus in "v1" as "configmaps" of "ConfigMap": Namespaced, Pools;
    WorkloadKind in "berth.dev/v1alpha1" as "workloadkinds": Cluster, OneKind;
    ClusterTrainingRuntime in "trainer.kubeflow.org/v1alpha1" as "clustertrainingruntimes": Cluster, OneKind;
    TrainingRuntime in "trainer.kubeflow.org/v1alpha1" as "trainingruntimes": Namespaced, OneKind;
    TrainJobDefinition in "apiextensions.k8s.io/v1" as "customresourcedefinitions" of "CustomResourceDefinition": Cluster, OneKind;
    ClusterServingRuntime in "serving.kserve.io/v1alpha1" as "clusterservingruntimes": Cluster, OneKind;
    ServingRuntime in "serving.kserve.io/v1alpha1" as "servingruntimes": Namespaced, OneKind;
    ServingConfig in "v1" as "configmaps" of "ConfigMap": Namespaced, OneKind;
    KnativeFeatures in "v1" as "configmaps" of "ConfigMap": Namespaced, OneKind;
    Deployment in "apps/v1" as "deployments": Namespaced, Detail;
    ReplicaSet in "apps/v1" as "replicasets": Namespaced, Detail;
    Job in "batch/v1" as "jobs": Namespaced, Detail;
    StatefulSet in "apps/v1" as "statefulsets": Namespaced, Detail;
    JobSet in "jobset.x-k8s.io/v1alpha2" as "jobsets": Namespaced, Detail;
    RayJob in "ray.io/v1" as "rayjobs": Namespaced, Detail;
    TrainJob in "trainer.kubeflow.org/v1alpha1" as "trainjobs": Namespaced, Detail;
    PriceList in "berth.dev/v1alpha1" as "pricelists": Cluster, Detail;
    Service in "v1" as "services": Namespaced, Detail;
    PodDisruptionBudget in "policy/v1" as "poddisruptionbudgets": Namespaced, Detail;
    KubeSchedulerConfiguration in "kubescheduler.config.k8s.io/v1" as "configurations": Cluster, Sometimes;
    ClusterFacts in "berth.dev/v1alpha1" as "clusterfacts": Cluster, Sometimes;
    Catalog in "berth.dev/v1alpha1" as "catalogs": Cluster, Sometimes;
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

    pub const DEVICES: [Self; 5] = [
        Self::DeviceClass,
        Self::ResourceSlice,
        Self::ResourceClaim,
        Self::ResourceClaimTemplate,
        Self::DeviceTaintRule,
    ];

    /// The kinds that the API server holds. Berth is told the others.
    pub fn served() -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|kind| !matches!(kind, Self::ClusterFacts | Self::Catalog | Self::KubeSchedulerConfiguration))
    }

    /// Which objects a snapshot holds, if not all.
    pub fn only(self) -> Option<Only<'static>> {
        match self {
            Self::ConfigMap => Some(Only::Labelled(Self::TEMPLATE_LABEL)),
            Self::AutoscalerStatus => Some(Only::Named("cluster-autoscaler-status")),
            Self::TrainJobDefinition => Some(Only::Named(TrainJobDefinition::NAME)),
            Self::ServingConfig => Some(Only::Named(ServingConfig::NAME)),
            Self::KnativeFeatures => Some(Only::Named(KnativeFeatures::NAME)),
            Self::KueueConfig => Some(Only::Named(KueueConfig::NAME)),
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
        Document { api_version: &self.kind().resource().api_version, object: self }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.resource().kind)
    }
}
