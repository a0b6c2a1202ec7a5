//! The part of a RayCluster's spec that decides which pods there are.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{EnvFromSource, EnvVar, PodTemplateSpec, ResourceRequirements};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterSpec {
    pub head_group_spec: HeadGroup,
    pub worker_group_specs: Option<Vec<WorkerGroup>>,
    pub enable_in_tree_autoscaling: Option<bool>,
    pub autoscaler_options: Option<AutoscalerOptions>,
    suspend: Option<bool>,
}

impl ClusterSpec {
    pub fn is_suspended(&self) -> bool {
        self.suspend == Some(true)
    }

    pub fn worker_groups(&self) -> &[WorkerGroup] {
        self.worker_group_specs.as_deref().unwrap_or_default()
    }

    pub fn desired_workers(&self) -> usize {
        self.worker_groups().iter().map(WorkerGroup::desired_pods).fold(0, usize::saturating_add)
    }
}

#[derive(Deserialize)]
pub struct HeadGroup {
    pub template: PodTemplateSpec,
    pub labels: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkerGroup {
    pub group_name: String,
    pub template: PodTemplateSpec,
    pub labels: Option<BTreeMap<String, String>>,
    replicas: Option<usize>,
    min_replicas: Option<usize>,
    max_replicas: Option<usize>,
    num_of_hosts: Option<usize>,
    suspend: Option<bool>,
    scale_strategy: Option<ScaleStrategy>,
}

impl WorkerGroup {
    pub fn desired_pods(&self) -> usize {
        if self.suspend == Some(true) {
            return 0;
        }
        let least = self.min_replicas.unwrap_or(0);
        let replicas = match self.replicas {
            Some(replicas) if replicas >= least => replicas.min(self.max_replicas.unwrap_or(usize::MAX)),
            _ => least,
        };
        replicas.saturating_mul(self.num_of_hosts.unwrap_or(1))
    }

    pub fn workers_to_delete(&self) -> &[String] {
        self.scale_strategy.as_ref().and_then(|strategy| strategy.workers_to_delete.as_deref()).unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScaleStrategy {
    workers_to_delete: Option<Vec<String>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AutoscalerOptions {
    pub image: Option<String>,
    pub resources: Option<ResourceRequirements>,
    pub env: Option<Vec<EnvVar>>,
    pub env_from: Option<Vec<EnvFromSource>>,
}
