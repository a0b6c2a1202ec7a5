use berth_model::StringMap;
use jiff::Timestamp;
use serde::{Deserialize, Deserializer};

use crate::{api_structs, qualified};

/// Other annotations are dropped: some hold a whole manifest, with its environment values.
const ANNOTATION_PREFIXES: [&str; 12] = [
    "berth.dev/",
    "cluster-autoscaler.kubernetes.io/safe-to-evict",
    "controller.devfile.io/",
    "karpenter.sh/do-not-",
    "kueue.x-k8s.io/admission-gated-by",
    "kueue.x-k8s.io/podset-",
    "pv.kubernetes.io/bind-completed",
    "scheduler.alpha.kubernetes.io/node-selector",
    "storageclass.beta.kubernetes.io/is-default-class",
    "storageclass.kubernetes.io/is-default-class",
    "volume.beta.kubernetes.io/storage-class",
    "volume.kubernetes.io/selected-node",
];

api_structs! {
    #[derive(Hash)]
    pub struct Meta {
        pub name: String,
        pub generate_name: String,
        pub namespace: String,
        pub uid: String,
        pub labels: StringMap,
        #[serde(deserialize_with = "known_annotations")]
        pub annotations: StringMap,
        pub owner_references: Vec<Owner>,
        pub creation_timestamp: Option<String>,
        pub deletion_timestamp: Option<String>,
    }

    #[derive(Hash)]
    #[serde(from = "Reference")]
    pub struct Owner {
        /// It is [`qualified`].
        pub kind: String,
        pub name: String,
        pub uid: String,
        pub controller: bool,
    }

    struct Reference {
        api_version: String,
        kind: String,
        name: String,
        uid: String,
        controller: bool,
    }
}

impl From<Reference> for Owner {
    fn from(Reference { api_version, kind, name, uid, controller }: Reference) -> Self {
        Self { kind: qualified(&kind, &api_version).into_owned(), name, uid, controller }
    }
}

impl Owner {
    /// Whether it names this object, and not an earlier one of the same name. What is not stored yet has no uid.
    pub fn is(&self, kind: &str, name: &str, uid: &str) -> bool {
        self.kind == kind && self.name == name && (self.uid == uid || self.uid.is_empty() || uid.is_empty())
    }
}

impl Meta {
    pub fn created(&self) -> Option<Timestamp> {
        self.creation_timestamp.as_ref()?.parse().ok()
    }

    /// Whether it comes from an API server. That keeps no field whose feature gate is off.
    pub fn is_stored(&self) -> bool {
        !self.uid.is_empty()
    }

    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }
}

fn known_annotations<'de, D: Deserializer<'de>>(deserializer: D) -> Result<StringMap, D::Error> {
    // A map that `retain` has emptied would keep half a kilobyte.
    let annotations = StringMap::deserialize(deserializer)?.into_iter();
    Ok(annotations.filter(|(key, _)| ANNOTATION_PREFIXES.iter().any(|prefix| key.starts_with(prefix))).collect())
}
