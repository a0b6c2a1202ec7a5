//! KubeRay's kinds.

mod cluster_name;
mod groups;
mod job;
mod validity;

use berth_model::{forecast::Finding, forms};
use berth_placement::api::{BadField, Resource};
use serde_json::Value;

pub use self::job::RayJob;
pub(crate) use self::{job::has_generated_submitter, validity::LONGEST_OWNER_NAME};
use super::{Hold, Kind, Maker, Queueing, ScaleLimit, Slot, name_of};
use crate::render::Resolution;

const VOCABULARY: &[&str] = &[
    "headGroupSpec",
    "workerGroupSpecs",
    "groupName",
    "replicas",
    "minReplicas",
    "maxReplicas",
    "numOfHosts",
    "template",
    "enableInTreeAutoscaling",
    "autoscalerOptions",
    "rayStartParams",
    "rayClusterSpec",
    "rayClusterConfig",
    "clusterSelector",
    "submitterPodTemplate",
    "submissionMode",
    "shutdownAfterJobFinishes",
    "entrypoint",
    "suspend",
];

pub struct RayCluster;
pub struct RayService;

impl Kind for RayCluster {
    fn resource(&self) -> Resource {
        Resource { api_version: "ray.io/v1", kind: "RayCluster", plural: "rayclusters" }
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        groups::slots(object, "/spec", Maker::Named(name_of(object)))
    }

    fn finish(&self, object: &mut Value, slot: &Slot, resolution: &mut Resolution) {
        cluster_name::provide(object, "/spec", slot, resolution);
    }

    fn objections(&self, object: &Value) -> Vec<Finding> {
        validity::of_cluster(object, "/spec", forms::RayCluster::LONGEST_NAME)
    }

    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        groups::scale(object, "/spec", pod_set, replicas, pods)
    }

    fn keep_autoscaled(&self, manifest: &mut Value, stored: &Value) -> Vec<String> {
        groups::keep_autoscaled(&mut manifest["spec"], &stored["spec"])
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        VOCABULARY
    }

    fn queueing(&self, object: &Value) -> Option<Queueing> {
        Some(queueing(object, "/spec"))
    }
}

impl RayService {
    const CLUSTER: &str = "/spec/rayClusterConfig";
}

impl Kind for RayService {
    fn resource(&self) -> Resource {
        Resource { api_version: "ray.io/v1", kind: "RayService", plural: "rayservices" }
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        groups::slots(object, Self::CLUSTER, Maker::Under(name_of(object)))
    }

    fn finish(&self, object: &mut Value, slot: &Slot, resolution: &mut Resolution) {
        cluster_name::provide(object, Self::CLUSTER, slot, resolution);
    }

    fn objections(&self, object: &Value) -> Vec<Finding> {
        validity::of_cluster(object, Self::CLUSTER, LONGEST_OWNER_NAME)
    }

    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        groups::scale(object, Self::CLUSTER, pod_set, replicas, pods)
    }

    fn scale_limit(&self, stored: &Value) -> ScaleLimit {
        through_its_cluster(&stored["status"]["activeServiceStatus"])
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        VOCABULARY
    }

    fn queueing(&self, object: &Value) -> Option<Queueing> {
        let hold = Some(Hold::Suspend("/spec/rayClusterConfig/suspend"));
        Some(Queueing { hold, ..queueing(object, Self::CLUSTER) })
    }
}

/// KubeRay copies a job's or a service's counts to its cluster once. `status` is the part that names that cluster.
fn through_its_cluster(status: &Value) -> ScaleLimit {
    let cluster =
        status["rayClusterName"].as_str().map_or("its RayCluster".into(), |name| format!("RayCluster {name}"));
    ScaleLimit::Never(format!("KubeRay would ignore the new count. Scale {cluster} instead."))
}

/// `spec` is a JSON pointer to the cluster's spec.
fn queueing(object: &Value, spec: &str) -> Queueing {
    let autoscales = object.pointer(spec).is_some_and(|spec| spec["enableInTreeAutoscaling"] == true);
    let is_elastic = object["metadata"]["annotations"]["kueue.x-k8s.io/elastic-job"] == "true";
    let refusal = "a Ray cluster that autoscales needs the annotation kueue.x-k8s.io/elastic-job";
    Queueing {
        refusal: (autoscales && !is_elastic).then_some(refusal),
        uncharged: &[groups::COLLECTOR, groups::GCS_WAITER],
        ..Queueing::WHOLE
    }
}
