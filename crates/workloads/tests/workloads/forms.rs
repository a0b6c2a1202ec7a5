use berth_model::{
    StringMap,
    forecast::Change,
    form::Pair,
    launch::{LaunchForm, RayClusterForm, RayJobForm, RuntimeForm, SizeForm, WorkForm, WorkspaceForm},
};
use berth_placement::snapshot::Snapshot;
use serde_json::{Value, json};

use crate::fixtures::manifest_of;

fn pair(key: &str, value: &str) -> Pair {
    Pair { key: key.to_owned(), value: value.to_owned() }
}

fn manifest(form: LaunchForm) -> Value {
    serde_json::from_str(&manifest_of(&form.with_stand_ins().parse().unwrap(), &Snapshot::default()).unwrap().0)
        .unwrap()
}

#[test]
fn a_queued_job_starts_suspended_and_mounts_each_claim_as_one_volume() {
    let runtime = RuntimeForm {
        claims: vec![pair("data", "/in"), pair("data", "/out")],
        shared_memory: "2".to_owned(),
        ..RuntimeForm::default()
    };
    let job = manifest(LaunchForm::Job(WorkForm { runtime, ..WorkForm::starter(None, "small") }).in_queue("research"));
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
        ..RuntimeForm::default()
    };
    let cluster = RayClusterForm { runtime, ..RayClusterForm::starter("small") };
    let form =
        LaunchForm::RayJob(RayJobForm { cluster, keep_cluster: true, ..RayJobForm::default() }).in_queue("research");
    let errors = form.parse().unwrap_err();
    let fields: Vec<_> = errors.iter().map(|error| error.field.as_str()).collect();
    assert_eq!(fields, ["name", "env[1][key]", "claims[0][value]", "entrypoint", "queue"]);
}

/// Two GPUs and 96 GiB were typed, and the CPU was left at its default.
fn size(template: &str) -> SizeForm {
    let amounts = |memory: &str, gpus: &str| -> StringMap {
        [("cpu", "8"), ("memory", memory), ("nvidia.com/gpu", gpus)]
            .map(|(name, text)| (name.to_owned(), text.to_owned()))
            .into()
    };
    SizeForm { template: template.to_owned(), asked: amounts("96", "2"), defaults: amounts("64Gi", "1") }
}

#[test]
fn chosen_amounts_are_requested_only_with_the_template_that_they_were_typed_for() {
    let mut form = RayClusterForm { head_size: size("other"), ..RayClusterForm::starter("a100") };
    form.workers[0].size = size("a100");
    let spec = &manifest(LaunchForm::RayCluster(form))["spec"];
    let resources = |group: &Value| group["template"]["spec"]["containers"][0]["resources"].clone();
    assert_eq!(resources(&spec["headGroupSpec"]), Value::Null);
    assert_eq!(
        resources(&spec["workerGroupSpecs"][0]),
        json!({ "requests": { "memory": "96Gi", "nvidia.com/gpu": "2" } })
    );
}

#[test]
fn a_suggested_template_keeps_the_chosen_amounts() {
    let form = LaunchForm::Job(WorkForm { size: size("a100"), ..WorkForm::starter(None, "a100") });
    let change = Change::Template { pod_set: "main".to_owned(), name: "l4".to_owned() };
    let job = manifest(form.with_changes(&[change]).unwrap());
    let requests = &job["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"];
    assert_eq!(*requests, json!({ "memory": "96Gi", "nvidia.com/gpu": "2" }));
}

#[test]
fn a_workspace_has_its_chosen_amounts_in_its_component() {
    let workspace =
        manifest(LaunchForm::Workspace(WorkspaceForm { size: size("a100"), ..WorkspaceForm::starter("a100") }));
    let component = &workspace["spec"]["template"]["components"][0];
    assert_eq!(component["container"]["memoryRequest"], "96Gi");
    assert_eq!(
        component["attributes"]["container-overrides"]["resources"]["requests"],
        json!({ "nvidia.com/gpu": "2" })
    );
}

#[test]
fn a_suggested_request_goes_into_its_input_if_there_is_one() {
    let form = LaunchForm::Job(WorkForm { size: size("a100"), ..WorkForm::starter(None, "a100") });
    let less = |resource: &str| {
        let amount = "1536Mi".parse().unwrap();
        form.clone().with_changes(&[Change::Request { pod_set: "main".into(), resource: resource.into(), amount }])
    };
    let pod = &manifest(less("memory").unwrap())["spec"]["template"]["spec"];
    assert_eq!(pod["containers"][0]["resources"]["requests"]["memory"], "1536Mi");
    assert_eq!(less("ephemeral-storage"), None);
}
