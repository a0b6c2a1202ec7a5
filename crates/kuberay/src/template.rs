use std::collections::BTreeMap;

use berth_k8s::ConfigMap;
use berth_model::{
    StringMap,
    problem::FieldErrors,
    taints::{Effect, Toleration},
    template::{BrokenTemplate, Template},
};
use berth_workloads::template::{self, KubeRayKeys};

use crate::{
    check_namespace,
    proto::{Count, messages},
};

messages! {
    pub struct ComputeTemplate {
        name: String,
        namespace: String,
        cpu: Count,
        memory: Count,
        gpu: Count,
        #[serde(alias = "gpu_accelerator")]
        gpu_accelerator: String,
        tolerations: Vec<Toleration>,
        #[serde(alias = "extended_resources")]
        extended_resources: BTreeMap<String, Count>,
        #[serde(alias = "memory_unit")]
        memory_unit: String,
        #[serde(alias = "node_selector")]
        #[schema(inline)]
        node_selector: StringMap,
    }
}

impl ComputeTemplate {
    pub fn read(config_map: &ConfigMap) -> Result<Self, BrokenTemplate> {
        template::read(config_map)?;
        let stored = KubeRayKeys::read(&config_map.data);
        Ok(Self {
            name: config_map.metadata.name.clone(),
            namespace: config_map.metadata.namespace.clone(),
            cpu: Count(stored.cpu),
            memory: Count(stored.memory),
            gpu: Count(stored.gpu),
            gpu_accelerator: stored.gpu_accelerator,
            tolerations: stored.tolerations,
            extended_resources: stored
                .extended_resources
                .into_iter()
                .map(|(name, count)| (name, Count(count)))
                .collect(),
            memory_unit: stored.memory_unit,
            node_selector: stored.node_selector,
        })
    }

    /// What to store for a request to `namespace`.
    pub fn into_stored(self, namespace: &str) -> Result<ConfigMap, FieldErrors> {
        let mut errors = FieldErrors::default();
        errors.note("name", Template::check_name(&self.name));
        errors.note("namespace", check_namespace(&self.namespace, namespace));
        let keys = KubeRayKeys {
            cpu: *self.cpu,
            memory: *self.memory,
            memory_unit: self.memory_unit,
            gpu: *self.gpu,
            gpu_accelerator: self.gpu_accelerator,
            extended_resources: self.extended_resources.into_iter().map(|(name, count)| (name, *count)).collect(),
            tolerations: self.tolerations.into_iter().map(as_kuberay_means).collect(),
            node_selector: self.node_selector,
        };
        let stored = template::stored(namespace, &self.name, template::identified(keys.data(), &self.name, namespace));
        if let Err(BrokenTemplate { key, cause, .. }) = template::read(&stored) {
            errors.add(key, cause);
        }
        errors.into_result(stored)
    }
}

/// KubeRay takes no effect for `PreferNoSchedule`. To Kubernetes, and in a stored template, it means every effect.
fn as_kuberay_means(sent: Toleration) -> Toleration {
    Toleration { effect: sent.effect.or(Some(Effect::PreferNoSchedule)), ..sent }
}
