use berth_model::{StringMap, quantity::Quantity};
use berth_workloads::json::{items, omit_empty, text};
use serde_json::{Value, json};

use crate::{
    MANAGED_BY,
    proto::{messages, proto_enums},
    size::canonical,
};

proto_enums! {
    enum VolumeType {
        Claim = "PERSISTENT_VOLUME_CLAIM", HostPath = "HOST_PATH", Ephemeral = "EPHEMERAL",
        ConfigMap = "CONFIGMAP", Secret = "SECRET", EmptyDir = "EMPTY_DIR"
    }
    enum HostPathType { Directory = "DIRECTORY", File = "FILE" }
    enum Propagation { None = "NONE", HostToContainer = "HOSTTOCONTAINER", Bidirectional = "BIDIRECTIONAL" }
    enum AccessMode { ReadWriteOnce = "RWO", ReadOnlyMany = "ROX", ReadWriteMany = "RWX" }
}

messages! {
    pub struct Volume {
        #[serde(alias = "mount_path")]
        mount_path: String,
        #[serde(alias = "volume_type")]
        volume_type: VolumeType,
        name: String,
        source: String,
        #[serde(alias = "read_only")]
        read_only: bool,
        #[serde(alias = "host_path_type")]
        host_path_type: HostPathType,
        #[serde(alias = "mount_propagation_mode")]
        mount_propagation_mode: Propagation,
        storage_class_name: String,
        access_mode: AccessMode,
        storage: String,
        #[schema(inline)]
        items: StringMap,
    }
}

/// The variants above are named as Kubernetes spells these values.
fn spelling(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}")
}

fn spelt<T: std::fmt::Debug + Copy + Default>(all: &[T], value: &Value) -> T {
    all.iter().copied().find(|variant| *value == spelling(variant)).unwrap_or_default()
}

impl VolumeType {
    fn field(self) -> &'static str {
        match self {
            Self::Claim => "persistentVolumeClaim",
            Self::HostPath => "hostPath",
            Self::Ephemeral => "ephemeral",
            Self::ConfigMap => "configMap",
            Self::Secret => "secret",
            Self::EmptyDir => "emptyDir",
        }
    }
}

impl Volume {
    pub fn check(&self) -> Result<(), String> {
        match self.volume_type {
            VolumeType::EmptyDir if self.storage.is_empty() => Ok(()),
            VolumeType::EmptyDir | VolumeType::Ephemeral => {
                self.storage.parse::<Quantity>().map(drop).map_err(|error| format!("storage: {error}"))
            }
            _ => Ok(()),
        }
    }

    pub fn mount(&self) -> Value {
        let propagation = Some(self.mount_propagation_mode).filter(|mode| *mode != Propagation::None).map(spelling);
        omit_empty(json!({
            "name": self.name,
            "mountPath": self.mount_path,
            "readOnly": self.read_only,
            "mountPropagation": propagation,
        }))
    }

    /// As an entry of a pod's `volumes`.
    pub fn entry(&self) -> Value {
        let items: Value = self.items.iter().map(|(key, path)| json!({ "key": key, "path": path })).collect();
        let source = match self.volume_type {
            VolumeType::Claim => json!({ "claimName": self.source, "readOnly": self.read_only }),
            VolumeType::HostPath => json!({ "path": self.source, "type": spelling(self.host_path_type) }),
            VolumeType::ConfigMap => json!({ "name": self.source, "items": items }),
            VolumeType::Secret => json!({ "secretName": self.source, "items": items }),
            VolumeType::EmptyDir => json!({ "sizeLimit": canonical(&self.storage) }),
            VolumeType::Ephemeral => json!({ "volumeClaimTemplate": {
                "metadata": { "labels": { MANAGED_BY.0: MANAGED_BY.1 } },
                "spec": omit_empty(json!({
                    "accessModes": [spelling(self.access_mode)],
                    "resources": { "requests": { "storage": canonical(&self.storage) } },
                    "storageClassName": self.storage_class_name,
                })),
            }}),
        };
        json!({ "name": self.name, self.volume_type.field(): omit_empty(source) })
    }

    pub fn read_mount(mount: &Value) -> Self {
        Self {
            name: text(&mount["name"]),
            mount_path: text(&mount["mountPath"]),
            read_only: mount["readOnly"] == true,
            mount_propagation_mode: spelt(Propagation::ALL, &mount["mountPropagation"]),
            ..Self::default()
        }
    }

    /// The volumes of a pod's spec that this API can express.
    pub fn read_all(pod: &Value) -> Vec<Self> {
        let mounts = || items(&pod["containers"]).iter().flat_map(|container| items(&container["volumeMounts"]));
        let read = |entry: &Value| {
            Self::read(entry, mounts().find(|mount| mount["name"] == entry["name"]).unwrap_or(&Value::Null))
        };
        items(&pod["volumes"]).iter().filter_map(read).collect()
    }

    fn read(entry: &Value, mount: &Value) -> Option<Self> {
        let (volume_type, found) = VolumeType::ALL.iter().find_map(|kind| Some((*kind, entry.get(kind.field())?)))?;
        let claim = &found["volumeClaimTemplate"]["spec"];
        let first_text =
            |values: &[&Value]| values.iter().find_map(|value| value.as_str()).unwrap_or_default().to_owned();
        Some(Self {
            name: text(&entry["name"]),
            volume_type,
            source: first_text(&[&found["claimName"], &found["path"], &found["name"], &found["secretName"]]),
            read_only: mount["readOnly"] == true || found["readOnly"] == true,
            host_path_type: spelt(HostPathType::ALL, &found["type"]),
            storage_class_name: text(&claim["storageClassName"]),
            access_mode: spelt(AccessMode::ALL, &claim["accessModes"][0]),
            storage: first_text(&[&found["sizeLimit"], &claim["resources"]["requests"]["storage"]]),
            items: items(&found["items"]).iter().map(|item| (text(&item["key"]), text(&item["path"]))).collect(),
            ..Self::read_mount(mount)
        })
    }
}
