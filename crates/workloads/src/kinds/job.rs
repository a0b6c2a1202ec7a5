use berth_placement::{
    api::{BadField, Resource},
    api_structs,
};
use serde_json::{Value, json};

use super::{Kind, MAIN, NEW_UID, Slot, labels, name_of};
use crate::json;

pub struct Job;

api_structs! {
    struct JobSpec {
        parallelism: Option<u32>,
        completions: Option<u32>,
        suspend: bool,
        completion_mode: String,
    }
}

impl Kind for Job {
    fn resource(&self) -> Resource {
        Resource { api_version: "batch/v1", kind: "Job", plural: "jobs" }
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        let spec: JobSpec = json::read_at(object, "/spec")?;
        let (name, parallelism) = (name_of(object), spec.parallelism.unwrap_or(1));
        let mut default_labels =
            labels([("job-name", &name), ("batch.kubernetes.io/controller-uid", NEW_UID), ("controller-uid", NEW_UID)]);
        if spec.completion_mode == "Indexed" {
            default_labels.extend(labels([("batch.kubernetes.io/job-completion-index", "0")]));
        }
        Ok(vec![Slot {
            name: MAIN.to_owned(),
            count: parallelism.min(spec.completions.unwrap_or(u32::MAX)),
            replicas: Some(parallelism),
            is_suspended: spec.suspend,
            template: "/spec/template".to_owned(),
            selector: labels([("batch.kubernetes.io/job-name", &name)]),
            default_labels,
            ..Slot::default()
        }])
    }

    fn scale(&self, _: &Value, _: &str, replicas: u32, _: &[&str]) -> Option<Value> {
        Some(json!([{ "op": "add", "path": "/spec/parallelism", "value": replicas }]))
    }
}
