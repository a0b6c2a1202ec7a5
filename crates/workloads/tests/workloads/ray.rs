use berth_model::quantity::Quantity;
use berth_workloads::kinds::{Kind, ray::RayCluster};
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
    let patch = RayCluster.scale(&manifest, "w", 1, &["pending", "young", "old"]).unwrap();
    let values: Vec<_> = patch.as_array().unwrap().iter().map(|step| &step["value"]).collect();
    assert_eq!(json!(values), json!(["w", 1, 1, { "workersToDelete": ["pending", "young"] }]));
}
