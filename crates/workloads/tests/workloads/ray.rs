use berth_model::{forecast::Code, quantity::Quantity};
use berth_workloads::kinds::{
    KindSpec,
    ray::{RAY_CLUSTER, RAY_JOB, RAY_SERVICE},
};
use serde_json::{Value, json};

use crate::fixtures::*;

fn copies(container: &Value) -> usize {
    container["env"].as_array().map_or(0, |env| env.iter().filter(|entry| entry["name"] == "RAY_CLUSTER_NAME").count())
}

fn with_workers(fields: &str) -> Value {
    let mut manifest = ray_cluster("containers: [{name: ray}]");
    manifest["spec"]["workerGroupSpecs"] =
        yaml(&format!("[{{groupName: w, template: {{spec: {{containers: [{{name: ray}}]}}}}, {fields}}}]"));
    manifest
}

#[test]
fn berth_gives_the_cluster_name_only_to_containers_that_the_operator_leaves_out() {
    let rendered =
        rendered(ray_cluster("{containers: [{name: ray}, {name: logs}], initContainers: [{name: setup}]}"), &team(""));
    let pod = head(&rendered);
    assert_eq!([&pod["containers"][0], &pod["containers"][1], &pod["initContainers"][0]].map(copies), [0, 1, 1]);
    assert_eq!(
        pod["containers"][1]["env"][0]["valueFrom"]["fieldRef"]["fieldPath"],
        "metadata.labels['ray.io/cluster']"
    );
}

#[test]
fn a_users_own_copy_of_the_cluster_name_is_not_doubled() {
    let own = "env: [{name: RAY_CLUSTER_NAME, value: train}]";
    let rendered =
        rendered(ray_cluster(&format!("containers: [{{name: ray, {own}}}, {{name: logs, {own}}}]")), &team(""));
    assert_eq!([0, 1].map(|index| copies(&head(&rendered)["containers"][index])), [0, 1]);
    assert_eq!(rendered.conflicts, []);
}

