//! The pods that the KubeRay operator makes from a cluster's spec.

use berth_k8s::{BadField, Container, Requirements, api_structs};
use berth_model::{StringMap, forecast::Growth, launch::RayCluster};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::{
    json,
    kinds::{Maker, QUEUE_LABEL, Slot, labels, size},
};

pub(super) const AUTOSCALER: &str = "autoscaler";
pub(super) const COLLECTOR: &str = "ray-history-collector";
pub(super) const GCS_WAITER: &str = "wait-gcs-ready";
pub(super) const CLUSTER_LABEL: &str = "ray.io/cluster";
const NODE_TYPE_LABEL: &str = "ray.io/node-type";
const GROUP_LABEL: &str = "ray.io/group";

api_structs! {
    struct ClusterSpec {
        suspend: bool,
        enable_in_tree_autoscaling: bool,
        autoscaler_options: ContainerOptions,
        history_server_options: HistoryServerOptions,
        head_group_spec: HeadGroup,
        worker_group_specs: Vec<WorkerGroup>,
    }

    struct HeadGroup {
        labels: StringMap,
    }

    struct HistoryServerOptions {
        collector_options: Option<ContainerOptions>,
    }

    struct ContainerOptions {
        resources: Option<Requirements>,
    }

    struct WorkerGroup {
        group_name: String,
        labels: StringMap,
        suspend: bool,
        replicas: u32,
        #[serde(deserialize_with = "at_least_zero")]
        min_replicas: u32,
        max_replicas: Option<u32>,
        num_of_hosts: Option<u32>,
    }
}

/// The API server stores a negative bound, and the operator objects to it.
fn at_least_zero<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Ok(Option::<i32>::deserialize(deserializer)?.unwrap_or_default().max(0).unsigned_abs())
}

/// The head, then each worker group, of the spec at a JSON pointer.
pub(super) fn slots(object: &Value, at: &str, maker: Maker) -> Result<Vec<Slot>, BadField> {
    let (cluster, is_known) = match &maker {
        Maker::Named(name) => (name.clone(), true),
        Maker::Under(owner) => (format!("{owner}-xxxxx"), false),
        Maker::Any | Maker::Labelled => (String::new(), false),
    };
    let spec: ClusterSpec = json::read_at(object, at)?;
    let collector = spec.history_server_options.collector_options.as_ref();
    let collector = collector.map(|options| {
        options.container(Container {
            resources: Requirements { requests: size(50, 64), limits: size(200, 256) },
            name: COLLECTOR.to_owned(),
            ..Container::default()
        })
    });
    let autoscaler =
        spec.enable_in_tree_autoscaling.then(|| spec.autoscaler_options.container(sized(AUTOSCALER, 500, 512)));
    // Kueue resumes a cluster that it has queued, and takes quota for all of it.
    let is_off = spec.suspend && object["metadata"]["labels"][QUEUE_LABEL].is_null();
    let slot = |node_type: &str, group: &str, own: &StringMap| Slot {
        is_suspended: spec.suspend && !is_off,
        extra_labels: own.clone().into_iter().filter(|(key, _)| key != CLUSTER_LABEL).collect(),
        selector: labels([(NODE_TYPE_LABEL, node_type), (GROUP_LABEL, group)])
            .into_iter()
            .chain(is_known.then(|| (CLUSTER_LABEL.to_owned(), cluster.clone())))
            .collect(),
        maker: maker.clone(),
        owner: Some(super::RAY_CLUSTER.resource()),
        default_labels: labels([
            (CLUSTER_LABEL, &cluster),
            ("ray.io/is-ray-node", "yes"),
            ("ray.io/identifier", &format!("{cluster}-{node_type}")),
            ("app.kubernetes.io/name", "kuberay"),
            ("app.kubernetes.io/created-by", "kuberay-operator"),
        ]),
        ..Slot::default()
    };
    let head = Slot {
        name: RayCluster::HEAD.to_owned(),
        is_head: true,
        count: (!is_off).into(),
        template: format!("{at}/headGroupSpec/template"),
        extra_containers: autoscaler.into_iter().chain(collector.clone()).collect(),
        ..slot("head", "headgroup", &spec.head_group_spec.labels)
    };
    let workers = spec.worker_group_specs.iter().enumerate().map(|(index, group)| Slot {
        name: set_name(&group.group_name).to_owned(),
        count: if is_off { 0 } else { group.pods(group.replicas) },
        // Kueue heeds neither the bounds nor a group's `suspend`.
        charged: Some(group.replicas.saturating_mul(group.num_of_hosts.unwrap_or(1).max(1))),
        replicas: Some(group.replicas),
        fewest: group.min_replicas,
        ceiling: group.max_replicas,
        most: (spec.enable_in_tree_autoscaling && !is_off).then(|| group.pods(Growth::UNBOUNDED)),
        template: format!("{at}/workerGroupSpecs/{index}/template"),
        extra_containers: collector.iter().cloned().collect(),
        extra_init_containers: vec![sized(GCS_WAITER, 200, 256)],
        ..slot("worker", &group.group_name, &group.labels)
    });
    let slots = std::iter::once(head).chain(workers);
    Ok(slots.map(|slot| Slot { supplied_volumes: scratch_volumes(object, &slot), ..slot }).collect())
}

