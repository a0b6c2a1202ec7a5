//! The kinds that Berth declares as data, and the ReplicationController.

use berth_model::workload::Ending;
use berth_workloads::kinds::{self, KindSpec};
use serde_json::json;

use super::{found, manifest, pod, running, submit};
use crate::fixtures::{cluster, kind_of, yaml};

/// Each role is a name and more of its fields.
fn roles(map: &str, container: &str, roles: &[(&str, &str)]) -> String {
    let roles: Vec<_> =
        roles.iter().map(|(role, more)| format!("{role}: {{template: {}, {more}}}", pod(container))).collect();
    format!("{map}ReplicaSpecs: {{{}}}", roles.join(", "))
}

fn kubeflow(kind: &str, spec: &str) -> String {
    manifest("kubeflow.org/v1", kind, spec)
}

fn leader_worker_set(spec: &str, template: &str) -> String {
    let spec = format!("leaderWorkerTemplate: {{workerTemplate: {}, {template}}}, {spec}", pod("c"));
    manifest("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", &spec)
}

fn volcano(spec: &str, first: &str, second: &str) -> String {
    let tasks = format!("tasks: [{{template: {0}, {first}}}, {{template: {0}, {second}}}], {spec}", pod("c"));
    manifest("batch.volcano.sh/v1alpha1", "Job", &tasks)
}

#[test]
fn each_of_berths_own_declarations_is_read_and_right() {
    let declared = kinds::built_in().iter().filter_map(|kind| match kind {
        KindSpec::Declared(declared) => Some((declared.kind(), declared.fault())),
        KindSpec::Coded(_) => None,
    });
    let names = [
        "JAXJob",
        "PyTorchJob",
        "TFJob",
        "XGBoostJob",
        "PaddleJob",
        "MPIJob",
        "LeaderWorkerSet",
        "Notebook",
        "Job.batch.volcano.sh",
    ];
    assert_eq!(Vec::from_iter(declared), names.map(|name| (name, None)));
}

#[test]
fn counts_and_sizes_are_the_operators() {
    let both = [("Master", "replicas: 1"), ("Worker", "replicas: 3")];
    let mpi = |worker| roles("mpi", "c", &[("Launcher", ""), ("Worker", worker)]);
    let leader = format!("size: 3, leaderTemplate: {}", pod("c"));
    let controller = "replicas: 2, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}";
    for (manifest, pods) in [
        (kubeflow("PyTorchJob", &roles("pytorch", "pytorch", &both)), "master 1 x cpu=1; worker 3 x cpu=1 memory=10Mi"),
        (kubeflow("PyTorchJob", &roles("pytorch", "pytorch", &[("Worker", "")])), "worker 1 x cpu=1"),
        (
            kubeflow(
                "TFJob",
                &roles("tf", "tensorflow", &[("Chief", ""), ("ps", "replicas: 2"), ("Worker", "replicas: 4")]),
            ),
            "chief 1 x cpu=1; ps 2 x cpu=1; worker 4 x cpu=1",
        ),
        (kubeflow("XGBoostJob", &roles("xgb", "xgboost", &both)), "master 1 x cpu=1; worker 3 x cpu=1"),
        (kubeflow("PaddleJob", &roles("paddle", "paddle", &both[1..])), "worker 3 x cpu=1"),
        (kubeflow("JAXJob", &roles("jax", "jax", &both[1..])), "worker 3 x cpu=1"),
        (manifest("kubeflow.org/v2beta1", "MPIJob", &mpi("replicas: 2")), "launcher 1 x cpu=1; worker 2 x cpu=1"),
        (kubeflow("MPIJob", &mpi("")), "launcher 1 x cpu=1 ephemeral-storage=5Gi memory=512Mi; worker 0 x cpu=1"),
        (leader_worker_set("", ""), "main 1 x cpu=1"),
        (leader_worker_set("replicas: 2", "size: 3"), "main 6 x cpu=1"),
        (leader_worker_set("replicas: 2", &leader), "leader 2 x cpu=1; worker 4 x cpu=1"),
        (kubeflow("Notebook", &format!("template: {}", pod("x"))), "main 1 x cpu=1"),
        (volcano("", "name: ps, replicas: 2", ""), "ps 2 x cpu=1; default1 0 x cpu=1"),
        (manifest("v1", "ReplicationController", controller), "main 2 x"),
    ] {
        assert_eq!(submit(&manifest, &[], "").has_the_policy().pods(), pods, "{manifest}");
    }
}

