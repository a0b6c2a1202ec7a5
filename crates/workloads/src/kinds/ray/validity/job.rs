//! A RayJob's own fields.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::{Objections, autoscales, has_entries, has_text, is_negative};
use crate::{
    json::items,
    kinds::ray::groups::CLUSTER_LABEL,
    reading::{bounds, documents::yaml_options},
};

/// Each deletes more than the one before.
const POLICIES: [&str; 3] = ["DeleteWorkers", "DeleteCluster", "DeleteSelf"];

impl Objections {
    pub(super) fn check_job(&mut self, spec: &Value) {
        let (selects, shuts_down) = (has_entries(&spec["clusterSelector"]), spec["shutdownAfterJobFinishes"] == true);
        let (is_suspended, has_sidecar) = (spec["suspend"] == true, spec["submissionMode"] == "SidecarMode");
        let is_positive = |field: &str| spec[field].as_i64() > Some(0);
        let restarts = &spec["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]["restartPolicy"];
        let faults = [
            (!selects && !spec["rayClusterSpec"].is_object(), "it needs a rayClusterSpec or a clusterSelector"),
            (is_suspended && !shuts_down, "suspend needs shutdownAfterJobFinishes"),
            (
                is_positive("ttlSecondsAfterFinished") && !shuts_down,
                "ttlSecondsAfterFinished needs shutdownAfterJobFinishes",
            ),
            (is_suspended && selects, "suspend does not go with a clusterSelector"),
            (
                selects && !has_text(&spec["clusterSelector"][CLUSTER_LABEL]),
                "its clusterSelector must name a cluster under ray.io/cluster",
            ),
            (selects && is_positive("backoffLimit"), "backoffLimit does not go with a clusterSelector"),
            (
                spec["submissionMode"] == "InteractiveMode" && is_positive("backoffLimit"),
                "backoffLimit does not go with InteractiveMode",
            ),
            (has_sidecar && selects, "SidecarMode does not go with a clusterSelector"),
            (has_sidecar && spec["submitterPodTemplate"].is_object(), "SidecarMode takes no submitterPodTemplate"),
            (has_sidecar && spec["submitterConfig"].is_object(), "SidecarMode takes no submitterConfig"),
            (
                has_sidecar && has_text(restarts) && restarts != "Never",
                "in SidecarMode the head needs restartPolicy: Never",
            ),
            (!spec["runtimeEnvYAML"].as_str().is_none_or(is_mapping), "runtimeEnvYAML is not a mapping in YAML"),
        ];
        faults.into_iter().for_each(|(is_wrong, cause)| self.when(is_wrong, cause));
        for field in ["ttlSecondsAfterFinished", "backoffLimit"] {
            self.when(is_negative(&spec[field]), format_args!("{field} may not be negative"));
        }
        for field in ["activeDeadlineSeconds", "preRunningDeadlineSeconds"] {
            self.when(spec[field].is_number() && !is_positive(field), format_args!("{field} must be above 0"));
        }
        if spec["deletionStrategy"].is_object() {
            self.check_deletion(spec, selects, shuts_down);
        }
    }

    fn check_deletion(&mut self, spec: &Value, selects: bool, shuts_down: bool) {
        let strategy = &spec["deletionStrategy"];
        let (rules, ends) = (items(&strategy["deletionRules"]), [&strategy["onSuccess"], &strategy["onFailure"]]);
        let uses = |policy: &str| rules.iter().chain(ends).any(|one| one["policy"] == policy);
        let faults = [
            (!rules.is_empty() && shuts_down, "deletionRules do not go with shutdownAfterJobFinishes"),
            (
                !rules.is_empty() && ends.iter().any(|end| end.is_object()),
                "deletionRules do not go with onSuccess or onFailure",
            ),
            (
                rules.is_empty() && !ends.iter().all(|end| end["policy"].is_string()),
                "deletionStrategy needs deletionRules, or a policy for both onSuccess and onFailure",
            ),
            (
                selects && (uses("DeleteCluster") || uses("DeleteWorkers")),
                "its deletionStrategy may not delete from a clusterSelector's cluster",
            ),
            (
                autoscales(&spec["rayClusterSpec"]) && uses("DeleteWorkers"),
                "DeleteWorkers does not go with the autoscaler",
            ),
            (shuts_down && uses("DeleteNone"), "DeleteNone does not go with shutdownAfterJobFinishes"),
        ];
        faults.into_iter().for_each(|(is_wrong, cause)| self.when(is_wrong, cause));

        let statuses = |rule| -> [Option<&str>; 2] {
            ["jobStatus", "jobDeploymentStatus"].map(|field| condition(rule)[field].as_str())
        };
        let ttl = |rule| condition(rule)["ttlSeconds"].as_i64().unwrap_or(0);
        for (status, rules) in
            rules.iter().into_group_map_by(|rule| statuses(rule)).into_iter().sorted_by_key(|(status, _)| *status)
        {
            let ttls = POLICIES
                .iter()
                .filter_map(|policy| rules.iter().find(|rule| rule["policy"] == *policy))
                .map(|rule| ttl(rule));
            let faults = [
                (
                    status[0].is_some() == status[1].is_some(),
                    "each of deletionRules needs either a jobStatus or a jobDeploymentStatus",
                ),
                (rules.iter().any(|rule| ttl(rule) < 0), "ttlSeconds in deletionRules may not be negative"),
                (
                    !rules.iter().map(|rule| rule["policy"].as_str()).all_unique(),
                    "two deletionRules have the same policy and status",
                ),
                (
                    !ttls.is_sorted(),
                    "ttlSeconds in deletionRules must not fall from DeleteWorkers to DeleteCluster to DeleteSelf",
                ),
            ];
            faults.into_iter().for_each(|(is_wrong, cause)| self.when(is_wrong, cause));
        }
    }
}

fn condition(rule: &Value) -> &Value {
    &rule["condition"]
}

fn is_mapping(text: &str) -> bool {
    serde_saphyr::from_str_with_options::<Option<Map<String, Value>>>(text, yaml_options(bounds::yaml_budget())).is_ok()
}
