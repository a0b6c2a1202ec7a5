//! What the API server stores and the KubeRay operator then makes no pods for.

use berth_model::{
    forecast::{Code, Finding},
    launch::RayCluster,
    names,
};
use serde_json::Value;

use super::groups::CLUSTER_LABEL;
use crate::json::items;

/// The operator adds six characters to name the cluster of a job or a service.
pub const LONGEST_OWNER_NAME: usize = RayCluster::LONGEST_NAME - 6;

/// `spec` is a JSON pointer to the cluster's spec.
pub(super) fn of_cluster(object: &Value, spec: &str, longest_name: usize) -> Vec<Finding> {
    let spec = object.pointer(spec).unwrap_or(&Value::Null);
    let name = object["metadata"]["name"].as_str().filter(|name| names::service_name(name, longest_name).is_err());
    let name = name.map(|_| {
        format!("its name must be a DNS label of at most {longest_name} characters that starts with a letter")
    });
    let groups = items(&spec["workerGroupSpecs"]).iter().filter_map(|group| {
        let bounds = group["minReplicas"].as_u64().zip(group["maxReplicas"].as_u64());
        let fault = if bounds.is_some_and(|(least, most)| least > most) {
            "has minReplicas above maxReplicas"
        } else if group["suspend"] == true && spec["enableInTreeAutoscaling"] == true {
            "cannot be suspended beside the autoscaler"
        } else {
            return None;
        };
        Some(format!("the group {} {fault}", group["groupName"]))
    });
    name.into_iter().chain(groups).map(|cause| warning(&cause)).collect()
}

pub(super) fn of_job(spec: &Value) -> impl Iterator<Item = Finding> {
    let selects = spec["clusterSelector"].as_object().is_some_and(|selector| !selector.is_empty());
    let (is_suspended, has_sidecar) = (spec["suspend"] == true, spec["submissionMode"] == "SidecarMode");
    let faults = [
        (is_suspended && spec["shutdownAfterJobFinishes"] != true, "suspend needs shutdownAfterJobFinishes"),
        (is_suspended && selects, "suspend does not go with a clusterSelector"),
        (
            selects && spec["clusterSelector"][CLUSTER_LABEL].as_str().is_none_or(str::is_empty),
            "its clusterSelector must name a cluster under ray.io/cluster",
        ),
        (has_sidecar && selects, "SidecarMode does not go with a clusterSelector"),
        (has_sidecar && spec["submitterPodTemplate"].is_object(), "SidecarMode takes no submitterPodTemplate"),
    ];
    faults.into_iter().filter(|(is_wrong, _)| *is_wrong).map(|(_, cause)| warning(cause))
}

fn warning(cause: &str) -> Finding {
    Code::InvalidSpec.says(format!("The KubeRay operator will make no pods for it: {cause}."))
}
