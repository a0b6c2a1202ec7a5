//! Kueue's own configuration, as far as it decides what is admitted.

use berth_model::resources::Resources;
use serde::{Deserialize, Deserializer, Serializer};

use crate::{LabelSelector, Meta, api_structs};

api_structs! {
    /// The ConfigMap that holds it.
    pub struct KueueConfig {
        pub metadata: Meta,
        pub data: ConfigData,
    }

    pub struct ConfigData {
        #[serde(rename = "controller_manager_config.yaml", deserialize_with = "from_yaml", serialize_with = "to_yaml")]
        pub configuration: Option<Configuration>,
    }

    pub struct Configuration {
        pub manage_jobs_without_queue_name: bool,
        pub managed_jobs_namespace_selector: Option<LabelSelector>,
        pub integrations: Integrations,
        pub fair_sharing: Option<FairSharing>,
        pub resources: Counting,
    }

    pub struct Integrations {
        pub frameworks: Vec<String>,
        /// Each as `Kind.version.group`.
        pub external_frameworks: Vec<String>,
    }

    pub struct FairSharing {
        /// Only in `v1beta1`.
        pub enable: Option<bool>,
        pub preemption_strategies: Vec<String>,
    }

    pub struct Counting {
        pub quota_check_strategy: String,
        pub exclude_resource_prefixes: Vec<String>,
        pub transformations: Vec<Transformation>,
        pub device_class_mappings: Vec<DeviceMapping>,
    }

    pub struct Transformation {
        pub input: String,
        pub strategy: String,
        pub multiply_by: String,
        pub outputs: Resources,
    }

    pub struct DeviceMapping {
        pub name: String,
        pub device_class_names: Vec<String>,
        /// With any, devices are counted by their size.
        pub sources: Vec<DeviceSource>,
    }

    pub struct DeviceSource {}
}

impl KueueConfig {
    pub const NAME: &str = "kueue-manager-config";
    /// Anyone may make a ConfigMap of that name elsewhere.
    pub const NAMESPACES: [&str; 2] = ["kueue-system", "openshift-kueue-operator"];
}

/// Kueue does not start with a file that cannot be read, so that is not the one in use.
fn from_yaml<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Configuration>, D::Error> {
    let value = serde_saphyr::from_str(&String::deserialize(deserializer)?).ok();
    Ok(value.and_then(|value| crate::read(value).ok()))
}

fn to_yaml<S: Serializer>(configuration: &Option<Configuration>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&serde_json::to_string(configuration).map_err(serde::ser::Error::custom)?)
}