#[test]
fn another_value_for_the_cluster_name_is_a_conflict() {
    let manifest = ray_cluster("containers: [{name: ray, env: [{name: RAY_CLUSTER_NAME, value: other}]}]");
    assert_eq!(
        conflicts(&rendered(manifest, &team(""))),
        [r#"For head, the variable ray/RAY_CLUSTER_NAME is "other" in the manifest and "train" in operator kuberay."#]
    );
}

#[test]
fn workers_are_counted_as_the_operator_counts_them() {
    for (fields, pods) in [
        ("replicas: 3", 3),
        ("replicas: 1, minReplicas: 2", 2),
        ("replicas: 9, maxReplicas: 4, numOfHosts: 2", 8),
        ("replicas: 3, suspend: true", 0),
    ] {
        assert_eq!(rendered(with_workers(fields), &team("")).pod_sets[1].count, pods, "{fields}");
    }
}

#[test]
fn the_operators_own_containers_count_towards_the_requests() {
    let mut manifest = with_workers("replicas: 1");
    manifest["spec"]["enableInTreeAutoscaling"] = true.into();
    let cpu: Vec<_> = rendered(manifest, &team("")).pod_sets.iter().map(|set| set.pod.requests()["cpu"]).collect();
    assert_eq!(cpu, [2500, 200].map(Quantity::millis));
}

#[test]
fn scaling_an_autoscaled_group_down_moves_its_minimum_and_names_the_workers_to_remove() {
    let mut manifest = with_workers("replicas: 3, minReplicas: 2, maxReplicas: 5");
    manifest["spec"]["enableInTreeAutoscaling"] = true.into();
    let workers = &RAY_CLUSTER.slots(&manifest, &team("{}")).unwrap()[1];
    let patch = RAY_CLUSTER.scale(&manifest, workers, 1, &["pending", "young", "old"]).unwrap();
    let values: Vec<_> = patch.as_array().unwrap().iter().map(|step| &step["value"]).collect();
    assert_eq!(json!(values), json!(["w", 1, 1, { "workersToDelete": ["pending", "young"] }]));
}

#[test]
fn the_history_collector_may_use_more_than_it_requests() {
    let mut manifest = with_workers("replicas: 1");
    manifest["spec"]["historyServerOptions"] = json!({ "collectorOptions": {} });
    let collector = rendered(manifest, &team("")).pod_sets[1].pod.spec.containers.pop().unwrap();
    let expected = "{requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 200m, memory: 256Mi}}";
    assert_eq!(json!(collector.resources), yaml(expected));
}

#[test]
fn a_groups_own_labels_outrank_its_templates_but_not_the_operators() {
    let mut manifest = with_workers("labels: {tier: gold, ray.io/group: other}");
    manifest["spec"]["workerGroupSpecs"][0]["template"]["metadata"] = json!({ "labels": { "tier": "tin" } });
    let labels = rendered(manifest, &team("")).pod_sets.remove(1).pod.metadata.labels;
    assert_eq!([&labels["tier"], &labels["ray.io/group"]], ["gold", "w"]);
}

#[test]
fn what_the_operator_would_make_no_pods_for_is_rejected() {
    let objections = |kind: &KindSpec, name: usize, spec: &str| {
        let object = json!({ "metadata": { "name": "a".repeat(name) }, "spec": yaml(spec) });
        kind.objections(&object, &team("{}")).into_iter().map(|finding| finding.message).collect::<String>()
    };
    assert_eq!(objections(&RAY_CLUSTER, 53, "workerGroupSpecs: [{minReplicas: 1, maxReplicas: 1, suspend: true}]"), "");
    assert_eq!(objections(&RAY_JOB, 47, "{suspend: true, shutdownAfterJobFinishes: true, rayClusterSpec: {}}"), "");
    let selects = "clusterSelector: {ray.io/cluster: a}";
    for (kind, name, spec, words) in [
        (&RAY_CLUSTER, 54, "", "at most 53 characters"),
        (&RAY_JOB, 48, "", "at most 47 characters"),
        (&RAY_SERVICE, 48, "", "at most 47 characters"),
        (&RAY_CLUSTER, 1, "workerGroupSpecs: [{minReplicas: 2, maxReplicas: 1}]", "above maxReplicas"),
        (
            &RAY_CLUSTER,
            1,
            "enableInTreeAutoscaling: true, workerGroupSpecs: [{suspend: true}]",
            "beside the autoscaler",
        ),
        (&RAY_JOB, 1, "suspend: true", "needs shutdownAfterJobFinishes"),
        (&RAY_JOB, 1, &format!("suspend: true, {selects}"), "suspend does not go"),
        (&RAY_JOB, 1, "clusterSelector: {team: a}", "must name a cluster"),
        (&RAY_JOB, 1, &format!("submissionMode: SidecarMode, {selects}"), "SidecarMode does not go"),
        (&RAY_JOB, 1, "submissionMode: SidecarMode, submitterPodTemplate: {}", "no submitterPodTemplate"),
        (&RAY_JOB, 1, "ttlSecondsAfterFinished: 5", "ttlSecondsAfterFinished needs"),
        (&RAY_JOB, 1, "runtimeEnvYAML: '[a'", "runtimeEnvYAML"),
        (&RAY_JOB, 1, "activeDeadlineSeconds: 0", "must be above 0"),
        (&RAY_JOB, 1, "deletionStrategy: {onSuccess: {policy: DeleteSelf}}", "both onSuccess and onFailure"),
        (
            &RAY_JOB,
            1,
            "deletionStrategy: {deletionRules: [{policy: DeleteSelf, condition: {jobStatus: FAILED}}, \
             {policy: DeleteCluster, condition: {jobStatus: FAILED, ttlSeconds: 9}}]}",
            "must not fall",
        ),
        (
            &RAY_CLUSTER,
            1,
            "headGroupSpec: {rayStartParams: {num-cpus: '1'}, resources: {CPU: '1'}}",
            "both in rayStartParams",
        ),
        (
            &RAY_CLUSTER,
            1,
            "headGroupSpec: {rayStartParams: {redis-password: x}}, gcsFaultToleranceOptions: {}",
            "redis-password",
        ),
        (&RAY_CLUSTER, 1, "workerGroupSpecs: [{idleTimeoutSeconds: 5}]", "version: v2"),
        (&RAY_CLUSTER, 1, "rayVersion: 2.51.1, authOptions: {mode: token}", "2.52.0 or later"),
    ] {
        assert!(objections(kind, name, &format!("{{{spec}}}")).contains(words), "{spec}");
    }
    let rejections = rendered(with_workers("minReplicas: 2, maxReplicas: 1"), &team("")).rejections;
    assert_eq!(rejections.iter().map(|rejection| rejection.code).collect::<Vec<_>>(), [Code::InvalidSpec]);
}