#[test]
fn a_template_for_all_is_not_for_a_launcher_and_a_notebook_names_it_itself() {
    let job = roles("mpi", "c", &[("Launcher", ""), ("Worker", "replicas: 1")]);
    let gpu = "cpu=1 memory=2Gi nvidia.com/gpu=1";
    let pods = |spec: &str| submit(&manifest("kubeflow.org/v2beta1", "MPIJob", spec), &["gpu"], "").pods();
    assert_eq!(pods(&job), format!("launcher 1 x cpu=1; worker 1 x {gpu}"));
    assert_eq!(pods(&format!("{job}, runLauncherAsWorker: true")), format!("launcher 1 x {gpu}; worker 1 x {gpu}"));

    let beside =
        roles("jax", "jax", &[("Worker", "")]).replace("containers: [", "containers: [{name: side, image: i}, ");
    let beside = submit(&kubeflow("JAXJob", &beside), &["gpu"], "");
    let containers = &beside.object()["spec"]["jaxReplicaSpecs"]["Worker"]["template"]["spec"]["containers"];
    assert!(containers[0]["resources"].is_null() && containers[1]["resources"]["limits"]["nvidia.com/gpu"] == "1");

    let notebook = submit(&kubeflow("Notebook", &format!("template: {}", pod("x"))), &["gpu"], "");
    assert_eq!(notebook.pods(), format!("main 1 x {gpu}"));
    assert_eq!(notebook.object()["metadata"]["annotations"]["berth.dev/template"], "gpu");
    assert!(notebook.object()["spec"]["template"]["metadata"].is_null());
}

#[test]
fn pods_that_need_each_other_are_a_gang() {
    let workers = |count| kubeflow("JAXJob", &roles("jax", "jax", &[("Worker", count)]));
    submit(&workers("replicas: 8"), &[], "").says("fits", "");
    submit(&workers("replicas: 9"), &[], "").says("unschedulable", "Start with 8 replicas of worker");

    let tasks = |spec| submit(&volcano(spec, "name: a, replicas: 4", "name: b, replicas: 5"), &[], "");
    tasks("").says("unschedulable", "");
    tasks("minAvailable: 9").says("unschedulable", "");
    tasks("minAvailable: 8").says("unknown", "The scheduler volcano places");
}

#[test]
fn each_exclusive_group_needs_a_domain_of_its_own() {
    let exclusive = |replicas: &str| {
        let annotation = "name: x, annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: team}";
        let manifest = leader_worker_set(replicas, &format!("size: 2, leaderTemplate: {}", pod("c")));
        submit(&manifest.replace("name: x", annotation), &[], "")
    };
    exclusive("replicas: 1").says("fits", "");
    exclusive("replicas: 2").says("unschedulable", "");
}

#[test]
fn what_the_operator_adds_or_refuses_counts() {
    let claims = "volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: none}}]";
    let mounting =
        leader_worker_set("", claims).replace("image: i", "image: i, volumeMounts: [{name: data, mountPath: /d}]");
    submit(&mounting, &[], "").says("unschedulable", "none");
    let tasks = |spec| submit(&volcano(spec, "name: a, replicas: 1", "name: b"), &[], "");
    tasks("volumes: [{mountPath: /d, volumeClaimName: gone}]").says("unschedulable", "gone");
    tasks("priorityClassName: urgent").says("rejected", "urgent");
    tasks("minAvailable: 2").says("rejected", "minAvailable above");
    let elastic = roles("pytorch", "pytorch", &[("Worker", "replicas: 12")]) + ", elasticPolicy: {minReplicas: 9}";
    assert!(
        submit(&kubeflow("PyTorchJob", &elastic), &[], "")
            .forecast()
            .suggestions
            .iter()
            .all(|it| !it.message.contains("replicas"))
    );
    tasks("schedulerName: default-scheduler").says("fits", "");

    let torch = |container, role| submit(&kubeflow("PyTorchJob", &roles("pytorch", container, &[role])), &[], "");
    torch("main", ("Worker", "")).says("rejected", "a container named pytorch");
    torch("pytorch", ("Master", "replicas: 2")).says("rejected", "just one Master");
    let idle = roles("mpi", "c", &[("Launcher", ""), ("Worker", "")]);
    submit(&manifest("kubeflow.org/v2beta1", "MPIJob", &idle), &[], "").says("rejected", "at least one replica");
}

