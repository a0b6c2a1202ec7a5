//! KubeRay's kinds.

mod cluster_name;
mod form;
mod groups;

use berth_placement::api::{BadField, Resource};
use serde_json::{Value, json};

pub use self::form::cluster_manifest;
use super::{Kind, Slot, name_of};
use crate::{json, render::Resolution};

pub struct RayCluster;

impl Kind for RayCluster {
    fn resource(&self) -> Resource {
        Resource { api_version: "ray.io/v1", kind: "RayCluster", plural: "rayclusters" }
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        groups::slots(object, "/spec", &name_of(object))
    }

    fn finish(&self, object: &mut Value, slot: &Slot, resolution: &mut Resolution) {
        cluster_name::provide(object, "/spec", slot, resolution);
    }

    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        let groups = json::items(&object["spec"]["workerGroupSpecs"]);
        let (index, group) = groups.iter().enumerate().find(|(_, group)| group["groupName"] == pod_set)?;
        let path = |field: &str| format!("/spec/workerGroupSpecs/{index}/{field}");
        let set = |field: &str| json!({ "op": "add", "path": path(field), "value": replicas });
        let mut patch = vec![json!({ "op": "test", "path": path("groupName"), "value": pod_set }), set("replicas")];
        // The operator holds `replicas` between the bounds, so a bound that is in the way moves along.
        if group["minReplicas"].as_u64().is_some_and(|least| least > replicas.into()) {
            patch.push(set("minReplicas"));
        }
        if group["maxReplicas"].as_u64().is_some_and(|most| most < replicas.into()) {
            patch.push(set("maxReplicas"));
        }
        // Beside the autoscaler, the operator removes only the workers that are named to it.
        let kept = u64::from(replicas).saturating_mul(group["numOfHosts"].as_u64().unwrap_or(1));
        let surplus = pods.len().saturating_sub(usize::try_from(kept).unwrap_or(usize::MAX));
        if object["spec"]["enableInTreeAutoscaling"] == true && surplus > 0 {
            let strategy = json!({ "workersToDelete": pods[..surplus] });
            patch.push(json!({ "op": "add", "path": path("scaleStrategy"), "value": strategy }));
        }
        Some(patch.into())
    }
}
