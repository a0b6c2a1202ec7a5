use berth_model::forms::{JobForm, LaunchForm, Pair, RayJobForm, RuntimeForm};
use berth_workloads::forms;
use serde_json::{Value, json};

fn pair(key: &str, value: &str) -> Pair {
    Pair { key: key.to_owned(), value: value.to_owned() }
}

fn manifest(form: LaunchForm) -> Value {
    serde_json::from_str(&forms::manifest(&form.with_stand_ins(), "default").unwrap().0).unwrap()
}

#[test]
fn a_queued_job_starts_suspended_and_mounts_each_claim_as_one_volume() {
    let runtime = RuntimeForm {
        claims: vec![pair("data", "/in"), pair("data", "/out")],
        shared_memory: "2".to_owned(),
        queue: "research".to_owned(),
        ..RuntimeForm::default()
    };
    let job = manifest(LaunchForm::Job(JobForm { runtime, ..JobForm::starter("small") }));
    assert_eq!(job["metadata"]["labels"], json!({ "kueue.x-k8s.io/queue-name": "research" }));
    assert_eq!(job["spec"]["suspend"], true);
    let pod = &job["spec"]["template"]["spec"];
    let volumes = json!([
        { "name": "claim-1", "persistentVolumeClaim": { "claimName": "data" } },
        { "name": "shared-memory", "emptyDir": { "medium": "Memory", "sizeLimit": "2Gi" } },
    ]);
    let mounts = json!([
        { "name": "claim-1", "mountPath": "/in" },
        { "name": "claim-1", "mountPath": "/out" },
        { "name": "shared-memory", "mountPath": "/dev/shm" },
    ]);
    assert_eq!((&pod["volumes"], &pod["containers"][0]["volumeMounts"]), (&volumes, &mounts));
}

#[test]
fn a_ray_job_shuts_its_cluster_down_by_default() {
    assert_eq!(manifest(LaunchForm::RayJob(RayJobForm::starter("small")))["spec"]["shutdownAfterJobFinishes"], true);
}

#[test]
fn every_mistake_in_a_ray_job_is_filed_under_its_input() {
    let runtime = RuntimeForm {
        env: vec![pair("A", "1"), pair("A", "2")],
        claims: vec![pair("data", "relative")],
        queue: "research".to_owned(),
        ..RuntimeForm::default()
    };
    let form = LaunchForm::RayJob(RayJobForm { runtime, keep_cluster: true, ..RayJobForm::starter("small") });
    let errors = forms::manifest(&form, "default").unwrap_err();
    let fields: Vec<_> = errors.iter().map(|error| error.field.as_str()).collect();
    assert_eq!(fields, ["name", "env[1][key]", "claims[0][value]", "entrypoint", "queue"]);
}