#[test]
fn pods_are_found_by_their_operators_labels() {
    let of = |kind: &str, role: &str| {
        let labels = format!("job-name: x, $operator-name: {}-controller, $replica-type: {role}", kind.to_lowercase());
        running(
            &format!("{}-{role}", &kind.to_lowercase()[..2]),
            ["kubeflow.org/v1", kind, "x"],
            &format!("${labels}").replace('$', "training.kubeflow.org/"),
        )
    };
    let job = kubeflow("PyTorchJob", &roles("pytorch", "pytorch", &[("Master", "replicas: 1"), ("Worker", "")]));
    let pods = [of("PyTorchJob", "master"), of("PyTorchJob", "worker"), of("TFJob", "worker")].concat();
    assert_eq!(found(&job, &pods), "master: py-master; worker: py-worker");

    let member = |name, set, index| {
        let labels =
            format!("leaderworkerset.sigs.k8s.io/name: x, leaderworkerset.sigs.k8s.io/worker-index: '{index}'");
        running(name, ["apps/v1", "StatefulSet", set], &labels)
    };
    let group = member("x-0", "x", 0) + &member("x-0-1", "x-0", 1);
    assert_eq!(
        found(&leader_worker_set("", &format!("size: 2, leaderTemplate: {}", pod("c"))), &group),
        "leader: x-0; worker: x-0-1"
    );

    let task =
        running("task", ["batch.volcano.sh/v1alpha1", "Job", "x"], "volcano.sh/job-name: x, volcano.sh/task-spec: a");
    let namesakes = task + &running("plain", ["batch/v1", "Job", "x"], "batch.kubernetes.io/job-name: x");
    assert_eq!(found(&volcano("", "name: a, replicas: 1", "name: b"), &namesakes), "a: task; b: ");
    assert_eq!(found(&manifest("batch/v1", "Job", &format!("template: {}", pod("c"))), &namesakes), "main: plain");
}

#[test]
fn an_end_and_a_stop_are_read_as_each_operator_writes_them() {
    let ending = |manifest: &str, status: &str| {
        let mut object = yaml(manifest);
        object["status"] = yaml(status);
        kind_of(&object).ending(&object).map(|Ending { failed, message }| (failed, message))
    };
    let (job, tasks) = (kubeflow("TFJob", ""), volcano("", "", ""));
    let conditions =
        |last| format!("conditions: [{{type: Created, status: 'True', message: made}}, {{{last}, message: why}}]");
    assert_eq!(ending(&job, "{}"), None);
    assert_eq!(ending(&job, &conditions("type: Failed, status: 'False'")), None);
    assert_eq!(ending(&job, &conditions("type: Failed, status: 'True'")), Some((true, "why".to_owned())));
    assert_eq!(ending(&job, &conditions("type: Succeeded, status: 'True'")), Some((false, "why".to_owned())));
    assert_eq!(ending(&tasks, "state: {phase: Terminated}"), Some((true, String::new())));

    let mut notebook = yaml(&kubeflow("Notebook", &format!("template: {}", pod("x"))));
    notebook["metadata"]["annotations"] = json!({ "kubeflow-resource-stopped": "false" });
    assert!(kind_of(&notebook).slots(&notebook, &cluster(&[])).unwrap()[0].is_suspended);
}

#[test]
fn kueue_queues_the_kinds_that_it_knows() {
    let queued = |manifest: String| {
        submit(&manifest.replace("name: x", "name: x, labels: {kueue.x-k8s.io/queue-name: q}"), &[], QUEUE)
    };
    const QUEUE: &str = "{kind: ResourceFlavor, metadata: {name: f}}\n---\n\
        {kind: LocalQueue, metadata: {name: q, namespace: team}, spec: {clusterQueue: c}}\n---\n\
        {kind: ClusterQueue, metadata: {name: c}, spec: {namespaceSelector: {}, resourceGroups: \
        [{coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 2}]}]}]}}";
    let mpi = |workers| roles("mpi", "c", &[("Launcher", ""), ("Worker", workers)]);
    queued(manifest("kubeflow.org/v2beta1", "MPIJob", &mpi("replicas: 1"))).says("fits", "");
    queued(manifest("kubeflow.org/v2beta1", "MPIJob", &mpi("replicas: 2"))).says("unschedulable", "at most 2 CPU");
    assert!(queued(kubeflow("MPIJob", &mpi("replicas: 2"))).forecast().queue.is_none());
}

#[test]
fn a_kind_is_typed_as_kubectl_takes_it() {
    for (typed, kind) in [
        ("job", "Job"),
        ("jobs.batch", "Job"),
        ("jobs.batch.volcano.sh", "Job.batch.volcano.sh"),
        ("vcjob", "Job.batch.volcano.sh"),
        ("pytorchjobs", "PyTorchJob"),
        ("lws", "LeaderWorkerSet"),
    ] {
        assert_eq!(kinds::typed(typed, &cluster(&[])).unwrap().name(), kind);
    }
}
