//! KubeRay's kinds.

mod cluster_name;
mod groups;
mod job;
mod validity;

use berth_k8s::Resource;
use berth_model::{forecast::Finding, workload::Restart};
use berth_model::{
    quantity::Quantity,
    resources::{CPU, MEMORY},
};
use berth_placement::{pod_set::Pace, snapshot::Snapshot};
use serde_json::Value;

pub use self::{
    job::{RAY_JOB, has_generated_submitter},
    validity::LONGEST_OWNER_NAME,
};
use super::{
    Audience, Coded, Data, Ends, Hold, Hooks, KindSpec, Lineage, Maker, Queueing, ScaleLimit, Slot, Stop, Trace,
    Variable, name_of,
};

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

const SERVICES_CLUSTER: &str = "/spec/rayClusterConfig";

pub static RAY_CLUSTER: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("ray.io/v1", "RayCluster", "rayclusters"),
    audience: Audience::Users,
    slots: |object, _| groups::slots(object, "/spec", Maker::Named(name_of(object))),
    lineage: Lineage::Direct,
    pod_set_of: groups::pod_set_of,
    ends: Ends::Never,
    restart: |object| {
        let recreates = object["spec"]["upgradeStrategy"]["type"] == "Recreate";
        Some(if recreates { Restart::AllAtOnce } else { Restart::NewPodsOnly })
    },
    scale_limit: |_| ScaleLimit::None,
    queueing: |object| Some(queueing(object, "/spec")),
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &RayCluster,
});

pub static RAY_SERVICE: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("ray.io/v1", "RayService", "rayservices"),
    audience: Audience::Users,
    slots: |object, _| {
        let is_doubled = matches!(object["spec"]["upgradeStrategy"]["type"].as_str(), None | Some("NewCluster"));
        let pace = if is_doubled { Pace::Beside } else { Pace::Together };
        let slots = groups::slots(object, SERVICES_CLUSTER, Maker::Under(name_of(object)))?;
        Ok(slots.into_iter().map(|slot| Slot { pace, ..slot }).collect())
    },
    lineage: Lineage::Through { children: &[&RAY_CLUSTER], trace: Trace::None },
    pod_set_of: groups::pod_set_of,
    ends: Ends::Never,
    restart: |object| {
        let stays = object["spec"]["upgradeStrategy"]["type"] == "None";
        Some(if stays { Restart::NewPodsOnly } else { Restart::SecondCluster })
    },
    scale_limit: |stored| through_its_cluster(&stored["status"]["activeServiceStatus"]),
    queueing: |object| {
        let hold = Some(Hold::Suspend("/spec/rayClusterConfig/suspend"));
        Some(Queueing { hold, ..queueing(object, SERVICES_CLUSTER) })
    },
    stop: Stop::Never,
    data: Data::Owned,
    hooks: &RayService,
});

struct RayCluster;

impl Hooks for RayCluster {
    fn variables(&self, object: &Value, slot: &Slot) -> Vec<Variable> {
        cluster_name::variables(object, "/spec", slot)
    }

    fn objections(&self, object: &Value, _: &Snapshot) -> Vec<Finding> {
        validity::of_cluster(object)
    }

    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        groups::scale(object, "/spec", pod_set, replicas, pods)
    }

    fn keep_foreign(&self, manifest: &mut Value, stored: &Value) -> Vec<String> {
        groups::keep_autoscaled(&mut manifest["spec"], &stored["spec"])
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        VOCABULARY
    }
}

struct RayService;

impl Hooks for RayService {
    fn variables(&self, object: &Value, slot: &Slot) -> Vec<Variable> {
        cluster_name::variables(object, SERVICES_CLUSTER, slot)
    }

    fn objections(&self, object: &Value, _: &Snapshot) -> Vec<Finding> {
        validity::of_service(object)
    }

    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        groups::scale(object, SERVICES_CLUSTER, pod_set, replicas, pods)
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        VOCABULARY
    }
}

/// KubeRay copies a job's or a service's counts to its cluster once. `status` is the part that names that cluster.
fn through_its_cluster(status: &Value) -> ScaleLimit {
    let cluster =
        status["rayClusterName"].as_str().map_or("its RayCluster".into(), |name| format!("RayCluster {name}"));
    ScaleLimit::Never(format!("KubeRay would ignore the new count. Scale {cluster} instead."))
}

/// `spec` is a JSON pointer to the cluster's spec.
fn queueing(object: &Value, spec: &str) -> Queueing<'static> {
    let autoscales = object.pointer(spec).is_some_and(|spec| spec["enableInTreeAutoscaling"] == true);
    /// Its job runs on the head's quota.
    const REDIS_CLEANUP: &[(&str, Quantity)] = &[(CPU, Quantity::millis(200)), (MEMORY, Quantity::mebibytes(256))];
    let has_redis = object.pointer(spec).is_some_and(|spec| spec["gcsFaultToleranceOptions"].is_object())
        || object["metadata"]["annotations"]["ray.io/ft-enabled"]
            .as_str()
            .is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let is_elastic = object["metadata"]["annotations"]["kueue.x-k8s.io/elastic-job"] == "true";
    let refusal = "a Ray cluster that autoscales needs the annotation kueue.x-k8s.io/elastic-job";
    Queueing {
        refusal: (autoscales && !is_elastic).then_some(refusal),
        uncharged: &[groups::COLLECTOR, groups::GCS_WAITER],
        least_of_head: if has_redis { REDIS_CLEANUP } else { &[] },
        ..Queueing::WHOLE
    }
}
