use k8s_openapi::api::core::v1::{Container, Pod};
use serde_json::{Value, from_value, json};

use super::{
    plan::{self, Plan},
    pods::{self, Role},
    spec::ClusterSpec,
};

/// A cluster with one worker group, `w`. The arguments add fields to the spec and to the group.
fn spec(mut cluster: Value, mut group: Value) -> ClusterSpec {
    let template = json!({
        "metadata": {"labels": {"team": "a", "ray.io/cluster": "another"}},
        "spec": {"containers": [
            {"name": "ray", "image": "ray:2", "resources": {"requests": {"cpu": 1}}},
            {"name": "sidecar"},
        ]},
    });
    group["groupName"] = "w".into();
    group["template"] = template.clone();
    cluster["headGroupSpec"] = json!({"template": template});
    cluster["workerGroupSpecs"] = json!([group]);
    from_value(cluster).unwrap()
}

/// A head if `name` starts with `h`, and otherwise a worker of `w`.
fn pod(name: &str, phase: &str) -> Pod {
    let node_type = if name.starts_with('h') { "head" } else { "worker" };
    let labels = json!({"ray.io/node-type": node_type, "ray.io/group": "w"});
    from_value(json!({"metadata": {"name": name, "labels": labels}, "status": {"phase": phase}})).unwrap()
}

fn terminating(name: &str) -> Pod {
    let mut pod = pod(name, "Running");
    pod.metadata.deletion_timestamp = from_value(json!("2026-01-01T00:00:00Z")).unwrap();
    pod
}

#[track_caller]
fn check(spec: &ClusterSpec, pods: &[Pod], create: &[Role], delete: &[&str]) {
    let plan = Plan::new("c", spec, pods);
    assert_eq!(plan.create.iter().filter_map(Role::of).collect::<Vec<_>>(), create);
    assert_eq!(plan.delete, delete);
}

const WORKER: Role = Role::Worker { group: "w" };

fn cluster_names(containers: &[Container]) -> Vec<(&str, usize)> {
    let count = |container: &Container| container.env.iter().flatten().filter(|v| v.name == "RAY_CLUSTER_NAME").count();
    containers.iter().map(|container| (container.name.as_str(), count(container))).collect()
}

#[test]
fn replicas_are_held_between_the_bounds_and_multiplied_by_hosts() {
    for (group, expected) in [
        (json!({}), 0),
        (json!({"replicas": 3}), 3),
        (json!({"minReplicas": 2}), 2),
        (json!({"replicas": 1, "minReplicas": 2, "maxReplicas": 4}), 2),
        (json!({"replicas": 9, "minReplicas": 2, "maxReplicas": 4}), 4),
        (json!({"replicas": 9, "maxReplicas": 4, "numOfHosts": 2}), 8),
        (json!({"replicas": 3, "minReplicas": 1, "suspend": true}), 0),
    ] {
        assert_eq!(spec(json!({}), group.clone()).desired_workers(), expected, "{group}");
    }
}

#[test]
fn only_missing_pods_are_created() {
    let spec = spec(json!({}), json!({"replicas": 2}));
    check(&spec, &[], &[Role::Head, WORKER, WORKER], &[]);
    check(&spec, &[pod("h", "Pending"), pod("a", "Pending")], &[WORKER], &[]);
    check(&spec, &[pod("h", "Running"), pod("a", "Running"), pod("b", "Pending")], &[], &[]);
}

#[test]
fn a_worker_is_replaced_at_once_and_a_head_when_it_is_gone() {
    let spec = spec(json!({}), json!({"replicas": 1}));
    check(&spec, &[terminating("h"), terminating("a")], &[WORKER], &[]);
    check(&spec, &[pod("h", "Failed"), pod("a", "Failed")], &[WORKER], &["h", "a"]);
}

#[test]
fn scaling_down_takes_named_workers_and_then_waiting_ones() {
    let pods = [pod("h", "Running"), pod("a", "Pending"), pod("b", "Running"), pod("c", "Running")];
    check(&spec(json!({}), json!({"replicas": 2})), &pods, &[], &["a"]);
    check(&spec(json!({}), json!({"replicas": 2, "scaleStrategy": {"workersToDelete": ["b"]}})), &pods, &[], &["b"]);
}

#[test]
fn a_suspended_cluster_has_no_pods() {
    let spec = spec(json!({"suspend": true}), json!({"replicas": 1}));
    check(&spec, &[pod("h", "Running"), pod("a", "Running")], &[], &["h", "a"]);
    assert_eq!(plan::status(&spec, &[])["state"], "suspended");
}

#[test]
fn a_huge_group_is_created_in_batches() {
    let spec = spec(json!({}), json!({"replicas": u64::MAX, "numOfHosts": 2}));
    assert!(Plan::new("c", &spec, &[]).create.len() < 100);
}

#[test]
fn a_cluster_is_ready_when_all_its_pods_run() {
    let spec = spec(json!({}), json!({"replicas": 1}));
    assert_eq!(plan::status(&spec, &[pod("h", "Running"), pod("a", "Pending")])["state"], Value::Null);
    assert_eq!(plan::status(&spec, &[pod("h", "Running"), pod("a", "Running")])["state"], "ready");
}

#[test]
fn the_cluster_name_is_appended_to_the_ray_container_and_the_autoscaler_only() {
    let options = json!({"env": [{"name": "RAY_CLUSTER_NAME", "value": "mine"}]});
    let spec = spec(json!({"enableInTreeAutoscaling": true, "autoscalerOptions": options}), json!({}));
    let head = pods::head("c", &spec).spec.unwrap();
    assert_eq!(cluster_names(&head.containers), [("ray", 1), ("sidecar", 0), ("autoscaler", 2)]);
    let worker = pods::worker("c", &spec.worker_groups()[0]).spec.unwrap();
    assert_eq!(cluster_names(&worker.containers), [("ray", 1), ("sidecar", 0)]);
    assert_eq!(cluster_names(&worker.init_containers.unwrap()), [("wait-gcs-ready", 0)]);
}

#[test]
fn the_autoscaler_has_default_resources_unless_its_options_replace_them() {
    let requests = |options: Value| {
        let spec = spec(json!({"enableInTreeAutoscaling": true, "autoscalerOptions": options}), json!({}));
        json!(pods::head("c", &spec))["spec"]["containers"][2]["resources"]["requests"].clone()
    };
    assert_eq!(requests(Value::Null), json!({"cpu": "500m", "memory": "512Mi"}));
    assert_eq!(requests(json!({"resources": {"requests": {"cpu": "2"}}})), json!({"cpu": "2"}));
}

#[test]
fn a_template_keeps_its_labels_but_cannot_claim_another_cluster() {
    let labels = pods::head("c", &spec(json!({}), json!({}))).metadata.labels.unwrap();
    let values = ["team", "ray.io/cluster", "ray.io/group", "berth.dev/simulated"].map(|key| labels[key].as_str());
    assert_eq!(values, ["a", "c", "headgroup", "true"]);
}
