//! Kubeflow Trainer's runtimes, from which a TrainJob gets its pods.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{Meta, api_structs};

/// These may hold secrets, and have no bearing on where a pod goes.
const PROGRAM: [&str; 8] =
    ["args", "command", "env", "envFrom", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe"];

api_structs! {
    pub struct ClusterTrainingRuntime {
        pub metadata: Meta,
        pub spec: RuntimeSpec,
    }

    pub struct TrainingRuntime {
        pub metadata: Meta,
        pub spec: RuntimeSpec,
    }

    pub struct RuntimeSpec {
        pub ml_policy: Option<MlPolicy>,
        /// A JobSet.
        #[serde(deserialize_with = "without_program")]
        pub template: Value,
    }

    pub struct MlPolicy {
        pub num_nodes: Option<u32>,
        pub mpi: Option<Mpi>,
    }

    pub struct Mpi {
        pub run_launcher_as_node: bool,
    }

    /// The CustomResourceDefinition. Trainer's releases serve one version, with different fields.
    pub struct TrainJobDefinition {
        pub metadata: Meta,
        spec: Definition,
    }

    struct Definition {
        versions: Vec<Version>,
    }

    struct Version {
        schema: Validation,
    }

    struct Validation {
        #[serde(rename = "openAPIV3Schema")]
        root: Root,
    }

    struct Root {
        properties: RootFields,
    }

    struct RootFields {
        spec: Fields,
    }

    struct Fields {
        properties: BTreeMap<String, Field>,
    }

    struct Field {}
}

impl TrainJobDefinition {
    pub const NAME: &str = "trainjobs.trainer.kubeflow.org";

    /// Whether a TrainJob's spec may have this field.
    pub fn has(&self, field: &str) -> bool {
        self.spec.versions.iter().any(|version| version.schema.root.properties.spec.properties.contains_key(field))
    }
}

fn without_program<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(fields) => fields.retain(|key, field| {
                match (key.as_str(), &mut *field) {
                    ("annotations", Value::Object(all)) => {
                        all.retain(|key, _| key.starts_with("berth.dev/") || key.contains("jobset.sigs.k8s.io/"))
                    }
                    ("labels" | "matchLabels" | "nodeSelector", _) => {}
                    _ => prune(field),
                }
                !PROGRAM.contains(&key.as_str())
            }),
            _ => {}
        }
    }
    let mut template = Value::deserialize(deserializer)?;
    prune(&mut template);
    Ok(template)
}
