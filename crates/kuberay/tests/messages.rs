//! KubeRay's messages, to objects and back.
#![cfg(test)]

use berth_kuberay::{Cluster, Events, Job, Service, Submission, SubmissionInfo, Workload};
use jiff::Timestamp;
use serde_json::{Value, json};

/// The object for a request that has these fields beside the required ones, or what is wrong with it.
fn manifest<W: Workload>(fields: Value) -> Result<Value, String> {
    let head = json!({ "computeTemplate": "small", "rayStartParams": { "num-cpus": "0" } });
    let mut request =
        json!({ "name": "a", "namespace": "team", "user": "me", "clusterSpec": { "headGroupSpec": head } });
    json_patch::merge(&mut request, &fields);
    let message: W = berth_kuberay::decode(request.to_string().as_bytes()).map_err(|problem| problem.to_string())?;
    message.manifest("team", Timestamp::UNIX_EPOCH).map_err(|errors| errors.to_string())
}

fn read<W: Workload>(object: &Value) -> Value {
    json!(W::read(object, &Events::default()))
}

#[test]
fn numbers_may_be_strings_and_those_not_above_zero_are_absent() {
    let job = manifest::<Job>(json!({
        "ttl_seconds_after_finished": "6e1", "activeDeadlineSeconds": -1, "entrypointNumCpus": 0, "entrypointNumGpus": "0.1",
    }));
    let mut spec = job.unwrap()["spec"].take();
    spec.as_object_mut().unwrap().remove("rayClusterSpec");
    assert_eq!(spec, json!({ "ttlSecondsAfterFinished": 60, "entrypointNumGpus": 0.1 }));
}

#[test]
fn quantities_are_stored_in_canonical_form_and_a_submitters_defaults_are_not_read_back() {
    let job = manifest::<Job>(json!({ "jobSubmitter": { "image": "ray", "cpu": "0.5", "memory": "1024Mi" } })).unwrap();
    let limits = &job["spec"]["submitterPodTemplate"]["spec"]["containers"][0]["resources"]["limits"];
    assert_eq!(*limits, json!({ "cpu": "500m", "memory": "1Gi" }));
    assert_eq!(read::<Job>(&job)["jobSubmitter"], json!({ "image": "ray", "cpu": "500m" }));
}

#[test]
fn an_unknown_enum_name_is_ignored_and_empty_autoscaler_options_are_kept() {
    let spec = json!({ "enableInTreeAutoscaling": true, "autoscalerOptions": {} });
    let cluster = manifest::<Cluster>(json!({ "environment": "QA", "clusterSpec": spec })).unwrap();
    assert_eq!(cluster["metadata"]["labels"]["ray.io/environment"], "DEV");
    assert_eq!(read::<Cluster>(&cluster)["clusterSpec"]["autoscalerOptions"], json!({}));
}

#[test]
fn a_mistake_is_named_at_its_field() {
    let cases = [
        (manifest::<Job>(json!({ "clusterSpec": null })), "clusterSpec: "),
        (manifest::<Job>(json!({ "jobSubmitter": { "cpu": "lots" } })), "jobSubmitter.cpu: "),
        (manifest::<Job>(json!({ "ttlSecondsAfterFinished": 0.5 })), "ttlSecondsAfterFinished: "),
        (manifest::<Job>(json!({ "name": "a".repeat(48) })), "name: "),
        (manifest::<Service>(json!({})), "serveConfigV2: "),
        (manifest::<Service>(json!({ "serve_config_V2": "x", "namespace": "other" })), "namespace: "),
        (manifest::<Cluster>(json!({ "environment": 9 })), "environment: "),
    ];
    for (outcome, field) in cases {
        let message = outcome.unwrap_err();
        assert!(message.starts_with(field) && !message.contains('\n'), "{message}");
    }
}

#[test]
fn what_the_operator_reserves_is_left_out_of_a_group() {
    let env = ["RAY_PORT", "REDIS_PASSWORD", "MINE"].map(|name| json!({ "name": name, "value": "1" }));
    let template = json!({
        "metadata": { "labels": { "ray.io/group": "w", "team": "a" }, "annotations": { "ray.io/ft-enabled": "true" } },
        "spec": { "containers": [{ "name": "sidecar" }, { "name": "ray-worker", "env": env }] },
    });
    let cluster = read::<Cluster>(&json!({ "spec": { "workerGroupSpecs": [{ "template": template }] } }));
    let expected = json!([{ "labels": { "team": "a" }, "environment": { "values": { "MINE": "1" } } }]);
    assert_eq!(cluster["clusterSpec"]["workerGroupSpec"], expected);
}

#[test]
fn parts_that_are_missing_or_of_another_shape_read_as_empty() {
    let spec = json!({ "workerGroupSpecs": 3, "submitterPodTemplate": [], "rayClusterConfig": "?", "metadata": [1] });
    let object = json!({ "metadata": { "name": "odd", "labels": 7 }, "spec": spec, "status": [] });
    assert_eq!(read::<Cluster>(&object), json!({ "name": "odd" }));
    assert_eq!(read::<Job>(&object)["name"], "odd");
    assert_eq!(read::<Service>(&object)["rayServiceStatus"], json!({}));
}

#[test]
fn a_service_reports_its_applications_and_a_series_of_events() {
    let applications =
        json!({ "echo": { "status": "RUNNING", "serveDeploymentStatuses": { "Echo": { "status": "HEALTHY" } } } });
    let object = json!({ "metadata": { "name": "a" }, "status": { "activeServiceStatus": { "applicationStatuses": applications } } });
    let events = Events::new(vec![json!({
        "metadata": { "name": "e" }, "regarding": { "kind": "RayService", "name": "a" },
        "eventTime": "2026-01-01T00:00:00.900000Z", "series": { "count": 2, "lastObservedTime": "2026-01-02T00:00:00.000001Z" },
    })]);
    let expected = json!({
        "rayServiceEvents": [
            { "id": "e", "name": "a-e", "firstTimestamp": "2026-01-01T00:00:00Z", "lastTimestamp": "2026-01-02T00:00:00Z", "count": 2 },
        ],
        "serveApplicationStatus": [
            { "name": "echo", "status": "RUNNING", "serveDeploymentStatus": [{ "deploymentName": "Echo", "status": "HEALTHY" }] },
        ],
    });
    assert_eq!(json!(Service::read(&object, &events))["rayServiceStatus"], expected);
}

#[test]
fn a_submission_is_translated_to_rays_api_and_back() {
    let request = |fields: Value| berth_kuberay::decode::<Submission>(fields.to_string().as_bytes()).unwrap().request();
    let sent =
        request(json!({ "entrypoint": "true", "runtime_env": "pip: [a, b]", "entrypointResources": { "tpu": "0.5" } }));
    let expected =
        json!({ "entrypoint": "true", "runtime_env": { "pip": ["a", "b"] }, "entrypoint_resources": { "tpu": 0.5 } });
    assert_eq!(sent, Ok(expected));
    let errors = request(json!({ "runtimeEnv": "just words" })).unwrap_err();
    assert_eq!(errors.iter().map(|error| &error.field).collect::<Vec<_>>(), ["entrypoint", "runtimeEnv"]);

    let job = json!({ "start_time": 17, "end_time": null, "runtime_env": { "pip": { "packages": ["a", "b"], "check": false } } });
    let expected = json!({ "startTime": "17", "runtimeEnv": { "pip": "map[check:false packages:[a b]]" } });
    assert_eq!(json!(SubmissionInfo::read(&job)), expected);
}
