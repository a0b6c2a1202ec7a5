use berth_model::launch::Job;
use serde_json::{Value, json};

use super::pod::{self, PodTemplate};
use crate::json::omit_empty;

pub(super) fn manifest(job: &Job) -> Value {
    let pod = PodTemplate {
        container: "main",
        image: &job.image,
        command: job.command.as_deref().map(|line| ["/bin/sh", "-c", line]),
        restart_policy: Some("Never"),
        template: &job.template,
        requests: &job.requests,
        runtime: &job.runtime,
        topology: job.queued.topology.as_deref(),
    };
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": pod::metadata(&job.name, &job.queued),
        "spec": omit_empty(json!({
            "parallelism": job.pods,
            "completions": job.completions,
            "suspend": job.queued.queue.is_some(),
            "template": pod.to_json(),
        })),
    })
}
