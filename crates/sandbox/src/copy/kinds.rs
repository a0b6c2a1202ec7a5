//! The kinds that are copied.

use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, GroupVersionKind},
};
use serde_json::Value;

const STORAGE: &str = "storage.k8s.io";
const DEVICES: &str = "resource.k8s.io";
pub const NODE_POOL: Kind = Kind::cluster("karpenter.sh", "NodePool");
pub const POD: Kind = Kind::namespaced("Pod");
pub const NAMESPACE: Kind = Kind::cluster("", "Namespace");
pub const CLAIM: Kind = Kind::namespaced("PersistentVolumeClaim");

/// In the order of writing: an object comes after those whose UID it may name.
pub const KINDS: [Kind; 21] = [
    NAMESPACE,
    Kind::cluster("scheduling.k8s.io", "PriorityClass"),
    Kind::cluster("node.k8s.io", "RuntimeClass"),
    Kind::cluster(STORAGE, "StorageClass"),
    Kind::cluster("", "Node"),
    Kind::cluster(STORAGE, "CSINode"),
    NODE_POOL,
    Kind::cluster(DEVICES, "DeviceClass"),
    Kind::cluster(DEVICES, "ResourceSlice"),
    Kind { group: DEVICES, ..Kind::namespaced("ResourceClaimTemplate") },
    POD,
    Kind { group: DEVICES, ..Kind::namespaced("ResourceClaim") },
    Kind::namespaced("ConfigMap"),
    CLAIM,
    Kind::cluster("", "PersistentVolume"),
    Kind::cluster(STORAGE, "VolumeAttachment"),
    Kind::namespaced("LimitRange"),
    Kind::namespaced("ResourceQuota"),
    Kind { version: "v1alpha1", ..Kind::cluster("berth.dev", "DeclaredPool") },
    Kind { version: "v1alpha1", ..Kind::cluster("berth.dev", "WorkloadKind") },
    Kind { version: "v1alpha1", ..Kind::cluster("berth.dev", "PriceList") },
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    group: &'static str,
    version: &'static str,
    pub name: &'static str,
    is_namespaced: bool,
}

impl Kind {
    const fn cluster(group: &'static str, name: &'static str) -> Self {
        Self { group, version: "v1", name, is_namespaced: false }
    }

    const fn namespaced(name: &'static str) -> Self {
        Self { group: "", version: "v1", name, is_namespaced: true }
    }

    /// Of an object, or of an owner reference. Another group may have a kind of the same name.
    pub fn of(object: &Value) -> Option<Self> {
        let group = object["apiVersion"].as_str().map(|version| version.split_once('/').map_or("", |(group, _)| group));
        KINDS.into_iter().find(|kind| object["kind"] == kind.name && group.is_none_or(|group| group == kind.group))
    }

    pub fn namespace(self, object: &Value) -> Option<&str> {
        let named = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty());
        self.is_namespaced.then(|| named.unwrap_or("default"))
    }

    /// Like `Pod team-a/web`, or `Node gpu-1`.
    pub fn describe(self, namespace: Option<&str>, name: &str) -> String {
        match namespace.filter(|_| self.is_namespaced) {
            Some(namespace) => format!("{} {namespace}/{name}", self.name),
            None => format!("{} {name}", self.name),
        }
    }

    pub fn resource(self) -> ApiResource {
        ApiResource::from_gvk(&GroupVersionKind::gvk(self.group, self.version, self.name))
    }

    pub fn api(self, client: Client, namespace: Option<&str>) -> Api<DynamicObject> {
        match namespace {
            Some(namespace) => Api::namespaced_with(client, namespace, &self.resource()),
            None => Api::all_with(client, &self.resource()),
        }
    }
}
