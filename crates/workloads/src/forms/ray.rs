use berth_model::{
    launch::{RayCluster, RayJob, Runtime, WorkerGroup},
    resources::Resources,
};
use serde_json::{Value, json};

use super::pod::{self, PodTemplate};
use crate::json::omit_empty;

pub(super) fn cluster(cluster: &RayCluster) -> Value {
    json!({
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": pod::metadata(&cluster.name, &cluster.queued),
        "spec": cluster_spec(cluster, &Runtime::default()),
    })
}

pub(super) fn job(job: &RayJob) -> Value {
    json!({
        "apiVersion": "ray.io/v1",
        "kind": "RayJob",
        "metadata": pod::metadata(&job.cluster.name, &job.cluster.queued),
        "spec": omit_empty(json!({
            "entrypoint": job.entrypoint,
            "shutdownAfterJobFinishes": !job.keep_cluster,
            "suspend": job.cluster.queued.queue.is_some(),
            "rayClusterSpec": cluster_spec(&job.cluster, &job.runtime),
        })),
    })
}

fn cluster_spec(form: &RayCluster, runtime: &Runtime) -> Value {
    let pod = |container: &str, template: &str, requests: &Resources, topology: Option<&str>| {
        let image = &form.image;
        PodTemplate { container, image, command: None, restart_policy: None, template, requests, runtime, topology }
            .to_json()
    };
    let worker = |group: &WorkerGroup| {
        let (least, most) = group.bounds.unzip();
        let bounds = omit_empty(json!({ "minReplicas": least, "maxReplicas": most }));
        let template = pod("ray-worker", &group.template, &group.requests, form.queued.topology.as_deref());
        let fields = [
            json!({ "groupName": group.name, "replicas": group.replicas }),
            bounds,
            json!({ "rayStartParams": {}, "template": template }),
        ];
        fields.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect::<Value>()
    };
    omit_empty(json!({
        "rayVersion": ray_version(&form.image),
        "enableInTreeAutoscaling": form.autoscaling,
        "headGroupSpec": {
            "rayStartParams": {},
            "template": pod("ray-head", &form.head_template, &form.head_requests, None),
        },
        "workerGroupSpecs": form.workers.iter().map(worker).collect::<Value>(),
    }))
}

/// `2.46.0` from `rayproject/ray:2.46.0-gpu`. Other images' tags say nothing about Ray.
fn ray_version(image: &str) -> Option<&str> {
    let (_, tag) = image.rsplit_once(':').filter(|(repository, _)| repository.contains("rayproject/"))?;
    tag.split('-')
        .next()
        .filter(|version| version.contains('.') && version.split('.').all(|n| n.parse::<u32>().is_ok()))
}
