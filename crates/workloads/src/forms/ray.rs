use berth_model::{
    launch::{Hardware, RayCluster, RayJob},
    problem::Problem,
};
use serde_json::{Value, json};

use super::{
    Context,
    pod::{self, PodTemplate},
    supplies::Supplies,
};
use crate::json::omit_empty;

pub(super) fn cluster(cluster: &RayCluster, context: &Context) -> Result<Vec<Value>, Problem> {
    objects("RayCluster", cluster, context, |spec| spec)
}

pub(super) fn job(job: &RayJob, context: &Context) -> Result<Vec<Value>, Problem> {
    objects("RayJob", &job.cluster, context, |cluster| {
        omit_empty(json!({
            "entrypoint": job.entrypoint,
            "shutdownAfterJobFinishes": !job.keep_cluster,
            "suspend": job.cluster.queued.queue.is_some(),
            "rayClusterSpec": cluster,
        }))
    })
}

/// `wrap` makes the workload's spec of the cluster's.
fn objects(
    kind: &str,
    form: &RayCluster,
    context: &Context,
    wrap: impl Fn(Value) -> Value,
) -> Result<Vec<Value>, Problem> {
    let RayCluster { name, image, runtime, queued, .. } = form;
    let mut supplies = Supplies::of(name, image, runtime, if form.workers.is_empty() { 1 } else { 2 }, context);
    let mut pod = |container: &str, hardware: &Hardware, topology: Option<&str>| {
        let fitting = &supplies.fit(hardware)?;
        Ok::<_, Problem>(PodTemplate { container, image, fitting, runtime, supplies: &supplies, topology }.to_json())
    };
    let (head, mut workers) = (pod("ray-head", &form.head, None)?, Vec::new());
    for group in &form.workers {
        let (least, most) = group.bounds.unzip();
        let mut worker = omit_empty(
            json!({ "groupName": group.name, "replicas": group.replicas, "minReplicas": least, "maxReplicas": most }),
        );
        worker["rayStartParams"] = json!({});
        worker["template"] = pod("ray-worker", &group.hardware, queued.topology.as_deref())?;
        workers.push(worker);
    }
    let spec = wrap(omit_empty(json!({
        "rayVersion": ray_version(image),
        "enableInTreeAutoscaling": form.autoscaling,
        "headGroupSpec": { "rayStartParams": {}, "template": head },
        "workerGroupSpecs": workers,
    })));
    let metadata = pod::metadata(name, queued);
    Ok(supplies.around(json!({ "apiVersion": "ray.io/v1", "kind": kind, "metadata": metadata, "spec": spec })))
}

/// `2.46.0` from `rayproject/ray:2.46.0-gpu`. Other images' tags say nothing about Ray.
fn ray_version(image: &str) -> Option<&str> {
    let (_, tag) = image.rsplit_once(':').filter(|(repository, _)| repository.contains("rayproject/"))?;
    tag.split('-')
        .next()
        .filter(|version| version.contains('.') && version.split('.').all(|n| n.parse::<u32>().is_ok()))
}
