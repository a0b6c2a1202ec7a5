use berth_model::{
    StringMap,
    limits::{LARGEST_TEXT, beyond, mebibytes},
    problem::FieldErrors,
};
use berth_workloads::json::{items, omit_empty};
use serde_json::{Value, json};

use crate::{
    autoscaler::AutoscalerOptions,
    environment::Environment,
    group::{Group, Role, Shared},
    proto::{lenient, messages},
};

messages! {
    pub struct ClusterSpec {
        #[serde(alias = "head_group_spec")]
        head_group_spec: Group,
        #[serde(alias = "worker_group_spec")]
        worker_group_spec: Vec<Group>,
        enable_in_tree_autoscaling: bool,
        autoscaler_options: Option<AutoscalerOptions>,
        #[schema(inline)]
        head_service_annotations: StringMap,
    }
}

impl ClusterSpec {
    pub fn check(&self, errors: &mut FieldErrors) {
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

    /// Every group gets a copy of what is `shared`, so a small request could make a vast object.
    pub fn spec(&self, shared: &Shared, errors: &mut FieldErrors) -> Value {
        let copy = shared.version.len()
            + shared
                .envs
                .into_iter()
                .flat_map(Environment::entries)
                .map(|entry| entry.to_string().len())
                .sum::<usize>();
        if copy.saturating_mul(1 + self.worker_group_spec.len()) > LARGEST_TEXT {
            let limit = beyond(mebibytes(LARGEST_TEXT), "of text");
            errors.add("clusterSpec", format!("With envs and version in every group it has {limit}."));
            return Value::Null;
        }
        let mut spec = omit_empty(json!({
            "rayVersion": shared.version,
            "enableInTreeAutoscaling": self.enable_in_tree_autoscaling,
            "headServiceAnnotations": self.head_service_annotations,
            "headGroupSpec": self.head_group_spec.spec(Role::Head, shared),
            "workerGroupSpecs": self.worker_group_spec.iter()
                .map(|group| group.spec(Role::Worker, shared))
                .collect::<Value>(),
        }));
        if let Some(options) = self.active_autoscaler() {
            spec["autoscalerOptions"] = options.spec();
        }
        spec
    }

    pub fn read(spec: &Value) -> Self {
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
