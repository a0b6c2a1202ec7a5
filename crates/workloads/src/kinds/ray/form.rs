//! The manifest that the launch form stands for.

use berth_model::forms::{RayCluster, WorkerGroup};
use serde_json::{Value, json};

use crate::{json::omit_empty, render::TEMPLATE_ANNOTATION};

pub fn cluster_manifest(form: &RayCluster) -> Value {
    let pod = |container: &str, template: &str| {
        json!({
            "metadata": { "annotations": { TEMPLATE_ANNOTATION: template } },
            "spec": { "containers": [{ "name": container, "image": form.image }] },
        })
    };
    let worker = |group: &WorkerGroup| {
        let (least, most) = group.bounds.unzip();
        let bounds = omit_empty(json!({ "minReplicas": least, "maxReplicas": most }));
        let fields = [
            json!({ "groupName": group.name, "replicas": group.replicas }),
            bounds,
            json!({ "rayStartParams": {}, "template": pod("ray-worker", &group.template) }),
        ];
        fields.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect::<Value>()
    };
    json!({
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": { "name": form.name },
        "spec": omit_empty(json!({
            "rayVersion": ray_version(&form.image),
            "enableInTreeAutoscaling": form.autoscaling,
            "headGroupSpec": { "rayStartParams": {}, "template": pod("ray-head", &form.head_template) },
            "workerGroupSpecs": form.workers.iter().map(worker).collect::<Value>(),
        })),
    })
}

/// `2.46.0` from `rayproject/ray:2.46.0-gpu`. Other images' tags say nothing about Ray.
fn ray_version(image: &str) -> Option<&str> {
    let (_, tag) = image.rsplit_once(':').filter(|(repository, _)| repository.contains("rayproject/"))?;
    tag.split('-')
        .next()
        .filter(|version| version.contains('.') && version.split('.').all(|n| n.parse::<u32>().is_ok()))
}
