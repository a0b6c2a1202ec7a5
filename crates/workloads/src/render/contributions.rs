//! What each layer asks for.

use berth_model::{
    forecast::{Code, Finding},
    layers::{Conflict, Field, LIMIT_PREFIX, Layer, Resolved, Source},
    resources::Resources,
    template::Template,
};
use berth_placement::{
    api::{Container, Namespace, Pod, Requirements},
    layers::{self, Contribution},
    snapshot::Snapshot,
};

use super::Treatment;
use crate::{kinds::Slot, policy::Policy, template};

/// The layers that come from the cluster, and what is wrong with those that were asked for.
pub(super) struct Surroundings<'a> {
    namespace: &'a str,
    snapshot: &'a Snapshot,
    pub treatment: Treatment,
    policy: Option<Contribution>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

impl<'a> Surroundings<'a> {
    pub fn of(namespace: &'a str, treatment: Treatment, snapshot: &'a Snapshot) -> Self {
        let object = snapshot.named::<Namespace>(namespace).filter(|_| treatment.has_layers());
        let (policy, errors) = match object.map(Policy::of).transpose() {
            Ok(policy) => (policy, Vec::new()),
            Err(fault) => (None, vec![Code::MalformedPolicy.says(fault.to_string())]),
        };
        let policy = policy.map(|Policy { node_selector, tolerations }| Contribution {
            node_selector,
            tolerations,
            ..Contribution::empty(Source::new(Layer::Namespace, namespace))
        });
        Self { namespace, snapshot, treatment, policy, errors, warnings: Vec::new() }
    }

    pub fn template(&mut self, name: &str, slot: &Slot) -> Option<Contribution> {
        let missing = || Code::TemplateNotFound.says(format!("Namespace {} has no template {name}.", self.namespace));
        let found = self.snapshot.get(self.namespace, name).ok_or_else(missing).and_then(|config_map| {
            template::read(config_map).map_err(|broken| Code::MalformedTemplate.says(broken.to_string()))
        });
        let mut layer = template_layer(&found.map_err(|finding| self.errors.push(finding)).ok()?);
        if !slot.has_size() {
            layer.resources.clear();
            let message = format!(
                "The template {name} gives {} only its nodes: the manifest has no container there to size.",
                slot.name
            );
            self.warnings.push(Code::NotPlaced.says(message));
        }
        Some(layer)
    }

    /// The namespace's layer.
    pub fn policy(&self) -> Option<&Contribution> {
        self.policy.as_ref()
    }

    /// Merges a pod set's own layers with those that follow them.
    pub fn merge(&self, pod_set: &str, pod: &Pod, mut layers: Vec<Contribution>) -> (Resolved, Vec<Conflict>) {
        layers.extend(self.policy.clone());
        layers.extend(self.treatment.has_layers().then(|| Contribution::default_os(&pod.spec, &layers)));
        let (resolved, mut conflicts) = layers::merge(pod_set, &layers);
        // A request and a limit that both differ are one mistake.
        let requests = conflicts.iter().filter(|conflict| conflict.field == Field::Resources);
        let echoes: Vec<_> = requests.map(|conflict| format!("{LIMIT_PREFIX}{}", conflict.key)).collect();
        conflicts.retain(|conflict| conflict.field != Field::Resources || !echoes.contains(&conflict.key));
        (resolved, conflicts)
    }
}

pub(super) fn workload_layer(from: Source, pod: &Pod) -> Contribution {
    let first = pod.spec.containers.first().map(|container| &container.resources);
    Contribution {
        node_selector: pod.spec.node_selector.clone(),
        tolerations: pod.spec.tolerations.clone(),
        resources: first.map(|first| keyed(first.effective_requests(), &first.limits)).unwrap_or_default(),
        labels: pod.metadata.labels.clone(),
        ..Contribution::empty(from)
    }
}

pub(super) fn template_layer(template: &Template) -> Contribution {
    Contribution {
        node_selector: template.node_selector.clone(),
        tolerations: template.tolerations.clone(),
        resources: keyed(template.resources.clone(), &template.resources),
        ..Contribution::empty(Source::new(Layer::Template, &template.name))
    }
}

pub(super) fn size_layer(size: &Requirements) -> Contribution {
    Contribution { resources: keyed(size.requests.clone(), &size.limits), ..Contribution::empty(Source::berth()) }
}

/// Requests and limits in one map, as [`Resolved::resources`] holds them.
fn keyed(mut requests: Resources, limits: &Resources) -> Resources {
    requests.extend(limits.iter().map(|(name, amount)| (format!("{LIMIT_PREFIX}{name}"), *amount)));
    requests
}

/// A pod of one container that has just what was resolved.
pub(super) fn pod_of(resolved: &Resolved, namespace: &str) -> Pod {
    let mut container = Container { name: "main".to_owned(), ..Container::default() };
    for (key, amount) in &resolved.resources {
        match key.strip_prefix(LIMIT_PREFIX) {
            Some(name) => container.resources.limits.insert(name.to_owned(), amount.value),
            None => container.resources.requests.insert(key.clone(), amount.value),
        };
    }
    let mut pod = Pod::default();
    namespace.clone_into(&mut pod.metadata.namespace);
    pod.spec.containers.push(container);
    place(&mut pod, resolved);
    pod
}

pub(super) fn place(pod: &mut Pod, resolved: &Resolved) {
    pod.spec.node_selector = resolved.node_selector.iter().map(|(key, one)| (key.clone(), one.value.clone())).collect();
    pod.spec.tolerations = resolved.tolerations.iter().map(|one| one.value.clone()).collect();
}
