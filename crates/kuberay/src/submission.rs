//! Job submissions, between this API's messages and those of Ray's own job API.

use std::collections::BTreeMap;

use berth_model::{StringMap, problem::FieldErrors};
use berth_workloads::{
    json::{omit_empty, text},
    reading::{bounds, documents},
};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::proto::{Fraction, lenient, messages};

messages! {
    pub struct Submission {
        entrypoint: String,
        #[serde(alias = "submission_id")]
        pub submission_id: String,
        #[schema(inline)]
        metadata: StringMap,
        /// YAML.
        #[serde(alias = "runtime_env")]
        runtime_env: String,
        #[serde(alias = "entrypoint_num_cpus")]
        entrypoint_num_cpus: Fraction,
        #[serde(alias = "entrypoint_num_gpus")]
        entrypoint_num_gpus: Fraction,
        #[serde(alias = "entrypoint_resources")]
        entrypoint_resources: BTreeMap<String, Fraction>,
    }

    pub struct SubmissionInfo {
        entrypoint: String,
        job_id: String,
        submission_id: String,
        status: String,
        message: String,
        error_type: String,
        /// Milliseconds. Protobuf's JSON holds 64-bit integers in strings.
        start_time: String,
        end_time: String,
        #[schema(inline)]
        metadata: StringMap,
        #[schema(inline)]
        runtime_env: StringMap,
    }
}

impl Submission {
    /// The body of the request to Ray.
    pub fn request(&self) -> Result<Value, FieldErrors> {
        let mut errors = FieldErrors::default();
        if self.entrypoint.is_empty() {
            errors.add("entrypoint", "This is required.");
        }
        let runtime_env = errors.note("runtimeEnv", mapping(&self.runtime_env));
        let mut resources = self.entrypoint_resources.clone();
        resources.retain(|_, amount| *amount != Fraction::default());
        errors.into_result(omit_empty(json!({
            "entrypoint": self.entrypoint,
            "submission_id": self.submission_id,
            "metadata": self.metadata,
            "runtime_env": runtime_env,
            "entrypoint_num_cpus": self.entrypoint_num_cpus,
            "entrypoint_num_gpus": self.entrypoint_num_gpus,
            "entrypoint_resources": resources,
        })))
    }
}

impl SubmissionInfo {
    /// From what Ray says of a job.
    pub fn read(job: &Value) -> Self {
        let time = |field: &str| job[field].as_u64().filter(|time| *time > 0).map(|time| time.to_string());
        let runtime_env = job["runtime_env"].as_object().into_iter().flatten();
        Self {
            entrypoint: text(&job["entrypoint"]),
            job_id: text(&job["job_id"]),
            submission_id: text(&job["submission_id"]),
            status: text(&job["status"]),
            message: text(&job["message"]),
            error_type: text(&job["error_type"]),
            start_time: time("start_time").unwrap_or_default(),
            end_time: time("end_time").unwrap_or_default(),
            metadata: lenient(&job["metadata"]),
            runtime_env: runtime_env.map(|(key, value)| (key.clone(), as_go_prints(value))).collect(),
        }
    }

    pub fn has_ended(&self) -> bool {
        ["STOPPED", "SUCCEEDED", "FAILED"].contains(&&*self.status)
    }
}

fn mapping(yaml: &str) -> Result<Map<String, Value>, String> {
    let options = documents::yaml_options(bounds::yaml_budget());
    let values: Vec<Value> =
        serde_saphyr::from_multiple_with_options(yaml, options).map_err(|error| bounds::explain(&error))?;
    match values.into_iter().next() {
        None | Some(Value::Null) => Ok(Map::new()),
        Some(Value::Object(fields)) => Ok(fields),
        Some(_) => Err("Write a YAML mapping, like `pip: [numpy]`.".to_owned()),
    }
}

/// KubeRay flattens each part of a runtime environment with Go's `%v`.
fn as_go_prints(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(as_go_prints).join(" ")),
        Value::Object(fields) => {
            let sorted = fields.iter().sorted_by_key(|(key, _)| *key);
            format!("map[{}]", sorted.map(|(key, value)| format!("{key}:{}", as_go_prints(value))).join(" "))
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
