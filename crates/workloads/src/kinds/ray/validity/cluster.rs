//! A cluster's groups, its autoscaler and its fault tolerance.

use berth_model::{forecast::Code, names};
use serde_json::Value;

use super::{Objections, autoscales, groups, has_entries, has_text, is_at_least, is_negative, ray_container, variable};

const V2_VARIABLE: &str = "RAY_enable_autoscaler_v2";

impl Objections {
    pub(super) fn check_cluster(&mut self, spec: &Value, annotations: &Value) {
        let (options, v2_variable) =
            (&spec["autoscalerOptions"], variable(ray_container(&spec["headGroupSpec"]), V2_VARIABLE));
        let asks_for_v2 = v2_variable.is_some_and(|variable| variable["value"] == "1" || variable["value"] == "true");
        let has_v2 = options["version"] == "v2" || asks_for_v2;
        for (name, group) in groups(spec) {
            self.check_group(&name, group);
            let (restarts, has_priority) =
                (&group["template"]["spec"]["restartPolicy"], group["priority"].as_i64().is_some_and(|own| own != 0));
            let faults = [
                (autoscales(spec) && group["suspend"] == true, "cannot be suspended beside the autoscaler"),
                (
                    autoscales(spec) && options["version"] == "v2" && has_text(restarts) && restarts != "Never",
                    "needs restartPolicy: Never with version 2 of the autoscaler",
                ),
                (
                    !has_v2 && group["idleTimeoutSeconds"].is_number(),
                    "has idleTimeoutSeconds, which needs autoscalerOptions.version: v2",
                ),
                (has_priority && !has_v2, "has a priority, which needs autoscalerOptions.version: v2"),
                (
                    has_priority && !is_at_least(spec, [2, 56]),
                    "has a priority, which needs a rayVersion of 2.56.0 or later",
                ),
            ];
            faults.into_iter().for_each(|(is_wrong, fault)| self.when(is_wrong, format_args!("{name} {fault}")));
        }
        self.when(asks_for_v2 && !autoscales(spec), format_args!("{V2_VARIABLE} needs enableInTreeAutoscaling"));
        self.when(
            autoscales(spec) && options["version"].is_string() && v2_variable.is_some(),
            format_args!("autoscalerOptions.version does not go with {V2_VARIABLE}"),
        );
        self.when(
            is_negative(&options["idleTimeoutSeconds"]),
            "autoscalerOptions.idleTimeoutSeconds may not be negative",
        );
        self.refuse_variables("the autoscaler", options, &["KUBERAY_GEN_AUTOSCALER_START_CMD"]);
        self.check_fault_tolerance(spec, annotations);
        self.check_options(spec);
        let gated = [
            (spec["historyServerOptions"].is_object(), "RayClusterHistoryServer"),
            (spec["networkPolicy"].is_object(), "RayClusterNetworkPolicy"),
            (spec["tlsOptions"].is_object(), "RayClusterMTLS"),
            (spec["gcsFaultToleranceOptions"]["backend"] == "rocksdb", "GCSFaultToleranceEmbeddedStorage"),
        ];
        self.0.extend(gated.into_iter().filter(|(is_used, _)| *is_used).map(|(_, gate)| {
            Code::FeatureGate
                .says(format!("KubeRay makes its pods only with the feature gate {gate}, which is off by default."))
        }));
    }

    fn check_group(&mut self, name: &str, group: &Value) {
        let (params, bounds) =
            (&group["rayStartParams"], group["minReplicas"].as_u64().zip(group["maxReplicas"].as_u64()));
        let sizes_twice = ["num-cpus", "num-gpus", "memory", "resources"].iter().any(|param| has_text(&params[param]));
        let mut labels = group["labels"].as_object().into_iter().flatten();
        let is_label = |key, value: &Value| {
            names::label_key(key).and(names::label_value(value.as_str().unwrap_or_default())).is_ok()
        };
        let faults = [
            (bounds.is_some_and(|(least, most)| least > most), "has minReplicas above maxReplicas"),
            (
                sizes_twice && has_entries(&group["resources"]),
                "sets resources both in rayStartParams and in its field resources",
            ),
            (!params["labels"].is_null(), "has labels in rayStartParams, which belong in its field labels"),
            (!labels.all(|(key, value)| is_label(key, value)), "has labels that Kubernetes would not take"),
            (is_negative(&group["minReplicas"]), "has a negative minReplicas"),
            (is_negative(&group["idleTimeoutSeconds"]), "has a negative idleTimeoutSeconds"),
        ];
        faults.into_iter().for_each(|(is_wrong, fault)| self.when(is_wrong, format_args!("{name} {fault}")));
    }

    fn check_fault_tolerance(&mut self, spec: &Value, annotations: &Value) {
        let (options, group) = (&spec["gcsFaultToleranceOptions"], &spec["headGroupSpec"]);
        let (head, params, switch) =
            (ray_container(group), &group["rayStartParams"], &annotations["ray.io/ft-enabled"]);
        let has = |name| variable(head, name).is_some();
        self.when(
            has_text(&params["redis-username"]) || has("REDIS_USERNAME"),
            "Redis's user belongs in gcsFaultToleranceOptions.redisUsername, and not in redis-username or REDIS_USERNAME",
        );
        if !options.is_object() {
            let is_on = switch.as_str().is_some_and(|text| text.eq_ignore_ascii_case("true"));
            return self.when(has("RAY_REDIS_ADDRESS") && !is_on, "RAY_REDIS_ADDRESS needs gcsFaultToleranceOptions");
        }
        let doubles = [
            (has_text(switch), "the annotation ray.io/ft-enabled"),
            (
                has_text(&annotations["ray.io/external-storage-namespace"]),
                "the annotation ray.io/external-storage-namespace",
            ),
            (has_text(&params["redis-password"]), "redis-password in rayStartParams"),
            (has("REDIS_PASSWORD"), "REDIS_PASSWORD"),
            (has("RAY_REDIS_ADDRESS"), "RAY_REDIS_ADDRESS"),
        ];
        doubles.into_iter().for_each(|(is_set, what)| {
            self.when(is_set, format_args!("gcsFaultToleranceOptions does not go with {what}"))
        });
        let storage = &options["storage"];
        if options["backend"] != "rocksdb" {
            return self.when(storage.is_object(), "gcsFaultToleranceOptions.storage is only for the backend rocksdb");
        }
        for field in ["redisAddress", "redisUsername", "redisPassword", "externalStorageNamespace"] {
            self.when(
                has_text(&options[field]) || options[field].is_object(),
                format_args!("the backend rocksdb takes no {field}"),
            );
        }
        let is_sized = !storage["size"].is_null()
            || storage["storageClassName"].is_string()
            || has_entries(&storage["accessModes"]);
        self.when(
            has_text(&storage["claimName"]) && is_sized,
            "storage.claimName does not go with a size, a class or access modes",
        );
        self.refuse_variables("the head", head, &["RAY_gcs_storage", "RAY_gcs_storage_path"]);
        self.refuse_mount("the head", &head["volumeMounts"], "gcs-storage", "/data/gcs");
        self.refuse_mount("the head", &group["template"]["spec"]["volumes"], "gcs-storage", "/data/gcs");
    }
}