pub(super) fn pod_set_of(labels: &Value) -> Option<&str> {
    if labels[NODE_TYPE_LABEL] == "head" { Some(RayCluster::HEAD) } else { labels[GROUP_LABEL].as_str().map(set_name) }
}

/// The operator lets a group of workers have the name that the head's pod set has.
fn set_name(group: &str) -> &str {
    if group == RayCluster::HEAD { "head-workers" } else { group }
}

impl WorkerGroup {
    fn pods(&self, replicas: u32) -> u32 {
        let held = if replicas < self.min_replicas {
            self.min_replicas
        } else {
            replicas.min(self.max_replicas.unwrap_or(u32::MAX))
        };
        if self.suspend { 0 } else { held.saturating_mul(self.num_of_hosts.unwrap_or(1)) }
    }
}

impl ContainerOptions {
    /// The operator's container. Resources that are set replace the default as a whole.
    fn container(&self, default: Container) -> Container {
        Container { resources: self.resources.clone().unwrap_or(default.resources), ..default }
    }
}

/// Ray's shared memory, and its logs where a container of the operator's reads them, unless the template has its own.
fn scratch_volumes(object: &Value, slot: &Slot) -> Vec<Value> {
    let pod = &object.pointer(&slot.template).unwrap_or(&Value::Null)["spec"];
    let has_memory = json::items(&pod["containers"][0]["volumeMounts"]).iter().any(|it| it["mountPath"] == "/dev/shm");
    let names = [(!has_memory).then_some("shared-mem"), (!slot.extra_containers.is_empty()).then_some("ray-logs")];
    let is_missing = |name: &&str| json::items(&pod["volumes"]).iter().all(|own| own["name"] != *name);
    names.into_iter().flatten().filter(is_missing).map(|name| json!({ "name": name, "emptyDir": {} })).collect()
}

fn sized(name: &str, millicores: i64, mebibytes: u32) -> Container {
    Container::sized(name, size(millicores, mebibytes))
}

/// A JSON patch that scales one worker group of the spec at a JSON pointer.
pub(super) fn scale(object: &Value, at: &str, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
    let spec = object.pointer(at)?;
    let groups = json::items(&spec["workerGroupSpecs"]);
    let (index, group) =
        groups.iter().enumerate().find(|(_, group)| group["groupName"].as_str().map(set_name) == Some(pod_set))?;
    let path = |field: &str| format!("{at}/workerGroupSpecs/{index}/{field}");
    let set = |field: &str| json!({ "op": "add", "path": path(field), "value": replicas });
    let mut patch =
        vec![json!({ "op": "test", "path": path("groupName"), "value": group["groupName"] }), set("replicas")];
    // The operator holds `replicas` between the bounds, so a bound that is in the way moves along.
    if group["minReplicas"].as_u64().is_some_and(|least| least > replicas.into()) {
        patch.push(set("minReplicas"));
    }
    if group["maxReplicas"].as_u64().is_some_and(|most| most < replicas.into()) {
        patch.push(set("maxReplicas"));
    }
    // Beside the autoscaler, the operator removes only the workers that are named to it.
    let kept = u64::from(replicas).saturating_mul(group["numOfHosts"].as_u64().unwrap_or(1));
    let surplus = pods.len().saturating_sub(usize::try_from(kept).unwrap_or(usize::MAX));
    if spec["enableInTreeAutoscaling"] == true && surplus > 0 {
        let strategy = json!({ "workersToDelete": pods[..surplus] });
        patch.push(json!({ "op": "add", "path": path("scaleStrategy"), "value": strategy }));
    }
    Some(patch.into())
}

/// Gives each group of `spec` the count that Ray's autoscaler has set in `stored`, within the group's new bounds.
/// Returns the groups that asked for another.
pub(super) fn keep_autoscaled(spec: &mut Value, stored: &Value) -> Vec<String> {
    let autoscales = [&*spec, stored].iter().all(|spec| spec["enableInTreeAutoscaling"] == true);
    let groups = spec.get_mut("workerGroupSpecs").and_then(Value::as_array_mut).filter(|_| autoscales);
    let overruled = groups.into_iter().flatten().filter_map(|group| {
        let old = json::items(&stored["workerGroupSpecs"]).iter().find(|old| old["groupName"] == group["groupName"])?;
        json::copy_at(old, group, "/scaleStrategy");
        let [least, most] = ["minReplicas", "maxReplicas"].map(|bound| group[bound].as_u64());
        let replicas = old["replicas"].as_u64()?.min(most.unwrap_or(u64::MAX)).max(least.unwrap_or(0));
        let asked = group.as_object_mut()?.insert("replicas".to_owned(), replicas.into())?;
        (asked != replicas).then(|| json::text(&group["groupName"]))
    });
    overruled.collect()
}
