//! KServe's runtimes and settings, from which an InferenceService gets its pods.

use berth_model::StringMap;

use crate::{Meta, PodSpec, api_structs};

api_structs! {
    pub struct ClusterServingRuntime {
        pub metadata: Meta,
        pub spec: RuntimeSpec,
    }

    pub struct ServingRuntime {
        pub metadata: Meta,
        pub spec: RuntimeSpec,
    }

    pub struct RuntimeSpec {
        pub supported_model_formats: Vec<Format>,
        pub protocol_versions: Vec<String>,
        pub disabled: bool,
        pub multi_model: bool,
        pub labels: StringMap,
        pub annotations: RuntimeAnnotations,
        pub worker_spec: Option<WorkerSpec>,
        #[serde(flatten)]
        pub pod: PodSpec,
    }

    pub struct RuntimeAnnotations {
        #[serde(rename = "multinode/executor-backend")]
        pub executor_backend: String,
    }

    pub struct Format {
        pub name: String,
        pub version: Option<String>,
        pub auto_select: bool,
        pub priority: Option<i32>,
    }

    pub struct WorkerSpec {
        pub tensor_parallel_size: Option<u32>,
        pub pipeline_parallel_size: Option<u32>,
        #[serde(flatten)]
        pub pod: PodSpec,
    }

    /// The ConfigMap `inferenceservice-config`.
    pub struct ServingConfig {
        pub metadata: Meta,
        pub data: ServingData,
    }

    /// Each is JSON.
    pub struct ServingData {
        pub deploy: String,
        pub inference_service: String,
    }

    /// The ConfigMap `config-features`.
    pub struct KnativeFeatures {
        pub metadata: Meta,
        pub data: PodSpecFeatures,
    }

    /// Knative refuses each of these fields unless its flag is `enabled` or `allowed`.
    pub struct PodSpecFeatures {
        #[serde(rename = "kubernetes.podspec-nodeselector")]
        pub node_selector: String,
        #[serde(rename = "kubernetes.podspec-tolerations")]
        pub tolerations: String,
        #[serde(rename = "kubernetes.podspec-affinity")]
        pub affinity: String,
        #[serde(rename = "kubernetes.podspec-priorityclassname")]
        pub priority_class_name: String,
        #[serde(rename = "kubernetes.podspec-runtimeclassname")]
        pub runtime_class_name: String,
    }
}

impl ServingConfig {
    pub const NAME: &str = "inferenceservice-config";
}

impl KnativeFeatures {
    pub const NAME: &str = "config-features";
}
