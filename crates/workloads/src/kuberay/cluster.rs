use berth_model::{StringMap, forms::RayCluster, names, problem::FieldErrors};
use berth_placement::api_structs;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    MANAGED_BY,
    autoscaler::AutoscalerOptions,
    check_namespace,
    environment::Environment,
    group::{Group, Role, Shared},
    proto::{lenient, proto_enums},
};
use crate::json::{items, omit_empty, text};

proto_enums! {
    enum Stage { Dev = "DEV", Testing = "TESTING", Staging = "STAGING", Production = "PRODUCTION" }
}

api_structs! {
    pub struct Cluster {
        name: String,
        namespace: String,
        user: String,
        version: String,
        environment: Stage,
        #[serde(alias = "cluster_spec")]
        cluster_spec: ClusterSpec,
        annotations: StringMap,
        envs: Option<Environment>,
        #[serde(skip_deserializing)]
        created_at: String,
        #[serde(skip_deserializing)]
        cluster_state: String,
        #[serde(skip_deserializing)]
        service_endpoint: StringMap,
    }

    struct ClusterSpec {
        #[serde(alias = "head_group_spec")]
        head_group_spec: Group,
        #[serde(alias = "worker_group_spec")]
        worker_group_spec: Vec<Group>,
        enable_in_tree_autoscaling: bool,
        autoscaler_options: Option<AutoscalerOptions>,
        head_service_annotations: StringMap,
    }
}

impl Cluster {
    /// The RayCluster for a request to `namespace`, before Berth's layers.
    pub fn manifest(&self, namespace: &str, now: Timestamp) -> Result<Value, FieldErrors> {
        let mut errors = FieldErrors::default();
        errors.note("name", names::service_name(&self.name, RayCluster::LONGEST_NAME));
        errors.note("namespace", check_namespace(&self.namespace, namespace));
        if self.user.is_empty() {
            errors.add("user", "This is required.");
        }
        errors.note("user", names::label_value(&self.user));
        errors.note("version", names::label_value(&self.version));
        self.cluster_spec.check(&mut errors);

        let mut annotations = self.annotations.clone();
        let stamp = now.strftime("%Y-%m-%d %H:%M:%S%.f +0000 UTC").to_string();
        annotations.insert("ray.io/creation-timestamp".to_owned(), stamp);
        let serves = annotations.get("ray.io/enable-serve-service").is_some_and(|enabled| enabled == "true");
        errors.into_result(json!({
            "apiVersion": "ray.io/v1",
            "kind": "RayCluster",
            "metadata": {
                "name": self.name,
                "labels": {
                    MANAGED_BY.0: MANAGED_BY.1,
                    "app.kubernetes.io/name": "kuberay",
                    "ray.io/cluster-name": self.name,
                    "ray.io/environment": Stage::NAMES[self.environment as usize],
                    "ray.io/user": self.user,
                    "ray.io/version": self.version,
                },
                "annotations": annotations,
            },
            "spec": self.cluster_spec.spec(&Shared { version: &self.version, envs: self.envs.as_ref(), serves }),
        }))
    }

    /// The message for a stored RayCluster.
    pub fn read(object: &Value) -> Self {
        let metadata = &object["metadata"];
        Self {
            name: text(&metadata["name"]),
            namespace: text(&metadata["namespace"]),
            user: text(&metadata["labels"]["ray.io/user"]),
            version: text(&metadata["labels"]["ray.io/version"]),
            environment: lenient(&metadata["labels"]["ray.io/environment"]),
            cluster_spec: ClusterSpec::read(&object["spec"]),
            annotations: lenient(&metadata["annotations"]),
            envs: None,
            created_at: text(&metadata["creationTimestamp"]),
            cluster_state: text(&object["status"]["state"]),
            service_endpoint: lenient(&object["status"]["endpoints"]),
        }
    }
}

impl ClusterSpec {
    fn check(&self, errors: &mut FieldErrors) {
        self.head_group_spec.check(Role::Head, "clusterSpec.headGroupSpec", errors);
        for (index, group) in self.worker_group_spec.iter().enumerate() {
            group.check(Role::Worker, &format!("clusterSpec.workerGroupSpec[{index}]"), errors);
        }
        if let Some(options) = self.active_autoscaler() {
            options.check("clusterSpec.autoscalerOptions", errors);
        }
    }

    fn active_autoscaler(&self) -> Option<&AutoscalerOptions> {
        self.autoscaler_options.as_ref().filter(|_| self.enable_in_tree_autoscaling)
    }

    fn spec(&self, shared: &Shared) -> Value {
        omit_empty(json!({
            "rayVersion": shared.version,
            "enableInTreeAutoscaling": self.enable_in_tree_autoscaling,
            "autoscalerOptions": self.active_autoscaler().map(AutoscalerOptions::spec),
            "headServiceAnnotations": self.head_service_annotations,
            "headGroupSpec": self.head_group_spec.spec(Role::Head, shared),
            "workerGroupSpecs": self.worker_group_spec.iter().map(|group| group.spec(Role::Worker, shared)).collect::<Value>(),
        }))
    }

    fn read(spec: &Value) -> Self {
        let autoscales = spec["enableInTreeAutoscaling"] == true;
        Self {
            head_group_spec: Group::read(Role::Head, &spec["headGroupSpec"]),
            worker_group_spec: items(&spec["workerGroupSpecs"])
                .iter()
                .map(|group| Group::read(Role::Worker, group))
                .collect(),
            enable_in_tree_autoscaling: autoscales,
            autoscaler_options: spec.get("autoscalerOptions").filter(|_| autoscales).map(AutoscalerOptions::read),
            head_service_annotations: lenient(&spec["headServiceAnnotations"]),
        }
    }
}
