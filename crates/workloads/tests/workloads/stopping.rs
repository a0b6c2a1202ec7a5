//! Stopping each kind, and resuming it.

use berth_model::workload::WorkloadState;
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    listed::Listed,
    running,
    stored::{Resumption, StoredWorkload},
};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::fixtures::{kind_of, yaml};

const PODS: &str = "{spec: {containers: [{name: main, image: i}]}}";

fn stored(version_and_kind: &str, spec: &str) -> StoredWorkload {
    let (version, kind) = version_and_kind.split_once(' ').unwrap();
    let metadata = "{name: w, namespace: team, uid: u, annotations: {}}";
    let object = yaml(
        &format!("{{apiVersion: {version}, kind: {kind}, metadata: {metadata}, spec: {{{spec}}}}}")
            .replace("PODS", PODS),
    );
    StoredWorkload::new(kind_of(&object).clone(), object)
}

/// As a list tells it, which keeps only a part of the object.
fn state(workload: &StoredWorkload) -> WorkloadState {
    let (object, snapshot) =
        (Listed::of(&workload.kind, workload.object.clone()).unwrap().object(), Snapshot::default());
    running::state(
        &workload.kind,
        &object,
        &workload.kind.slots(&object, &snapshot).unwrap(),
        &snapshot,
        Timestamp::UNIX_EPOCH,
    )
}

#[test]
fn what_is_stopped_and_resumed_is_as_it_was() {
    let snapshot = &Snapshot::default();
    for running in [
        stored("apps/v1 Deployment", "replicas: 7, template: PODS"),
        stored("apps/v1 StatefulSet", "replicas: 3, template: PODS"),
        stored("batch/v1 Job", "suspend: false, parallelism: 4, template: PODS"),
        stored("batch/v1 CronJob", "suspend: false, jobTemplate: {spec: {template: PODS}}"),
        stored("ray.io/v1 RayCluster", "suspend: false, headGroupSpec: {template: PODS}"),
        stored(
            "kubeflow.org/v1 PyTorchJob",
            "runPolicy: {suspend: false}, pytorchReplicaSpecs: {Master: {template: PODS}}",
        ),
        stored("kubeflow.org/v1 Notebook", "template: PODS"),
        stored(
            "leaderworkerset.x-k8s.io/v1 LeaderWorkerSet",
            "replicas: 2, leaderWorkerTemplate: {size: 3, workerTemplate: PODS}",
        ),
        stored(
            "workspace.devfile.io/v1alpha2 DevWorkspace",
            "started: true, template: {components: [{name: c, container: {image: i}}]}",
        ),
    ] {
        running.check_switchable(snapshot).unwrap();
        let stopped = StoredWorkload { object: running.stopping(snapshot).unwrap().0, ..running.clone() };
        assert_eq!((running.is_stopped(snapshot), stopped.is_stopped(snapshot)), (false, true), "{}", running.name());
        assert_eq!(state(&stopped), WorkloadState::Stopped, "{}", running.name());
        let Resumption::Edit { object, active: None } = stopped.resuming(snapshot).unwrap() else { panic!("no edit") };
        assert_eq!([&object, &stopped.as_original(snapshot)], [&running.object; 2]);
    }
}

#[test]
fn kueue_is_told_to_stop_what_it_has_started() {
    let (snapshot, mut job) = (&Snapshot::default(), stored("batch/v1 Job", "suspend: false, template: PODS"));
    job.object["metadata"]["labels"] = json!({ "kueue.x-k8s.io/queue-name": "q" });
    job.queued = Some(json!({ "spec": {} }));
    let (object, active) = job.stopping(snapshot).unwrap();
    assert_eq!((&object["spec"], active), (&job.object["spec"], Some(false)));
    job.object["spec"]["suspend"] = true.into();
    assert_eq!(state(&job), WorkloadState::Queued);
    job.object["metadata"] = object["metadata"].clone();
    assert_eq!(state(&job), WorkloadState::Stopped);
}

#[test]
fn only_a_notebook_goes_on_after_its_end() {
    let snapshot = &Snapshot::default();
    let ended = |labels: Value, reason: &str| {
        let mut job = stored("batch/v1 Job", "template: PODS");
        job.object["metadata"]["labels"] = labels;
        job.object["status"] = json!({ "conditions": [{ "type": "Failed", "status": "True", "reason": reason }] });
        (state(&job), job.check_switchable(snapshot).is_ok())
    };
    let notebook = || json!({ "berth.dev/intent": "notebook" });
    assert_eq!(ended(notebook(), "DeadlineExceeded"), (WorkloadState::Stopped, true));
    assert_eq!(ended(notebook(), "BackoffLimitExceeded"), (WorkloadState::Failed, true));
    assert_eq!(ended(json!({}), "DeadlineExceeded"), (WorkloadState::Failed, false));
    assert!(stored("apps/v1 DaemonSet", "template: PODS").check_switchable(snapshot).is_err());
}
