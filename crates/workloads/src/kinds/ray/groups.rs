//! The pods that the KubeRay operator makes from a cluster's spec.

use berth_model::{
    forecast::Growth,
    forms::RayCluster,
    quantity::Quantity,
    resources::{CPU, MEMORY},
};
use berth_placement::{
    api::{BadField, Container, Requirements},
    api_structs,
};
use serde_json::Value;

use crate::{
    json,
    kinds::{Slot, labels},
};

pub(super) const AUTOSCALER: &str = "autoscaler";
pub(super) const CLUSTER_LABEL: &str = "ray.io/cluster";

api_structs! {
    struct ClusterSpec {
        suspend: bool,
        enable_in_tree_autoscaling: bool,
        autoscaler_options: ContainerOptions,
        history_server_options: HistoryServerOptions,
        worker_group_specs: Vec<WorkerGroup>,
    }

    struct HistoryServerOptions {
        collector_options: Option<ContainerOptions>,
    }

    struct ContainerOptions {
        resources: Option<Requirements>,
    }

    struct WorkerGroup {
        group_name: String,
        suspend: bool,
        replicas: u32,
        min_replicas: u32,
        max_replicas: Option<u32>,
        num_of_hosts: Option<u32>,
    }
}

/// The head, then each worker group, of the spec at a JSON pointer.
pub(super) fn slots(object: &Value, at: &str, cluster: &str) -> Result<Vec<Slot>, BadField> {
    let spec: ClusterSpec = json::read_at(object, at)?;
    let collector = spec.history_server_options.collector_options.as_ref();
    let collector = collector.map(|options| options.container("ray-history-collector", 50, 64));
    let autoscaler = spec.enable_in_tree_autoscaling.then(|| spec.autoscaler_options.container(AUTOSCALER, 500, 512));
    let slot = |node_type: &str, group: &str| Slot {
        selector: labels([(CLUSTER_LABEL, cluster), ("ray.io/node-type", node_type), ("ray.io/group", group)]),
        default_labels: labels([
            ("ray.io/is-ray-node", "yes"),
            ("ray.io/identifier", &format!("{cluster}-{node_type}")),
            ("app.kubernetes.io/name", "kuberay"),
            ("app.kubernetes.io/created-by", "kuberay-operator"),
        ]),
        ..Slot::default()
    };
    let head = Slot {
        name: RayCluster::HEAD.to_owned(),
        count: (!spec.suspend).into(),
        template: format!("{at}/headGroupSpec/template"),
        extra_containers: autoscaler.into_iter().chain(collector.clone()).collect(),
        ..slot("head", "headgroup")
    };
    let workers = spec.worker_group_specs.iter().enumerate().map(|(index, group)| Slot {
        name: group.group_name.clone(),
        count: if spec.suspend { 0 } else { group.pods(group.replicas) },
        replicas: Some(group.replicas),
        fewest: group.min_replicas,
        most: (spec.enable_in_tree_autoscaling && !spec.suspend).then(|| group.pods(Growth::UNBOUNDED)),
        template: format!("{at}/workerGroupSpecs/{index}/template"),
        extra_containers: collector.iter().cloned().collect(),
        extra_init_containers: vec![sized("wait-gcs-ready", 200, 256)],
        ..slot("worker", &group.group_name)
    });
    Ok(std::iter::once(head).chain(workers).collect())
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
    /// The operator's container of this default size. Resources that are set replace the default as a whole.
    fn container(&self, name: &str, millicores: i64, mebibytes: u32) -> Container {
        let default = sized(name, millicores, mebibytes);
        Container { resources: self.resources.clone().unwrap_or(default.resources), ..default }
    }
}

fn sized(name: &str, millicores: i64, mebibytes: u32) -> Container {
    let amounts = [(CPU, Quantity::millis(millicores)), (MEMORY, Quantity::mebibytes(mebibytes))];
    Container::sized(name, amounts.into_iter().map(|(name, amount)| (name.to_owned(), amount)).collect())
}
