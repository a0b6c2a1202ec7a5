//! Head and worker pods, with what KubeRay 1.7 adds to a template that bears on placement or names the cluster.

use std::collections::BTreeMap;

use k8s_openapi::{
    api::core::v1::{Container, EnvVar, EnvVarSource, ObjectFieldSelector, Pod, PodTemplateSpec, ResourceRequirements},
    apimachinery::pkg::{api::resource::Quantity, apis::meta::v1::ObjectMeta},
};

use super::spec::{AutoscalerOptions, ClusterSpec, WorkerGroup};
use crate::objects::SIMULATED;

pub const CLUSTER: &str = "ray.io/cluster";
const GROUP: &str = "ray.io/group";
const NODE_TYPE: &str = "ray.io/node-type";

/// A pod's place in its cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role<'a> {
    Head,
    Worker { group: &'a str },
}

impl<'a> Role<'a> {
    pub fn of(pod: &'a Pod) -> Option<Self> {
        let labels = pod.metadata.labels.as_ref()?;
        match labels.get(NODE_TYPE)?.as_str() {
            "head" => Some(Self::Head),
            _ => Some(Self::Worker { group: labels.get(GROUP)? }),
        }
    }
}

pub fn head(cluster: &str, spec: &ClusterSpec) -> Pod {
    let group = &spec.head_group_spec;
    let mut template = group.template.clone();
    if spec.enable_in_tree_autoscaling == Some(true)
        && let Some(pod) = &mut template.spec
        && let Some(ray) = pod.containers.first()
    {
        let autoscaler = autoscaler(ray, spec.autoscaler_options.clone().unwrap_or_default());
        pod.containers.push(autoscaler);
    }
    pod(cluster, Role::Head, template, group.labels.as_ref())
}

pub fn worker(cluster: &str, group: &WorkerGroup) -> Pod {
    let mut template = group.template.clone();
    if let Some(pod) = &mut template.spec
        && let Some(ray) = pod.containers.first()
    {
        pod.init_containers.get_or_insert_default().push(wait_for_head(ray));
    }
    pod(cluster, Role::Worker { group: &group.group_name }, template, group.labels.as_ref())
}

fn pod(cluster: &str, role: Role, template: PodTemplateSpec, group_labels: Option<&BTreeMap<String, String>>) -> Pod {
    let (node_type, group, stem) = match role {
        Role::Head => ("head", "headgroup", cluster.to_owned()),
        Role::Worker { group } => ("worker", group, format!("{cluster}-{group}")),
    };
    let ObjectMeta { labels, annotations, .. } = template.metadata.unwrap_or_default();
    let mut labels = labels.unwrap_or_default();
    labels.extend(group_labels.cloned().unwrap_or_default());
    let own = [(CLUSTER, cluster), (GROUP, group), (NODE_TYPE, node_type), ("ray.io/is-ray-node", "yes")];
    labels.extend(own.into_iter().chain([(SIMULATED, "true")]).map(|(key, value)| (key.into(), value.into())));

    let mut spec = template.spec.unwrap_or_default();
    if let Some(ray) = spec.containers.first_mut() {
        // Like the operator, this does not look for an earlier entry, so a manifest that has one gets two.
        ray.env.get_or_insert_default().extend(cluster_variables());
    }
    let generate_name = Some(format!("{stem:.50}-{node_type}-").to_lowercase());
    let metadata = ObjectMeta { generate_name, labels: Some(labels), annotations, ..ObjectMeta::default() };
    Pod { metadata, spec: Some(spec), status: None }
}

fn autoscaler(ray: &Container, options: AutoscalerOptions) -> Container {
    Container {
        name: "autoscaler".into(),
        image: options.image.or_else(|| ray.image.clone()),
        env: Some(cluster_variables().into_iter().chain(options.env.into_iter().flatten()).collect()),
        env_from: options.env_from,
        resources: Some(options.resources.unwrap_or_else(|| exactly("500m", "512Mi"))),
        ..Container::default()
    }
}

/// It copies the Ray container's variables before the operator has added its own.
fn wait_for_head(ray: &Container) -> Container {
    Container {
        name: "wait-gcs-ready".into(),
        image: ray.image.clone(),
        env: ray.env.clone(),
        volume_mounts: ray.volume_mounts.clone(),
        security_context: ray.security_context.clone(),
        resources: Some(exactly("200m", "256Mi")),
        ..Container::default()
    }
}

fn cluster_variables() -> [EnvVar; 2] {
    let from_field = |name: &str, field_path: String| EnvVar {
        name: name.into(),
        value: None,
        value_from: Some(EnvVarSource {
            field_ref: Some(ObjectFieldSelector { field_path, api_version: None }),
            ..EnvVarSource::default()
        }),
    };
    [
        from_field("RAY_CLUSTER_NAME", format!("metadata.labels['{CLUSTER}']")),
        from_field("RAY_CLUSTER_NAMESPACE", "metadata.namespace".into()),
    ]
}

fn exactly(cpu: &str, memory: &str) -> ResourceRequirements {
    let amounts = BTreeMap::from([("cpu".into(), Quantity(cpu.into())), ("memory".into(), Quantity(memory.into()))]);
    ResourceRequirements { requests: Some(amounts.clone()), limits: Some(amounts), claims: None }
}
