use berth_model::StringMap;
use serde::{Deserialize, Deserializer};

use crate::api_structs;

/// Other annotations are dropped: some hold a whole manifest, with its environment values.
const ANNOTATION_PREFIXES: [&str; 6] = [
    "berth.dev/",
    "controller.devfile.io/",
    "pv.kubernetes.io/bind-completed",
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
        pub labels: StringMap,
        #[serde(deserialize_with = "known_annotations")]
        pub annotations: StringMap,
        pub owner_references: Vec<Owner>,
        pub deletion_timestamp: Option<String>,
    }

    #[derive(Hash)]
    pub struct Owner {
        pub kind: String,
        pub name: String,
        pub uid: String,
        pub controller: bool,
    }
}

impl Meta {
    pub fn controller(&self) -> Option<&Owner> {
        self.owner_references.iter().find(|owner| owner.controller)
    }
}

fn known_annotations<'de, D: Deserializer<'de>>(deserializer: D) -> Result<StringMap, D::Error> {
    let mut annotations = StringMap::deserialize(deserializer)?;
    annotations.retain(|key, _| ANNOTATION_PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
    Ok(annotations)
}
